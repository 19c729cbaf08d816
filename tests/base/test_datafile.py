"""Input files that are past a limit."""

import gzip

import pytest

from processes import capped, posix_only
from sitemap_ssg import limits
from support import BASE, index, write


def aliases():
    return "a0: &a0 [x, x]\n" + "".join(
        f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12)
    )


TREE = ["tree", "--base-url", BASE]


@pytest.mark.slow
@posix_only
@pytest.mark.parametrize(
    ("command", "name", "make", "limit"),
    [
        (["parse"], "bomb.gz", lambda: gzip.compress(b" " * limits.MB) * 2000, "256 MB"),
        (["parse"], "entry.xml", lambda: "<urlset><url>" + "<a/>" * 5_000_000, "8 MB"),
        (["parse"], "text.xml", lambda: "<urlset><url><loc>" + "a" * 20 * limits.MB, "8 MB"),
        (["parse"], "deep.xml", lambda: "<urlset>" + "<url>" * 100_000, "depth"),
        (
            ["parse", "-r"],
            "wide.xml",
            lambda: index(*(f"{BASE}{n}.xml" for n in range(50_001))),
            "50,000",
        ),
        (["build"], "line.txt", lambda: "a" * 20 * limits.MB, "8 MB"),
        (["build"], "commas.txt", lambda: BASE + ", " * 500_000 + ".", "2,048"),
        (TREE, "deep.yml", lambda: "[" * 100_000, "100 levels"),
        (TREE, "deep.json", lambda: "[" * 100_000, "100 levels"),
        (
            TREE,
            "tree.json",
            lambda: '{"pages": ' + '[{"stub": "a", "children": ' * 150 + "[]" + "}]" * 150 + "}",
            "100 levels",
        ),
        (TREE, "aliases.yml", aliases, "1,000,000"),
        (TREE, "loop.yml", lambda: "pages: &a [{stub: a, children: *a}]", "1,000,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_input_past_a_limit_is_refused_quickly(command, name, make, limit):
    assert limit in capped(*command, write(".", {name: make()}) / name)
