"""The plugin's settings: `SITEMAP_SSG`, on top of those in pelican-sitemap's `SITEMAP`."""

import re
from pathlib import Path
from typing import Any

import sitemap_ssg

Defaults = dict[str, tuple[float | None, str | None]]
"""The priority and change frequency of `articles`, `pages` and `indexes`."""

_CHANGEFREQS = {"articles": "monthly", "pages": "monthly", "indexes": "daily"}
_PRIORITIES = dict.fromkeys(_CHANGEFREQS, 0.5)
# A caret that anchors a pattern, as in `^tag/`, but not that of `[^/]` or `\^`.
_CARET = re.compile(r"(?<![\\\[])\^")


def read_settings(config: dict[str, Any], project: Path) -> tuple[sitemap_ssg.Settings, Defaults]:
    """Merge `SITEMAP_SSG` over `SITEMAP`. Paths in `SITEMAP_SSG` are relative to `project`."""
    try:
        settings, defaults = _from_pelican_sitemap(config.get("SITEMAP") or {})
    except sitemap_ssg.SitemapError as error:
        raise sitemap_ssg.SettingsError(f"SITEMAP: {error}") from error
    try:
        own = config.get("SITEMAP_SSG") or {}
        return sitemap_ssg.parse_settings(own, over=settings, relative_to=project), defaults
    except sitemap_ssg.SitemapError as error:
        raise sitemap_ssg.SettingsError(f"SITEMAP_SSG: {error}") from error


def _from_pelican_sitemap(table: dict[str, Any]) -> tuple[sitemap_ssg.Settings, Defaults]:
    _check_keys(table, ("format", "exclude", "priorities", "changefreqs"))
    regexes = sitemap_ssg.parse_settings({"exclude_regex": table.get("exclude")}).exclude_regex
    # We search a path that has a leading slash. Users of pelican-sitemap anchor their patterns
    # both with and without that slash, so let `^` match on either side of it.
    anchored = [_CARET.sub("(?:^|(?<=^/))", regex) for regex in regexes]
    settings = sitemap_ssg.parse_settings(
        {"format": table.get("format"), "exclude_regex": anchored}
    )
    priorities = _by_kind(table, "priorities", _PRIORITIES)
    changefreqs = _by_kind(table, "changefreqs", _CHANGEFREQS)
    entries = {
        kind: sitemap_ssg.Entry.from_dict(
            {"url": "/", "priority": priorities.get(kind), "changefreq": changefreqs.get(kind)}
        )
        for kind in _CHANGEFREQS
    }
    return settings, {kind: (entry.priority, entry.changefreq) for kind, entry in entries.items()}


def _by_kind(table: dict[str, Any], name: str, usual: dict[str, Any]) -> dict[str, Any]:
    """The values under `name`, filled up with pelican-sitemap's defaults. Empty if it is unset."""
    return usual | _check_keys(table[name], tuple(usual)) if name in table else {}


def _check_keys(table: Any, known: tuple[str, ...]) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise sitemap_ssg.SettingsError(f"expected a dict with the keys {', '.join(known)}")
    if unknown := [key for key in table if key not in known]:
        raise sitemap_ssg.SettingsError(
            f"{unknown[0]!r} is not one of {', '.join(known)}; see also SITEMAP_SSG"
        )
    return table
