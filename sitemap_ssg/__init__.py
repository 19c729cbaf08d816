"""Sitemaps for static sites: the right pages, true dates, and a reason for each."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from sitemap_ssg.version import __version__

if TYPE_CHECKING:
    from sitemap_ssg.errors import NoBaseUrlError, NothingToListError, SettingsError, SitemapError
    from sitemap_ssg.jobs.check import Finding, check
    from sitemap_ssg.jobs.crawl import crawl
    from sitemap_ssg.jobs.diff import Diff, diff
    from sitemap_ssg.jobs.fetch import Fetched, discover, fetch
    from sitemap_ssg.jobs.generate import generate
    from sitemap_ssg.jobs.lists import SiteTree, convert, read_list, read_tree
    from sitemap_ssg.jobs.notify import notify
    from sitemap_ssg.jobs.plugin import publish_build
    from sitemap_ssg.jobs.read import read
    from sitemap_ssg.jobs.scan import scan_dir
    from sitemap_ssg.jobs.sitemap import Sitemap
    from sitemap_ssg.jobs.watch import watch
    from sitemap_ssg.model.entry import Alternate, Entry, Image, News, Reason, Skipped, Video
    from sitemap_ssg.model.plugin import Host, HostPage
    from sitemap_ssg.publish.report import Report
    from sitemap_ssg.settings import Settings, json_schema, load_config, parse_settings
    from sitemap_ssg.sitemaps.walk import FailedSitemap, output_filename

# Names are imported on first use, so that a command pays only for what it runs.
_MODULES = {
    "errors": "NoBaseUrlError NothingToListError SettingsError SitemapError",
    "model.entry": "Alternate Entry Image News Reason Skipped Video",
    "jobs.check": "Finding check",
    "jobs.crawl": "crawl",
    "jobs.diff": "Diff diff",
    "jobs.fetch": "Fetched discover fetch",
    "jobs.generate": "generate",
    "jobs.lists": "SiteTree convert read_list read_tree",
    "jobs.notify": "notify",
    "jobs.plugin": "publish_build",
    "sitemaps.walk": "FailedSitemap output_filename",
    "jobs.read": "read",
    "publish.report": "Report",
    "jobs.scan": "scan_dir",
    "jobs.sitemap": "Sitemap",
    "jobs.watch": "watch",
    "settings": "Settings json_schema load_config parse_settings",
    "model.plugin": "Host HostPage",
}

__all__ = [
    "Alternate", "Diff", "Entry", "FailedSitemap", "Fetched", "Finding", "Host", "HostPage", "Image", "News",
    "NoBaseUrlError", "NothingToListError", "Reason", "Report", "Settings", "SettingsError", "SiteTree", "Sitemap",
    "SitemapError", "Skipped", "Video", "__version__", "check", "convert", "crawl", "diff", "discover", "fetch",
    "generate", "json_schema", "load_config", "notify", "output_filename", "parse_settings", "publish_build",
    "read", "read_list", "read_tree", "scan_dir", "watch",
]  # fmt: skip

if not TYPE_CHECKING:  # Or a type checker would accept any name.

    def __getattr__(name: str) -> Any:
        for module, names in _MODULES.items():
            if name in names.split():
                return getattr(import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
