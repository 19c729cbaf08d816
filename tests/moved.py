"""Sites whose pages have moved, and what `sitemap redirects` makes of them."""

import json
import random

from support import BASE, html, sitemap, write

_VOCABULARY = [f"w{number}" for number in range(3000)]
AWKWARD = [
    "a b",
    "a$1",
    "a;b",
    "a:b",
    ":name",
    "a*",
    'a"b',
    "a'b",
    "a(b)+{c}",
    "100%",
    "a#b?",
    "thé",
]
"""Names that some format would read as syntax."""


def prose(seed, length=120):
    return " ".join(random.Random(seed).choices(_VOCABULARY, k=length))


def page(heading, text=None, lang="en"):
    body = prose(heading) if text is None else text
    return html(f"<nav>Menu</nav><main><h1>{heading}</h1><p>{body}</p></main>", lang=lang)


def site(folder, pages):
    """`pages` are by address. Every site has the same home page."""
    files = {name + "index.html" * name.endswith("/"): text for name, text in pages.items()}
    return write(folder, {"index.html": page("Home"), "CNAME": "example.com"} | files)


def found(old="old", new="site", *flags, base=BASE):
    """By each lost path: its target and the evidence, or None."""
    result = json.loads(sitemap("redirects", old, new, "--json", *flags).stdout)
    moves = {one["from"]: (one["to"].removeprefix(base), one["by"]) for one in result["moves"]}
    both = moves | dict.fromkeys(result["unpaired"])
    return {url.removeprefix(base): move for url, move in both.items()}


def targets(old, new):
    """Between two builds with these pages."""
    pairs = found(site("old", old), site("site", new))
    return {path: move and move[0] for path, move in pairs.items()}


def awkward_sites():
    """`old` and `site`, between which a page of each awkward name has moved."""
    site("old", {f"old/{name}/": page(f"P{key}") for key, name in enumerate(AWKWARD)})
    site("site", {f"new/{name}/": page(f"P{key}") for key, name in enumerate(AWKWARD)})
