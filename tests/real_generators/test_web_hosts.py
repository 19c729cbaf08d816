"""Generated rules go through our scan and through the hosts' own code, and the two are compared.

Whatever the rules, we must not drop a page that the host serves. For the common forms we must also
drop every page that it does not serve, so that knowing nothing cannot pass.
"""

import json
import os
import shutil
from pathlib import Path
from random import Random

import pytest

from sitemap_ssg import scan_dir
from sitemap_ssg.errors import NothingToListError
from support import BASE, canonical, html, run, unavailable, write

CASES = int(os.environ.get("SITEMAP_TEST_HOST_CASES", "60"))
NAMES = ["blog", "docs", "old", "v1"]
PAGES = [
    *("index.html", "blog/index.html", "blog/old/index.html", "blog/v1.html", "docs/index.html"),
    *("docs/v1/index.html", "docs/v1/old.html", "old.html", "v1/blog/index.html"),
]
ODD_PAGES = ["blogs.html", "Docs.html", "café/index.html", "old/a b.html", "v1.2/index.html"]
ODD_NAMES = ["Blog", "café", "caf%C3%A9", "caf%c3%a9", "a%20b", "old.html", "index.html", "v1.2"]
ELSEWHERE = "https://example.org/new"


class Author:
    """Writes configs in the common forms of each host, or with `is_odd` in any form."""

    def __init__(self, seed, is_odd):
        self.random, self.is_odd = Random(seed), is_odd

    def pick(self, common, odd=()):
        return self.random.choice([*common, *odd] if self.is_odd else common)

    def some(self, make, most=2):
        return [make() for _ in range(self.random.randint(0, most))]

    def source(self, common, odd_segments, odd_endings=("", "", "/")):
        """One of the `common` forms, in which N is a name; or a path of any segments."""
        if self.is_odd and self.random.random() < 0.7:
            kinds = [NAMES, NAMES, ODD_NAMES, odd_segments, odd_segments]
            count = self.pick([1, 1, 2, 2, 3])
            path = "/".join(self.pick(self.pick(kinds)) for _ in range(count))
            return self.pick(["/"] * 9, [""]) + path + self.pick(odd_endings)
        return "".join(self.pick(NAMES) if one == "N" else one for one in self.pick(common))

    def robots(self, **source):
        value = self.pick(["noindex", "noindex, nofollow", "all"])
        return {**source, "headers": [{"key": "X-Robots-Tag", "value": value}]}

    def style(self):
        style = {"cleanUrls": self.pick([True, False]), "trailingSlash": self.pick([True, False])}
        return {key: value for key, value in style.items() if self.pick([True, False])}

    def netlify(self):
        def source():
            common = ["/N", "/N/", "/N/*", "/N/*", "/N/:a", "/:a/N/*", "/N.html", "/N/N/"]
            return self.source(common, ["*", "*", ":a", ":b.html", "b*", "*.html", "", ":a*"])

        def line():
            common = ["/new 301!", "/new 302!", "/new 301", "/new", "/404.html 404!", "/new 200"]
            odd = ["200", "200!", "/new 200 x", "/new 301! x", "200! Role=a", "/new 200! Role=a"]
            rest = self.pick([*common, "/de 302! Language=de", "id=:id /new 301!"], odd)
            origin = self.pick([""] * 5, ["https://example.com", "http://example.com"])
            return f"{origin}{source()} {rest}"

        def table():
            path = source()
            lines = [f'{self.pick(["from", "origin"])} = "{path}"']
            if path.endswith("/*") and self.pick([True, False]):
                lines += ["status = 200"]
            else:
                status = self.pick(["301", "302", "200", "410"], ['"301!"', '"200"'])
                lines += [f'{self.pick(["to", "destination"])} = "/new"', f"status = {status}"]
            query = self.pick(["query", "params", "parameters"]) + ' = {id = ":id"}'
            lines += [self.pick(["force = true"] * 2 + [""]), self.pick([""] * 3 + [query])]
            return "\n".join(["[[redirects]]", *lines, ""])

        def block():
            path = self.source(["/N/*", "/N/", "/*.html", "/N/:a", "/BLOG/*"], ["*", ":a", "b*"])
            path = (
                self.pick([""] * 5, ["https://example.com"]) + path + self.pick([""] * 5, [" # a"])
            )
            # A password on one spelling of a page closes it for us, so that it cannot leak.
            closes = ["Basic-Auth: a:b"] if path in [f"/{name}/*" for name in NAMES] else []
            return f"{path}\n  {self.pick(['X-Robots-Tag: noindex', 'Age: 1', *closes])}"

        lines = self.some(line, 3)
        return {
            "site/_redirects": "\n".join(lines + self.pick([[]], [lines[:1]])),
            "site/_headers": "\n".join(self.some(block)),
            "netlify.toml": "".join(self.some(table, 3)),
        }

    def vercel(self):
        def source():
            common = ["/N", "/N/", "/N{/}?", "/N/:p*", "/N/:p*{/}?", "/N/(.*)", "/:l(N|N)/:p+"]
            odd = [":p", ":q*", ":r+", ":s?", "(.*)", ":t.html", r"v(\d+)", "((?!blog).*)"]
            odd += ["{:u}?", "old{.html}?", "{blog/}*old", "(b.*|d.*)", "([a-d]{4})", "(.*?)"]
            path = self.source([*common, "/N.html", "/:p/N"], odd, ("", "", "/", "{/}?", "{/:z}*"))
            return "/" + path.removeprefix("/")

        def condition():
            host = {"type": "host", "value": self.pick(["example.com", "preview.example.com"])}
            return self.pick([{}] * 3, [{"has": [host]}, {"missing": [host]}])

        rewrites = [{"source": "/:p*", "destination": "/:p*.html"}]
        return {
            "vercel.json": json.dumps(
                self.style()
                | {
                    "redirects": self.some(
                        lambda: {"source": source(), "destination": ELSEWHERE, **condition()}
                    ),
                    "headers": self.some(lambda: self.robots(source=source(), **condition()), 3),
                    "rewrites": self.pick([[], rewrites]),
                }
            )
        }

    def firebase(self):
        wildcards = ["*", "**", "*.html", "b*", "??", "caf?", "{blog,docs}", "@(old|v1)", "!(blog)"]
        wildcards += ["[a-c]*", "[!b]*", "+(v|1)", "?(blog)", "{old}", "old{,.html}"]

        def source():
            if self.pick([False] * 5 + [True]):
                expressions = ["^/blog/.*$", r"^/docs/v\d/?$"], ["old", "/v1/.*", "/[^/]+/"]
                return {"regex": self.pick(*expressions)}
            common = ["/N", "/N/", "/N/*", "/N/**", "/*", "/N{,/**}", "**/*.html", "/@(N|N)/**"]
            path = self.source(common, [*wildcards, ":p", ":q*"])
            return {"source": self.pick([""] * 6, ["!"]) + path}

        def redirect():
            if self.pick([True, False, False]):
                # Firebase's manual fills `:p` from `:p*`, which superstatic does for one segment
                # only. We follow the manual, so that pair is not generated.
                ends = [(":p", ":p"), (":p*", ":p*"), (":p+", ":p+"), (":p?", ":p")]
                old, new = self.pick(ends, [("*", ":splat"), (":p/**", ":p"), (":p/{a,old}", ":p")])
                return {"source": f"/{self.pick(NAMES)}/{old}", "destination": f"/new/{new}"}
            return source() | {"destination": ELSEWHERE}

        def ignore():
            common = ["N/**", "**/N.html", "N", "**/.*", "**/N/**", "N/*.html", "./N/**"]
            return self.source(common, wildcards).removeprefix(self.pick(["/"] * 5, [""]))

        config = {
            "public": "site",
            "redirects": self.some(redirect),
            "headers": self.some(lambda: self.robots(**source())),
            "ignore": self.some(ignore),
        }
        return {"firebase.json": json.dumps({"hosting": config | self.style()})}

    def cloudflare(self):
        def line():
            common = ["N", "N/", "/N", "N/**", "N/*", "*.html", "N.html", "**/N/N.html", "BLOG/"]
            path = self.source(common, ["*", "**", "*.html", "b*", "??", "[a-c]*", "{old,v1}"])
            return self.pick(["", "", "!"]) + path

        return {"site/.assetsignore": "\n".join(self.some(line, 4))}


