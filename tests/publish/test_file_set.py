"""The names of a sitemap's files, and which files are ours to replace."""

import gzip
from pathlib import Path

import feedparser
import pytest

from samples import A, B, build, site, sitemap_files
from sitemap_ssg import scan_dir
from support import BASE, NOINDEX, html, index, locs, paths, sitemap, snapshot, urlset, write


def test_text_parts_are_known_by_their_index():
    site()
    sitemap("dir", "site", "-f", "txt")
    sitemap("dir", "site", "-f", "txt", "-m", "2")
    assert sitemap_files() == ["sitemap-1.txt", "sitemap-2.txt", "sitemap-index.xml"]
    assert paths("site/sitemap-index.xml") == ["sitemap-1.txt", "sitemap-2.txt"]
    sitemap("dir", "site", "-f", "txt")
    assert sitemap_files() == ["sitemap.txt"]


def test_a_twin_is_refreshed():
    write(site(), {"sitemap.xml.gz": gzip.compress(b"old")})
    sitemap("dir", "site")
    assert (
        gzip.decompress(Path("site/sitemap.xml.gz").read_bytes())
        == Path("site/sitemap.xml").read_bytes()
    )


@pytest.mark.parametrize(
    ("name", "flags"),
    [
        ("sitemap-1.xml", ["-m", "1"]),
        ("sitemap.html", ["-f", "html"]),
        ("sitemap.css", ["--style"]),
    ],
)
def test_others_files_stop_the_run(name, flags):
    write(site(), {name: "mine", "sitemap.xml": "old"})
    before = snapshot("site")
    assert "--force" in sitemap("dir", "site", *flags, status=1).stderr
    assert snapshot("site") == before
    sitemap("dir", "site", *flags, "--force")
    assert "sitemap-ssg" in Path("site", name).read_text()
    sitemap("dir", "site", *flags)  # Now it is ours.


def test_a_template_is_no_old_sitemap():
    write(site(), {"sitemap.xml": "---\n---\n{% for page in site.pages %}"})
    assert "--force" in sitemap("dir", "site", status=1).stderr


def test_output_choices():
    site()
    assert sitemap("dir", "site", "-o", "-", "-f", "txt").stdout.split() == [
        f"{BASE}{n}.html" for n in range(3)
    ]
    assert sitemap_files() == []
    sitemap("dir", "site", "-o", "new/folder/feed.atom")
    assert feedparser.parse("new/folder/feed.atom").version == "atom10"
    sitemap("dir", "site", "--no-pretty", "--xsl", '/a.xsl?x="&y?>')
    text = Path("site/sitemap.xml").read_text()
    assert 'href="/a.xsl?x=&quot;&amp;y?&gt;"?>' in text
    assert "</url><url>" in text
    assert len(locs("site/sitemap.xml")) == 3
    assert "standard output" in sitemap("dir", "site", "-o", "-", "-m", "1", status=2).stderr


def test_a_template_is_replaced_once_it_is_named():
    write(site(), {"sitemap.xml": "---\n---\n{% for page in site.pages %}"})
    sitemap("dir", "site", "-o", "site/", status=1)
    sitemap("dir", "site", "-o", "site/sitemap.xml")
    assert len(locs("site/sitemap.xml")) == 3


@pytest.mark.parametrize("output", [[], ["-o", "site/"]], ids=["default", "folder"])
def test_naming_no_file_frees_no_file(output):
    before = snapshot(write(site(), {"sitemap.html": html("Mine")}))
    assert "not ours" in sitemap("dir", "site", "-f", "html", *output, status=1).stderr
    assert snapshot("site") == before


def test_the_plain_twin_of_a_gzipped_sitemap_is_refreshed():
    sitemap("dir", write(site(), {"sitemap.xml": urlset(BASE + "0.html")}), "-z", "--orphans")
    assert len(locs("site/sitemap.xml")) == 3
    assert locs("site/sitemap.xml") == locs("site/sitemap.xml.gz")


def test_someone_elses_file_is_no_twin_of_a_part():
    theirs = gzip.compress(urlset(BASE + "shop").encode())
    sitemap("dir", write(site(), {"sitemap-1.xml.gz": theirs}), "-m", "2")
    assert Path("site/sitemap-1.xml.gz").read_bytes() == theirs


def test_an_input_is_not_removed_as_a_leftover():
    sitemap("dir", site(), "-m", "2")
    part = Path("site/sitemap-2.xml").read_bytes()
    sitemap("convert", "site/sitemap-2.xml", "-o", "site/sitemap.xml")
    assert Path("site/sitemap-2.xml").read_bytes() == part


