"""An entry's priority and change frequency."""

from samples import scan
from support import field, pages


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
