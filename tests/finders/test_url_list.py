"""Lists of URLs, as text or CSV."""

from contextlib import suppress
from datetime import date
from io import BytesIO
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from samples import A, B, build
from sitemap_ssg import Entry, SitemapError, read
from sitemap_ssg.base import urls
from sitemap_ssg.base.log import Log
from sitemap_ssg.finders.url_list import read_list
from strategies import soup
from support import BASE, locs, paths, reasons, sitemap, write


@pytest.mark.parametrize(
    "text",
    [
        f"{A}\n{B}",
        f"\ufeff# pages\r\n\r\n  {B}\r\n{A}\r\n{A}#top\r\n",
        f"URL\n{A}\n{B}\n",
        f"{A}\n\u3000\n{B}\n",
        f"Page,URL\nHome,{A}\nAbout,{B}\n",
        f"Our pages, May 2024\n\n{A}\n{B}\n",
        f'"{A}"\r"{B}"\r',
        f"{A},,\n,,\n{B},,\n",
        f'Export;;\n;;\nNote;Address\n"two\nlines";{A}\n;{B}\n',
        f"sep=;\nurl;owner\n{A};x\n{B};y\n",
        f"URL\tTitle\r\n{A}\tA\r\n{B}\tB\r\n".encode("utf-16"),
    ],
)
def test_lists_as_people_save_them(text):
    build(text)
    assert locs("sitemap.xml") == [A, B]


@pytest.mark.parametrize(
    "text",
    [
        f"url,lastmod,changefreq,priority\n{A},2024-03-13,weekly,0.5",
        f"Priority;Last Modified;Loc;Change frequency\n0,5;13.03.2024;{A};Weekly",
        f"{A}\t3/13/2024\tweekly\t50%",
        f"{A}, 2024-03-13, weekly, 0.5",
    ],
)
def test_columns(text):
    build(text)
    assert list(read("sitemap.xml")) == [Entry(A, date(2024, 3, 13), "weekly", 0.5)]


def plain(text, *flags, status=0):
    return sitemap("build", write(".", {"urls.txt": text}) / "urls.txt", *flags, status=status)


def test_a_line_of_a_plain_list_is_one_url():
    whole = ["a,b;c", "b?ids=1,2&next=https://x.example/", "map/51.5,0.12"]
    assert "warning" not in plain("\n".join(BASE + path for path in whole)).stderr.lower()
    assert paths("sitemap.xml") == whole
    build(f"URL\n{BASE}map/51.5,0.12")
    assert paths("sitemap.xml") == ["map/51.5,0.12"]


def test_a_row_with_no_header_in_a_plain_list_is_warned_of():
    assert "needs a header: urls.txt:1" in plain(f"{A},2024-01-01").stderr
    assert paths("sitemap.xml") == ["a,2024-01-01"]


@pytest.mark.parametrize("save", [build, plain])
@pytest.mark.parametrize(
    "text",
    [
        f"Pages les plus populaires,Clics,CTR\n{A},8,1.24%\n{B},0,0%",
        f'Die häufigsten Seiten;Klicks;CTR\n{A};1.204;1,24 %\n"{B}";0;0 %',
        f"上位のページ,クリック数,CTR\n{A},8,1.24%\n{B},0,0%",
        f"Top pages,3/1/24 - 3/31/24 Clicks\n{A},404\n{B},301",
        f"Página,2023,2024\n{A},1,2\n{B},3,4",
        f"Pages, May 2024\nExported,2024-05-31\n\nSeite,Klicks\n{A},1\n{B},2",
        f"#,Page,Adresse\n1,Home,{A}\n2,About,{B}",
        f"Home\t{A}\t8\nAbout\t{B}\t3",
        f'# the 5" list,"\nurl,note\n{A},"one\n# two"\nurl,note\n{B},',
        "# ------\n# All Users\nPage path and screen class,Views\n/a,505\n/b,3",
        "Date,Page path,Views\n20240301,/a,505\n20240302,/b,3",
        "Seite,Aufrufe\n,508,Grand total\n/a,505\n(not set),1\n/b,3\nTotal,509",
        "url,views\na,5\n/b,3",
        "url,owner\na,Kim\n\n# more\nb,Lee",
        "page,owner\na,Kim\nb,Lee",
        "page,owner\na,Kim\n/b,Lee",
        f"Adresse\n{A}\n{B}",
    ],
)
def test_the_url_column_is_found_whatever_the_header(save, text):
    save(text, "--base-url", BASE)
    assert list(read("sitemap.xml")) == [Entry(A), Entry(B)]


def test_figures_with_no_header_are_no_fields():
    assert "column 1" in build(f"{A},1,1.24%\n{B},0,0%").stderr
    assert list(read("sitemap.xml")) == [Entry(A), Entry(B)]


@pytest.mark.parametrize("days", [2, 365])
def test_an_export_of_several_tables(days):
    tables = [
        "Nth day,Users\n" + "".join(f"{day:04},7\n" for day in range(days)),
        "Page path and screen class,Views\n/jobs/,505\n(not set),2\n",
        "Country,Users\nFrance,3\n",
        "Sessions,Landing page\n4,/a\n1,(other)\n",
    ]
    text = "\n".join(f"# Start date: 20240101\n{table}" for table in tables)
    said = build(text, "--base-url", BASE).stderr
    assert paths("sitemap.xml") == ["a", "jobs/"]
    assert "table with no URLs" in said
    assert f"such as totals: urls.csv:{days + 7}" in said
    assert "comments: urls.csv:1" in said


