"""Netlify's and Vercel's own parsers take our rules, and their matchers follow them."""

import json
import os
import shutil
from pathlib import Path
from urllib.parse import quote, unquote

import pytest

from moved import AWKWARD, awkward_sites, page, site
from support import run, sitemap, unavailable, write

AS_BROWSERS_SEND = "/!$&'()*+,;=:@"


def answers(file, paths):
    modules = os.environ.get("SITEMAP_TEST_NODE_MODULES")
    if not modules:
        unavailable("the hosts' parsers need Node.js, npm and scripts/dev.py generators")
    if not Path("node_modules").exists():
        Path("node_modules").symlink_to(modules)
    script = shutil.copy(Path(__file__).with_name("ask_hosts.mjs"), ".")
    return [to and unquote(to) for to in json.loads(run("node", script, file, *paths))]


@pytest.mark.parametrize(
    ("host", "file", "only_escaped"),
    [("netlify", "_redirects", [":name", "a*"]), ("vercel", "vercel.json", [])],
)
def test_each_name_stays_text(host, file, only_escaped):
    awkward_sites()
    said = sitemap("redirects", "old", "site", "--hosting", host, "-o", file).stderr
    assert ("only where a link spells it" in said) == bool(only_escaped)
    escaped = [f"/old/{quote(name)}/" for name in AWKWARD]
    assert answers(file, escaped) == [f"/new/{name}/" for name in AWKWARD]
    plain = [name for name in AWKWARD if name not in only_escaped]
    sent = [f"/old/{quote(name, AS_BROWSERS_SEND)}/" for name in plain]
    assert answers(file, sent) == [f"/new/{name}/" for name in plain]
    assert answers(file, ["/old/a/", "/old/abc/", "/old/a/b/"]) == [None] * 3


def test_a_rule_is_reached_before_a_catch_all():
    site("old", {"a/": page("A")})
    write(site("site", {"b/": page("A")}), {"_redirects": "/* /404.html 404"})
    sitemap("redirects", "old", "site", "-o", "site/_redirects")
    assert answers("site/_redirects", ["/a/", "/c/"]) == ["/b/", "/404.html"]


def test_a_rule_is_reached_after_vercel_has_cleaned_the_url():
    sitemap("dir", site("old", {"a.html": page("A")}))
    site("site", {"b/": page("A")})
    write(".", {"vercel.json": '{"cleanUrls": true}'})
    sitemap("redirects", "old", "site", "-o", "vercel.json")
    assert answers("vercel.json", ["/a.html", "/a"]) == ["/a", "/b/"]