def test_a_part_does_not_replace_the_input():
    before = snapshot(write(".", {"all-1.txt": f"{A}\n{BASE}b/c\n"}))
    said = sitemap("build", "all-1.txt", "-o", "all.txt", "-m", "1", "--force", status=1).stderr
    assert "is the input" in said
    assert snapshot(".") == before


def test_one_format_leaves_the_parts_of_another():
    sitemap("dir", site(), "-m", "2")
    before = snapshot("site")
    sitemap("dir", "site", "-f", "rss")
    assert snapshot("site").items() > before.items()


def test_a_text_part_that_lost_its_index_stops_no_run_that_would_write_the_same():
    sitemap("dir", site(), "-f", "txt", "-m", "2")
    before = snapshot("site")
    Path("site/sitemap-index.xml").unlink()
    sitemap("dir", "site", "-f", "txt", "-m", "2")
    assert snapshot("site") == before


def test_a_damaged_index_is_not_replaced():
    cut_off = index(BASE + "a.xml", BASE + "b.xml")[:-30]
    before = snapshot(write(site(), {"sitemap.xml": cut_off, "a.xml": urlset(BASE + "0.html")}))
    assert "damaged" in sitemap("dir", "site", status=1).stderr
    assert snapshot("site") == before


def test_an_index_of_the_urls_that_a_list_has_is_replaced():
    write(".", {"sitemap.xml": index(BASE + "posts.xml"), "posts.xml": urlset(A, B)})
    assert "someone else's index" in build(f"{A}\n{BASE}c", status=1).stderr
    build(f"{A}\n{B}")
    assert locs("sitemap.xml") == [A, B]


@pytest.mark.parametrize(
    ("name", "output"),
    [
        ("sitemap-index.xml", "site/other.xml"),
        ("sitemap-index.xml", "elsewhere/sitemap.xml"),
        ("maps/all.xml", "site/sitemap.xml"),
    ],
)
def test_only_an_index_beside_our_sitemap_xml_is_rewritten(name, output):
    theirs = {name: index(BASE + "posts.xml"), "posts.xml": urlset(BASE + "0.html")}
    before = snapshot(write(site(), theirs | {"robots.txt": f"Sitemap: {BASE}{name}"}))
    sitemap("dir", "site", "-o", output)
    assert [path for path in snapshot(".") if path not in before] == [str(Path(output))]
    assert snapshot(".").items() > before.items()


def test_a_rewritten_index_follows_later_runs():
    theirs = {"sitemap-index.xml": index(BASE + "posts.xml"), "posts.xml": urlset(BASE + "0.html")}
    sitemap("dir", write(site(), theirs), "--orphans")
    assert paths("site/sitemap-index.xml") == ["sitemap.xml"]
    sitemap("dir", "site", "--orphans", "-m", "2")
    assert paths("site/sitemap-index.xml") == ["sitemap-1.xml", "sitemap-2.xml"]


def test_another_sitemap_is_named_only_for_the_skipped_pages_that_it_lists():
    theirs = urlset(BASE + "0.html", BASE + "draft.html", "https://shop.example/")
    files = {"posts.xml": theirs, "robots.txt": f"Sitemap: {BASE}posts.xml"}
    said = sitemap("dir", write(site(), files | {"draft.html": html(head=NOINDEX)})).stderr
    [line] = (line for line in said.splitlines() if "also names posts.xml" in line)
    assert BASE + "draft.html" in line
    assert "0.html" not in line


@pytest.mark.parametrize("flag", ["--state", "--report"])
def test_no_record_takes_the_place_of_the_sitemap(flag):
    output = ["-f", "html"] if flag == "--report" else []
    name = "sitemap.html" if output else "sitemap.xml"
    before = snapshot(site())
    sitemap("dir", "site", "-o", "out/", *output, flag, f"out/{name}", status=2)
    assert snapshot(".") == before


def test_a_sitemap_of_pages_under_the_name_of_an_index_is_not_rewritten():
    theirs = urlset(BASE + "0.html")
    sitemap("dir", write(site(), {"sitemap-index.xml": theirs}))
    assert Path("site/sitemap-index.xml").read_text() == theirs


def test_our_sitemap_is_what_was_published_though_an_index_was_rewritten():
    theirs = {"sitemap-index.xml": index(BASE + "posts.xml"), "posts.xml": urlset(BASE + "0.html")}
    write(site(1), theirs | {"sitemap.xml": urlset(BASE + "0.html", BASE + "gone.html")})
    assert scan_dir("site").write().changes.removed == [BASE + "gone.html"]


def test_a_folder_with_the_name_of_a_part_is_left():
    sitemap("dir", site(), "-f", "txt", "-m", "2")
    Path("site/sitemap-2.txt").unlink()
    write("site", {"sitemap-2.txt/mine": "mine"})
    sitemap("dir", "site", "-f", "txt")
    assert Path("site/sitemap-2.txt/mine").read_text() == "mine"
