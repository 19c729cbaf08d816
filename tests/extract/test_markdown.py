"""Markdown and its front matter."""

import re

import pytest

from support import BASE, sitemap, write


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("---\ntitle: a\ndraft: [true\n---\n", 4),
        ("---\ntitle: a: b\n---", 2),
        ("---\ndraft: true\n", 1),
        ("+++\na = 1\nb = \n+++", 3),
        ("---\ndraft:true\n---", 2),
    ],
)
def test_broken_front_matter_names_the_file_and_line(text, line):
    message = sitemap("dir", write("p", {"a.md": text}), "--base-url", BASE, status=1).stderr
    assert re.search(rf"a\.md, line {line}: ", message)
