"""`diff`."""

import json
from pathlib import Path

from samples import A, B
from support import BASE, index, sitemap, urlset, write


def test_diff():
    def dated(url, day):
        return f"<loc>{url}</loc><lastmod>{day}</lastmod>"

    old = urlset(
        dated(A, "2024-01-01T01:00:00+01:00"), dated(B, "2024-01-01"), BASE + "é", BASE + "gone"
    )
    new = urlset(
        dated(A, "2024-01-01T00:00:00Z"), dated(B, "2024-01-02"), BASE + "%C3%A9", BASE + "new"
    )
    write(".", {"old.xml": old, "new.xml": index(BASE + "part.xml"), "part.xml": new})
    assert json.loads(sitemap("diff", "old.xml", "new.xml", "--json").stdout) == {
        "added": [BASE + "new"],
        "removed": [BASE + "gone"],
        "changed": [B],
    }
    assert sitemap("diff", "old.xml", "new.xml", "--max-removed", "25%").stdout.splitlines() == [
        f"+ {BASE}new",
        f"- {BASE}gone",
        f"~ {B}",
    ]
    assert "25.0%" in sitemap("diff", "old.xml", "new.xml", "--max-removed", "24", status=1).stderr
    Path("part.xml").unlink()
    assert sitemap("diff", "old.xml", "new.xml", status=1).stdout == ""


def test_the_password_goes_only_to_an_origin_that_asks(serve, monkeypatch):
    def guarded(text):
        return lambda request: text if request.headers["Authorization"] else (401, {}, "")

    def sent(server):
        return ["Authorization" in headers for _, headers, _ in server.seen]

    monkeypatch.setenv("SITEMAP_PASSWORD", "secret")
    public = serve({"/s.xml": urlset(A)})
    staging = serve({"/s.xml": guarded(index("/a.xml")), "/a.xml": guarded(urlset(A, B))})
    result = sitemap("diff", public.url + "s.xml", staging.url + "s.xml", "--user", "bob")
    assert result.stdout == f"+ {B}\n"
    assert (sent(public), sent(staging)) == ([False], [False, True, True])

    # With one site there is no doubt, and some answer 404 to a stranger.
    staging.seen.clear()
    sitemap(
        "diff", write(".", {"s.xml": urlset(A)}) / "s.xml", staging.url + "a.xml", "--user", "bob"
    )
    assert sent(staging) == [True]
