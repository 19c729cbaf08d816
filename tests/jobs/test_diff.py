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
