"""Following indexes."""

import pytest

from processes import capped, posix_only
from samples import A, B
from sitemap_ssg import FailedSitemap, read
from support import BASE, index, sitemap, urlset, write


def test_an_index_is_followed_to_the_files_beside_it():
    children = [
        BASE + name for name in ("sitemap.xml", "one.xml", "sub/inner.xml", "gone.xml", "one.xml")
    ]
    write(
        "maps",
        {
            "sitemap.xml": index(*children),
            "one.xml": urlset(A),
            "sub/inner.xml": index(BASE + "sub/two.xml"),
            "sub/two.xml": urlset(B),
        },
    )
    assert sitemap("parse", "maps/sitemap.xml").stdout.split() == children
    result = sitemap("parse", "-r", "maps/sitemap.xml", status=1)
    assert result.stdout.split() == [A, B]
    assert "gone.xml" in result.stderr
    assert sitemap(
        "parse", "--recursive-depth", "1", "maps/sitemap.xml", status=1
    ).stdout.split() == [A]
    with pytest.warns(UserWarning, match="lists itself"):
        failed = [item.url for item in read("maps/sitemap.xml") if isinstance(item, FailedSitemap)]
    assert failed == [BASE + "gone.xml"]


@pytest.mark.parametrize(
    "child",
    [
        "../secret.xml",
        BASE + "..%2Fsecret.xml",
        "file:///secret.xml",
        "https://shop.example/sitemap.xml",
    ],
)
def test_an_index_leads_nowhere_else(child):
    write(".", {"secret.xml": urlset(A), "maps/sitemap.xml": index(child)})
    assert sitemap("parse", "-r", "maps/sitemap.xml", status=1).stdout == ""


@posix_only
def test_indexes_nested_past_the_limit():
    write(
        ".", {f"{n}.xml": index(f"{BASE}{n + 1}.xml") for n in range(20)} | {"20.xml": urlset(BASE)}
    )
    assert "10 deep" in capped("parse", "-r", "0.xml")


@pytest.mark.parametrize("root", ["urlset", "sitemapindex"])
def test_an_entry_of_the_wrong_kind_is_judged_by_its_url(root):
    wrong = "sitemap" if root == "urlset" else "url"
    entries = "".join(f"<{wrong}><loc>{url}</loc></{wrong}>" for url in (A, BASE + "part.xml"))
    write(".", {"s.xml": f"<{root}>{entries}</{root}>", "part.xml": urlset(B)})
    assert sitemap("parse", "-r", "s.xml").stdout.split() == [A, B]


def test_a_page_may_be_called_like_a_sitemap():
    write(".", {"s.xml": urlset(BASE + "part.xml"), "part.xml": urlset(B)})
    assert sitemap("parse", "-r", "s.xml").stdout.split() == [BASE + "part.xml"]


def test_indexes_that_lead_to_no_page(serve):
    server = serve({"/a.xml": index("/b.xml"), "/b.xml": index("/a.xml")})
    assert "only to indexes" in sitemap("parse", "-r", server.url + "a.xml", status=1).stderr
