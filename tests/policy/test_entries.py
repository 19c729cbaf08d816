"""An entry's priority and change frequency."""

from samples import scan
from sitemap_ssg import scan_dir
from support import BASE, field, html, pages, urlset, write


def test_priority_and_rules():
    files = pages("index.html", "a.html", "b/c/index.html", "1/2/3/4/5/6.html")
    scan(files).write()
    assert field("site/sitemap.xml", "priority") == {
        "": "1.0",
        "a.html": "0.8",
        "b/c/": "0.6",
        "1/2/3/4/5/6.html": "0.1",
    }
    rules = [
        {"match": "*", "priority": 0.5, "changefreq": "Weekly"},
        {"match": "b/", "priority": "0,25"},
    ]
    scan(files, rules=rules, extra_urls=["/shop"]).write()
    assert field("site/sitemap.xml", "priority")["b/c/"] == "0.25"
    assert field("site/sitemap.xml", "changefreq")["shop"] == "weekly"
    assert {one.priority for one in scan(files, priority=False).entries} == {None}


def test_each_field_comes_from_the_last_rule_that_matches_and_gives_it():
    rules = [
        {"match": "*", "changefreq": "daily", "priority": 0.2},
        {"match": "a.html", "priority": 0.9},
        {"match": "b.html", "changefreq": "never"},
    ]
    result = scan(pages("a.html", "b.html"), rules=rules)
    assert [(one.priority, one.changefreq) for one in result.entries] == [
        (0.9, "daily"),
        (0.2, "never"),
    ]


def test_front_matter_beats_a_rule_and_a_rule_beats_the_generators_sitemap():
    rules = [{"match": "*", "changefreq": "daily", "priority": 0.2}]
    source = "---\nchangefreq: never\npriority: 0.9\n---\nText"
    [own] = scan_dir(write("docs", {"a.md": source}), BASE, rules=rules).entries
    theirs = urlset(
        f"<loc>{BASE}a.html</loc><changefreq>yearly</changefreq><priority>0.4</priority>"
    )
    [ruled] = scan(pages("a.html") | {"sitemap.xml": theirs}, rules=rules).entries
    assert [(one.changefreq, one.priority) for one in (own, ruled)] == [
        ("never", 0.9),
        ("daily", 0.2),
    ]


def test_an_image_with_too_long_an_address_is_dropped():
    images = f'<img src="{"x" * 2048}.png"><img src="tea.png">'
    [page] = scan({"a.html": html(f"Tea {images}")}).entries
    assert [image.url for image in page.images] == [BASE + "tea.png"]
