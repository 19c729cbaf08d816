"""No speed-up changes a result: each is held to the plain way, over generated pages."""

import random
from urllib.parse import urldefrag, urljoin

import pytest
import turbohtml
from hypothesis import given

from sitemap_ssg import crawl, scan_dir
from sitemap_ssg.disk import workers
from sitemap_ssg.extract.head import Head
from sitemap_ssg.extract.html import Wanted, extract
from sitemap_ssg.extract.shape import shape_of
from sitemap_ssg.finders.crawl import extractor
from sitemap_ssg.policy import whole_site
from strategies import soup
from support import BASE, NOINDEX, canonical, html, json_ld, links, listed, urlset, write

TAGS = """
    <nav> </nav> <main> </main> <svg> </svg> <template> </template> <table> <select> <p> <!-- -->
    <script> </script> <style> </style> <noscript> </noscript> </body> <frameset>
""".split()
ELEMENTS = ["<a href=a>", "<area href=b>", "<input type=PassWord>", "<input type=pass&#119;ord>"]


@given(soup(*TAGS, *ELEMENTS, "<input type=text>", "<iframe src=c></iframe>"))
def test_one_pass_over_a_page_finds_what_a_selector_for_each_fact_does(body):
    data = f"<!doctype html><style></style>{body}".encode()
    plain = turbohtml.parse(data).remove("template")
    targets = plain.select("a[href], area[href], iframe[src]")
    assert set(extract(data, Wanted()).links.split()) == {
        one.attr("href") or one.attr("src") for one in targets
    }

    head = Head(document := turbohtml.parse(data))
    assert head.asks_password == bool(plain.select("input[type=password i]"))
    shape_of(document, data, head)
    assert document.html == plain.remove("body script, body style").html


def generated_site(seed, size=70):
    """Pages in nested folders that link to one another, and to PDFs, in every way."""
    chance = random.Random(seed)
    folders = ["", *(f"{one}/" for one in "abc"), *(f"{a}/{b}/" for a in "abc" for b in "abc")]
    names = [f"{folder}index.html" for folder in folders]
    names += [f"{chance.choice(folders)}{chance.choice('xyz')}.html" for _ in range(size)]
    starts = ["", "./", "../", "../../", "/", "a/", "../b/", "/c/"]
    ends = ["", "x.html", "y.html", "z.html#top", "a/", "b/", "c/", "one.pdf", "%74wo.pdf"]
    files = {f"{chance.choice(folders)}{name}.pdf": "%PDF" for name in ("one", "two")}
    for number, name in enumerate(names):
        hrefs = [chance.choice(starts) + chance.choice(ends) for _ in range(8)]
        head = chance.choice(["", "", NOINDEX, canonical("x.html"), '<base href="/b/a/">'])
        dated = json_ld({"@type": "Article", "dateModified": f"2020-01-{number % 28 + 1:02}"})
        body = f'<p>Page {number}</p><img src="{number}.jpg">{links(*hrefs)}'
        files[name] = html(body, (head if name != "index.html" else "") + dated)
    return files


def verdicts(result):
    return result.entries, result.skipped, result.warnings


@pytest.mark.parametrize("seed", range(4))
def test_a_scan_is_the_same_with_workers_and_in_any_order_of_search(seed, monkeypatch):
    files = generated_site(seed)
    write("site", files | {"sitemap.xml": urlset(*(BASE + name for name in list(files)[4:]))})
    monkeypatch.setattr(workers, "cores", lambda: 2)
    monkeypatch.setattr(workers, "SECONDS_TO_START", 1e-9)
    monkeypatch.setattr(workers, "SECONDS_TO_FORK", 1e-9)
    monkeypatch.setattr(whole_site, "_FEW_NAMES", 100)
    quick = scan_dir("site", BASE)
    monkeypatch.setattr(workers, "cores", lambda: 1)
    monkeypatch.setattr(whole_site, "_FEW_NAMES", 0)
    assert verdicts(quick) == verdicts(scan_dir("site", BASE))
    assert len(quick) > 10


@pytest.mark.parametrize("seed", range(4))
def test_a_crawl_is_the_same_on_two_cores_and_asks_for_every_link(seed, serve, monkeypatch):
    files = generated_site(seed)
    routes = {"/" + name.removesuffix("index.html"): text for name, text in files.items()}
    server = serve({path: text for path, text in routes.items() if not path.endswith(".pdf")})
    monkeypatch.setattr(workers, "cores", lambda: 1)
    alone = crawl(server.url)

    reached = ["/"]
    for path in reached:
        page = turbohtml.parse(routes.get(path, ""))
        base = next((one.attr("href") for one in page.select("base")), path)
        for link in page.select("a, link[rel=canonical]"):
            target = urldefrag(urljoin(BASE + base[1:], link.attr("href").replace("%74", "t"))).url
            if (found := target.removeprefix(BASE[:-1])) not in reached and link.attr("href"):
                reached.append(found)
    assert {path for path in server.paths if "sitemap" not in path} == {*reached, "/robots.txt"}

    monkeypatch.setattr(workers, "cores", lambda: 2)
    monkeypatch.setattr(workers, "SECONDS_TO_START", 0)
    monkeypatch.setattr(extractor, "SHARE_OF_THE_TIME", 0)
    read_here = []
    monkeypatch.setattr(extractor, "extract", lambda *job: read_here.append(job) or extract(*job))
    assert verdicts(crawl(server.url)) == verdicts(alone)
    assert len(read_here) < len(listed(alone, server.url)) / 2
