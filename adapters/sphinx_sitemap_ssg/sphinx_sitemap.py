"""The settings of sphinx-sitemap, which keep their meaning."""

from fnmatch import fnmatchcase
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util import logging

import sitemap_ssg

log = logging.getLogger(__name__)

NAME = "sphinx_sitemap"
_SETTINGS = {
    "site_url": "",
    "sitemap_excludes": [],
    "sitemap_filename": "",
    "sitemap_locales": [],
    "sitemap_url_scheme": "",
}
_USUAL_SCHEME = "{lang}{version}{link}"


def add_settings(app: Sphinx) -> None:
    """Declare the settings after all extensions have loaded, since Sphinx refuses a repeat."""

    def declare(app: Sphinx, config: Config, *, only_overridden: bool = False) -> None:
        for name, default in _SETTINGS.items():
            if name not in config and (name in config.overrides or not only_overridden):
                app.add_config_value(name, default, "", types=(str, list, tuple, type(None)))

    # A setting given with -D is declared now, or Sphinx would warn that it is unknown.
    if NAME not in app.config.extensions:
        declare(app, app.config, only_overridden=True)
    app.connect("config-inited", declare, priority=0)


def exclusion(config: Config, link: str) -> tuple[sitemap_ssg.Reason, str] | None:
    """Why `sitemap_excludes` leaves out the page at that link, if it does."""
    for pattern in _as_list(config.sitemap_excludes):
        if fnmatchcase(link, pattern):
            return sitemap_ssg.Reason.EXCLUDED, f"matches sitemap_excludes {pattern}"
    return None


def _as_list(value: object) -> list[str]:
    items = value if isinstance(value, list | tuple) else [value]
    return [str(item) for item in items if item]


class LanguageUrls:
    """Where the site's languages are, by `sitemap_url_scheme` and `sitemap_locales`."""

    def __init__(self, config: Config, project: Path, address: str) -> None:
        self._config, self._address = config, address
        self._locales = _as_list(config.sitemap_locales)
        # sphinx-sitemap's default puts en/ into the URLs of any site, where it mostly is wrong.
        self._scheme = config.sitemap_url_scheme or (_USUAL_SCHEME if self._locales else "{link}")
        if not config.sitemap_locales:
            folders = (path for name in config.locale_dirs for path in (project / name).glob("*/"))
            self._locales = sorted(folder.name for folder in folders)

    def base(self, language: str) -> str:
        """The address of the site in that language."""
        version = f"{self._config.version}/" if self._config.version else ""
        try:  # A null character, which no scheme holds, shows where the link goes.
            link = self._scheme.format(lang=f"{language}/", version=version, link="\0")
        except (AttributeError, LookupError, ValueError):
            link = ""
        if not f"/{link}".endswith("/\0") or link.count("\0") > 1:
            raise sitemap_ssg.SettingsError(
                f"sitemap_url_scheme {self._scheme!r} must be folders and then {{link}}, "
                f"like {_USUAL_SCHEME!r}"
            )
        return self._address and f"{self._address.rstrip('/')}/{link[:-1].lstrip('/')}"

    def link_translations(self, sitemap: sitemap_ssg.Sitemap) -> None:
        """Give each page its address in each language, its own included."""
        if not self._address or "{lang}" not in self._scheme:
            return
        own, bases = self._config.language or "en", {}
        for locale in (own, *self._locales):
            try:
                other = sitemap_ssg.Alternate.of({"hreflang": locale, "href": self.base(locale)})
                bases[other.hreflang] = other.href
            except sitemap_ssg.InvalidValueError as error:
                log.info("sitemap: %s, so it is left out", error)
        if len(bases) < 2:
            return
        home = sitemap.base_url or ""
        # Documents and extra URLs have no title, and nothing says that they are translated.
        for entry in (page for page in sitemap if page.title and page.url.startswith(home)):
            link, fields = entry.url.removeprefix(home), entry.to_dict()
            fields["alternates"] = {code: base + link for code, base in sorted(bases.items())}
            sitemap.add(**fields)
