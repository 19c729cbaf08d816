"""Sitemaps for static sites: the right pages, true dates, and a reason for each."""

from importlib import import_module

# The public names, by the module that defines them. Each is imported when it is first used, so
# that a command pays only for what it runs. `__init__.pyi` is generated from this table.
_PUBLIC = {
    "base.findings": ("Finding", "Place"),
    "base.log": ("Progress", "Say"),
    "errors": (
        "BadFileError",
        "InvalidValueError",
        "NoBaseUrlError",
        "NothingToListError",
        "SettingsError",
        "SitemapError",
    ),
    "jobs.check": ("check",),
    "jobs.crawl": ("crawl",),
    "jobs.diff": ("diff",),
    "jobs.fetch": ("Fetched", "discover", "fetch"),
    "jobs.lists": ("SiteTree", "convert", "read_list", "read_tree"),
    "jobs.notify": ("notify",),
    "jobs.plugin": ("publish_build",),
    "jobs.read": ("read",),
    "jobs.read_ahead": ("ReadAhead",),
    "jobs.redirects": ("Redirects", "redirects"),
    "jobs.scan": ("scan_dir",),
    "jobs.sitemap": ("Sitemap",),
    "jobs.watch": ("watch",),
    "model.diff": ("Diff",),
    "model.entry": ("Alternate", "Entry", "Image", "News", "Video"),
    "model.fate": ("Fate", "UrlFate"),
    "model.move": ("Move",),
    "model.menu": ("MenuItem",),
    "model.plugin": ("Host", "HostPage"),
    "model.reasons": ("Reason", "Skipped"),
    "publish.report": ("Report",),
    "settings": ("Settings", "load_config", "parse_settings"),
    "sitemaps.walk": ("FailedSitemap",),
    "version": ("__version__",),
}
_MODULE_OF = {name: module for module, names in _PUBLIC.items() for name in names}
__all__ = sorted(_MODULE_OF)


def __getattr__(name: str) -> object:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
