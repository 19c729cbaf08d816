"""What the commands that read sitemaps print."""

import json
import subprocess

from samples import A, B
from support import COMMAND, sitemap, urlset, write


def test_renderings_and_exit_status():
    write(
        ".",
        {
            "a,b.xml": urlset(
                A, A, *(f"<loc>{B}{n}</loc><lastmod>2024-01-01</lastmod>" for n in range(10))
            )
        },
    )
    first = json.loads(sitemap("check", "a,b.xml", "--json", status=1).stdout)["findings"][0]
    assert first == {
        "code": "duplicate",
        "severity": "error",
        "url": A,
        "file": "a,b.xml",
        "line": 4,
        "message": first["message"],
    }
    assert sitemap("check", "a,b.xml", "--github", status=1).stdout.startswith(
        "::error file=a%2Cb.xml,line=4,title=duplicate::"
    )
    assert "warning build-time (1)" in sitemap("check", "a,b.xml", "--ignore", "duplicate").stdout
    sitemap("check", "a,b.xml", "--ignore", "duplicate", "--strict", status=1)
    assert (
        "did you mean 'duplicate'"
        in sitemap("check", "a,b.xml", "--ignore", "duplicates", status=2).stderr
    )


def test_json_lines_and_standard_input():
    data = urlset(
        f"<loc>{A}</loc><priority>0</priority><image:image><image:loc>{B}</image:loc></image:image>"
    )
    assert json.loads(sitemap("parse", "-", "--json", stdin=data).stdout) == {
        "url": A,
        "priority": 0,
        "images": [{"url": B}],
    }


def test_a_closed_pipe_is_no_failure():
    write(".", {"big.xml": urlset(*(f"{A}{n}" for n in range(20_000)))})
    with subprocess.Popen(
        [*COMMAND, "parse", "big.xml"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        assert process.stdout.readline().strip() == f"{A}0".encode()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)
