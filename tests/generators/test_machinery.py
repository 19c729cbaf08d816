"""Source listings, help pages and route patterns are left out, and their lookalikes stay."""

import pytest

from samples import scan
from support import html, links, listed, pages, reasons

# For each: what its pages say, its other files, its machinery, and real pages with like names.
API_DOCS = {
    "rustdoc": (
        "rustdoc",
        ["crates.js", "src-files.js"],
        ["help.html", "settings.html", "src/tea/lib.rs.html", "src/tea/pot/mod.rs.html"],
        ["tea/help/index.html", "tea/fn.settings.html", "tea/src/struct.Pot.html"],
    ),
    "javadoc-11": (
        "",
        ["element-list"],
        ["help-doc.html", "src-html/org/tea/Pot.html"],
        ["index-all.html", "org/tea/Pot.html", "org/tea/Search.html"],
    ),
    "javadoc-17": (
        "javadoc/ClassWriterImpl",
        ["element-list"],
        ["help-doc.html", "src-html/org/tea/Pot.html"],
        ["org/tea/Pot.html"],
    ),
    "doxygen": (
        "Doxygen 1.9.1",
        ["doxygen.css", "dynsections.js"],
        ["pot_8h_source.html", "d1/d2a/a__b_8cpp_source.html", "graph_legend.html"],
        ["pot_8h.html", "class_data_source.html", "open_source.html"],
    ),
}
OF_THE_SITE = ["help.html", "search.html", "src/tea/lib.rs.html", "blog/pot_8h_source.html"]


@pytest.mark.parametrize("is_crawl", [False, True], ids=["folder", "crawl"])
@pytest.mark.parametrize("root", ["", "docs/api/"])
@pytest.mark.parametrize("generator", API_DOCS)
def test_an_api_reference(found, generator, root, is_crawl):
    name, assets, machinery, real = API_DOCS[generator]
    head = f'<meta name="generator" content="{name}">'
    files = {root + path: html(head=head) for path in (*machinery, *real)}
    files |= pages(*OF_THE_SITE) if root else {}
    if is_crawl:
        routes = {"/" + path.removesuffix("index.html"): page for path, page in files.items()}
        skipped = found(routes | {"/": links(*routes)}).reasons
    else:
        skipped = reasons(scan(files | {root + asset: "" for asset in assets}))
    assert skipped == {root + path: "utility" for path in machinery}


ROUTES = ["users/[id]/index.html", "app/[...]/index.html", "[lang]/about/index.html", "a/[b].html"]


@pytest.mark.parametrize("sign", ["page-data/app-data.json", "_next/static/app.js"])
def test_a_route_with_a_parameter(sign):
    result = scan(pages("index.html", "[draft] tea/index.html", *ROUTES) | {sign: ""})
    assert listed(result) == ["", "%5Bdraft%5D%20tea/"]
    assert list(reasons(result).values()) == ["utility"] * len(ROUTES)


def test_those_names_are_pages_on_another_site():
    assert reasons(scan(pages("index.html", "help-doc.html", *OF_THE_SITE, *ROUTES))) == {}