@pytest.mark.parametrize(
    ("header", "no", "canonical"),
    [
        (
            "Address,Content Type,Status Code,Indexability,Indexability Status",
            "Non-Indexable",
            "Canonicalised",
        ),
        (
            "Adresse,Inhaltstyp,Status-Code,Indexierbarkeit,Indexierbarkeitsstatus",
            "Nicht indexierbar",
            "Kanonisiert",
        ),
        (
            "Adresse,Type de contenu,Code HTTP,Indexabilité,Statut d'indexabilité",
            "Non indexable",
            "Canonisé",
        ),
    ],
)
def test_a_crawlers_findings_are_obeyed(header, no, canonical):
    rows = [
        "a,text/html; charset=UTF-8,200,Indexable,,404",
        "a.pdf,application/pdf,200,Indexable,,0",
        "a.css,text/css,200,Indexable,,1",
        f"gone,text/html,404,{no},Client Error,1",
        f"down,,0,{no},No Response,1",
        f"old,text/html,301,{no},Redirected,1",
        f"hidden,text/html,200,{no},,1",
        f"copy,text/html,200,{no},{canonical},1",
        f"barred,,0,{no},Blocked by robots.txt,1",
    ]
    text = f"{header},Word Count\n" + "\n".join(BASE + row for row in rows)
    build(text, "--report", "report.json")
    assert paths("sitemap.xml") == ["a", "a.pdf"]
    assert reasons("report.json") == {
        "a.css": "not-a-page",
        "gone": "http-error",
        "down": "http-error",
        "old": "redirect",
        "hidden": "noindex",
        "copy": "canonical",
        "barred": "robots",
    }


def test_columns_that_only_look_like_a_crawlers():
    build(f"url,Status,Content type,Noindex,Avg response time\n{A},Live,How-to/guide,no,0.4")
    assert locs("sitemap.xml") == [A]


def test_rows_on_other_hosts_are_off_site():
    others = ["https://example.com.example.org/a", "http://example.com/a"]
    plain("\n".join([A, *others]), "--base-url", BASE, "--report", "report.json")
    assert locs("sitemap.xml") == [A]
    assert reasons("report.json") == dict.fromkeys(others, "off-site")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("not a url", "absolute"),
        ("/relative", "--base-url"),
        ("ftp://example.com/x", "http"),
        (f"{A} {B}", "more than a URL"),
        (f"{B} # old", "more than a URL"),
        (f"{B} 0.8", "more than a URL"),
        (f"{B},About us", "more than a URL"),
        (A + "x" * 2048, "too long"),
        (f"{B},01/02/2024", "day first or month first"),
        (f"{B},24-03-01", "ambiguous"),
        (f"{B},2024-01-01,sometimes", "changefreq"),
        (f"{B},2024-01-01,daily,7", "priority"),
    ],
)
def test_a_bad_line_is_named_and_nothing_is_written(line, cause):
    message = build(f"{A}\n\n{line}\n", status=1).stderr
    assert "line 3" in message
    assert cause in message
    assert not Path("sitemap.xml").exists()


def test_relative_urls_and_one_spelling():
    sitemap("build", "-", "--base-url", BASE + "docs", stdin="/é\n%c3%a9\n/docs/é\na/\n")
    assert paths("sitemap.xml") == ["docs/%C3%A9", "docs/a/"]


def test_a_first_row_of_data_is_no_header():
    build("about,2024-01-01\n/b,2024-01-01", "--base-url", BASE)
    assert paths("sitemap.xml") == ["about", "b"]
    plain("map/51.5,0.12\nmap/1,2", "--base-url", BASE)
    assert paths("sitemap.xml") == ["map/1,2", "map/51.5,0.12"]
    assert "line 1" in build(f"htps://example.com/a,0.5\n{B},0.5", status=1).stderr


def test_a_code_fence_is_no_path():
    assert "nor a path" in plain(f"{A}\n```", "--base-url", BASE, status=1).stderr


def test_paths_that_read_like_headers():
    build("links\ncontact\nlocation\nmenu\n", "--base-url", BASE)
    assert paths("sitemap.xml") == ["contact", "links", "location", "menu"]
    plain(f"links\n/b\n{A}", "--base-url", BASE)
    assert paths("sitemap.xml") == ["a", "b", "links"]


def test_a_space_in_a_url_is_never_taken_silently():
    assert "spaces" in build(f"{A} b.pdf").stderr
    assert paths("sitemap.xml") == ["a%20b.pdf"]


PIECES = 'url lastmod priority , ; " # 2024-01-01 0.5 /a sep='.split()


@given(
    soup(BASE, *PIECES, "\t", "\n", "\r"),
    st.sampled_from([None, BASE]),
    st.sampled_from(["list", "list.csv"]),
)
def test_fuzz_url_lists(text, base, name):
    with suppress(SitemapError):
        for item in read_list(BytesIO(text.encode()), name, base, Log()):
            assert urls.normalise(item.entry.url) == item.entry.url
