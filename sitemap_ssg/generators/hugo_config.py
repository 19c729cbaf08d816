"""Which Hugo release builds a project, and which front matter keys hold its pages' dates."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from sitemap_ssg.base import datafile, dates
from sitemap_ssg.base.datafile import as_list
from sitemap_ssg.errors import SitemapError

_PINNING_FILES = (
    "netlify.toml vercel.json .github/workflows/*.y*ml .gitlab-ci.yml .tool-versions mise.toml "
    "package.json"
).split()
# A line such as `HUGO_VERSION = "0.120.4"` or `hugo extended_0.120.4`, outside a comment.
_PIN = re.compile(
    r"""^[^#\n]{0,200}?\bhugo(?:[-_]version|-extended)?["' =:^~]+"""
    r"(?:extended[-_])?v?0\.(\d{2,3})\b",
    re.I | re.M,
)
# Hugo settles these in this order, each from the first of its keys that holds a date.
_DATE_KEYS = {
    "date": ("date", "publishdate", "lastmod"),
    "lastmod": ("lastmod", "date", "publishdate"),
    "publishdate": ("publishdate", "date"),
    "expirydate": ("expirydate",),
}
_ALIASES = {
    "publishdate": ("pubdate", "published"),
    "lastmod": ("modified",),
    "expirydate": ("unpublishdate",),
}


def pinned_release(root: Path) -> tuple[int, str] | None:
    """The newest release that the project's deployment names, as 123 for 0.123, and the file."""
    found: list[tuple[int, str]] = []
    for file in (file for pattern in _PINNING_FILES for file in root.glob(pattern)):
        with suppress(SitemapError):  # The scan does not depend on these files.
            found += [(int(minor), file.name) for minor in _PIN.findall(datafile.read_text(file))]
    return max(found, default=None)


def page_dates(metadata: dict[str, Any], chosen: dict[str, Any]) -> dict[str, Any]:
    """A page's dates by Hugo's names for them. `chosen` is the config's `frontmatter` table."""
    settled: dict[str, Any] = {}
    for name, usual in _DATE_KEYS.items():
        keys: list[str] = []
        for written in as_list(chosen.get(name, ":default")):
            key = str(written).lower()
            keys += usual if key == ":default" else [key]
        # A date that is already settled stands in for a key of its name that the page lacks.
        known = settled | metadata
        values = (known.get(alias) for key in keys for alias in (key, *_ALIASES.get(key, ())))
        settled[name] = next(filter(_is_date, values), None)
    return settled


def _is_date(value: object) -> bool:
    with suppress(SitemapError):
        return bool(value and dates.parse(value))
    return False