def verdicts(host, is_odd):
    """For each page of each case: the configs, its path, and whether we and the host keep it."""
    modules = os.environ.get("SITEMAP_TEST_NODE_MODULES")
    if not modules:
        unavailable("the hosts' code needs Node.js, npm and scripts/dev.py generators")
    Path("node_modules").symlink_to(modules)
    script = shutil.copy(Path(__file__).with_name("serve_as_hosts.mjs"), ".")
    write("site", {name: html() for name in PAGES + ODD_PAGES * is_odd})
    write("site", {"old.html": html(head=canonical(BASE + "old"))})
    cases = []
    for seed in range(CASES):
        files = getattr(Author(seed, is_odd), host)()
        write(".", files)
        try:
            result = scan_dir("site", base_url=BASE, hosting=host, lastmod=False, sources=False)
        except NothingToListError:
            continue
        kept = {one.url: False for one in result.skipped} | {one.url: True for one in result}
        paths = ["/" + url.removeprefix(BASE) for url in kept]
        cases.append({"files": files, "paths": paths, "kept": list(kept.values())})
    Path("firebase.json").unlink(missing_ok=True)  # superstatic would merge it into every case.
    write(".", {"cases.json": json.dumps(cases)})
    run("node", script, host, "cases.json", "answers.json")
    answers = json.loads(Path("answers.json").read_text())
    assert sum(answer is not None for answer in answers) > CASES * 0.7
    return [
        (case["files"], *page)
        for case, served in zip(cases, answers, strict=True)
        if served is not None
        for page in zip(case["paths"], case["kept"], served, strict=True)
    ]


HOSTS = ["netlify", "vercel", "firebase", "cloudflare"]


@pytest.mark.parametrize("host", HOSTS)
def test_we_agree_with_the_host_on_the_common_forms(host):
    pages = verdicts(host, is_odd=False)
    assert [(files, path, kept) for files, path, kept, served in pages if kept != served] == []
    assert sum(not served for *_, served in pages) > CASES / 2


@pytest.mark.parametrize("host", HOSTS)
def test_we_drop_no_page_that_the_host_serves(host):
    pages = verdicts(host, is_odd=True)
    assert [(files, path) for files, path, kept, served in pages if served and not kept] == []
    assert sum(not kept for _, _, kept, _ in pages) > CASES / 4
