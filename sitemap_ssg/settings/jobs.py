"""Which settings each function of the library takes as keywords.

`keywords.py` is generated from this table, so that type checkers know the same.
"""

from collections.abc import Mapping

from sitemap_ssg.base.datafile import as_key
from sitemap_ssg.errors import SettingsError
from sitemap_ssg.settings.parse import parse_settings
from sitemap_ssg.settings.schema import OPTIONS, Group, Settings

# Writing may end with a ping, which is a request and so takes `timeout` and `user_agent`.
_WRITING = (Group.OUTPUT, Group.PUBLISHING, "extra_sitemaps", "timeout", "user_agent")
_ENTRIES = (
    *_WRITING, Group.ADDRESS, "include", "exclude", "exclude_regex", "max_depth", "max_urls",
    "lastmod", "priority", "rules", "extra_urls",
)  # fmt: skip
_PAGES = (*_ENTRIES, Group.SELECTION, Group.CONTENT)
_READING = (Group.NETWORK, "recursive_depth")
_COMPARING = (
    *_READING, Group.ADDRESS, Group.SELECTION, "sources", "page_extensions", "hosting",
    "extra_urls", "extra_sitemaps",
)  # fmt: skip

TAKEN_BY: dict[str, tuple[Group | str, ...]] = {
    "scan_dir": (*_PAGES, Group.FOLDER),
    "watch": (*_PAGES, Group.FOLDER, Group.MAIL, Group.MESSAGES),
    "crawl": (*_PAGES, Group.CRAWL, Group.NETWORK),
    "read_list": _ENTRIES,
    "to_sitemap": (*_ENTRIES, "images", "hreflang", "videos", "news"),
    "convert": (*_WRITING, *_READING, "base_url"),
    "write": (*_WRITING, "base_url"),
    "read": _READING,
    "diff": (*_COMPARING, "output"),
    "redirects": (*_COMPARING, "concurrency", "delay", "time_limit"),
    "discover": (Group.NETWORK,),
    "fetch": (Group.NETWORK, Group.READING, "output", "format", "force", "pretty"),
    "check": (
        *_READING, Group.ADDRESS, Group.SELECTION, Group.CRAWL, "sources", "output", "extra_urls",
        "page_extensions", "hosting", "ignore_commits", "state",
    ),
    "notify": ("indexnow_endpoint", "base_url", "timeout", "user_agent"),
}  # fmt: skip


def names_in(chosen: tuple[Group | str, ...]) -> list[str]:
    """The names of these settings and of those in these groups, in the order of the reference."""
    return [name for name, option in OPTIONS.items() if name in chosen or option.group in chosen]


def settings_for(function: str, keywords: Mapping[str, object], over: Settings | None) -> Settings:
    """A function's keywords, laid over other settings. Raises for a keyword with no effect."""
    settings, taken = parse_settings(keywords, over=over), names_in(TAKEN_BY[function])
    for name, value in keywords.items():
        if value is not None and as_key(name) not in taken:
            others = [
                f"{other}()" for other in TAKEN_BY if as_key(name) in names_in(TAKEN_BY[other])
            ]
            raise SettingsError(
                f"{name} has no effect on {function}(); it is for {', '.join(others)}"
            )
    return settings
