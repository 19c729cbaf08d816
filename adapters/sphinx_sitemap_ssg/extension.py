"""Hands the core what Sphinx knows of a build, once every other extension has had its turn."""

import os
import time
from contextlib import suppress
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.config import Config
from sphinx.util import logging
from sphinx.util.typing import ExtensionMetadata

import sitemap_ssg
from sphinx_sitemap_ssg import page_dates, sphinx_sitemap
from sphinx_sitemap_ssg.menu import menu_of
from sphinx_sitemap_ssg.pages import host_pages

log = logging.getLogger(__name__)

# Other builders, such as epub and singlehtml, derive from the same class but make no site.
_BUILDERS = ("html", "dirhtml")
# Sphinx calls listeners in rising order of priority, and the default is 500.
_EARLY, _LAST = 400, 950


def setup(app: Sphinx) -> ExtensionMetadata:
    """Add the `sitemap_ssg` setting and the `sitemap-ready` event."""
    app.add_config_value("sitemap_ssg", {}, "html")  # page_dates changes what every page holds.
    app.add_event("sitemap-ready")
    sphinx_sitemap.add_settings(app)
    app.connect("builder-inited", _start)
    return {
        "version": sitemap_ssg.__version__,
        "parallel_read_safe": True,
        "parallel_write_safe": True,
    }


def _start(app: Sphinx) -> None:
    builder = app.builder
    if not (isinstance(builder, StandaloneHTMLBuilder) and builder.name in _BUILDERS):
        return
    started, templated = time.time(), set[str]()
    with suppress(sitemap_ssg.SitemapError):  # It is reported when the build ends.
        if _settings(app, builder).page_dates:
            # The PyData theme drops a component that is empty at its turn, so mark before it too.
            for priority in (_EARLY, _LAST):
                app.connect("html-page-context", page_dates.mark, priority=priority)

    # This event misses the documents that are up to date or that -j writes in another process,
    # so it serves only for the pages that come from a template alone.
    def collect(app: Sphinx, name: str, template: str, context: object, doctree: object) -> None:
        if doctree is None:
            templated.add(name)

    def finish(app: Sphinx, failure: Exception | None) -> None:
        if failure:
            return
        try:
            _publish(app, builder, templated, started)
        except sitemap_ssg.NoBaseUrlError as error:
            log.info("sitemap: %s, as is usual in a development build", error)
        except sitemap_ssg.SitemapError as error:
            log.error("sitemap: %s", error)
            app.statuscode = 1  # Sphinx would bury an exception's message in a crash report.

    app.connect("html-page-context", collect)
    app.connect("build-finished", finish, priority=_LAST)


def _publish(
    app: Sphinx, builder: StandaloneHTMLBuilder, templated: set[str], started: float
) -> None:
    config, project = app.config, Path(app.confdir)
    if sphinx_sitemap.NAME in app.extensions:
        log.warning(
            "sitemap: sphinx-sitemap is on too, and writes the same file; "
            "remove 'sphinx_sitemap' from extensions",
            type="sitemap",
            subtype="configuration",
        )
    settings = _settings(app, builder)
    if settings.page_dates:
        for name in (*app.env.found_docs, *templated):
            page_dates.unmark_head(Path(builder.get_outfilename(name)))
    address, base_from = _address(config)
    languages = sphinx_sitemap.LanguageUrls(config, project, address)
    base = languages.base(config.language or "en")
    host = sitemap_ssg.Host(
        name="Sphinx",
        folder=Path(app.outdir),
        base_url=base,
        base_from=base_from,
        canonical_base=config.html_baseurl or "",
        project=project,
        published=tuple(
            project / path for path in (*config.html_extra_path, *config.html_static_path)
        ),
        menu=menu_of(builder) if settings.llms_txt or settings.llms_full else (),
        started=started,
    )

    def edit(sitemap: sitemap_ssg.Sitemap) -> None:
        if settings.hreflang:
            languages.link_translations(sitemap)
        app.emit("sitemap-ready", sitemap, allowed_exceptions=(sitemap_ssg.SitemapError,))

    sitemap_ssg.publish_build(host, host_pages(app, builder, templated), settings, log, edit=edit)


def _settings(app: Sphinx, builder: StandaloneHTMLBuilder) -> sitemap_ssg.Settings:
    """`sitemap_ssg`, on top of what other settings imply."""
    implied: dict[str, object] = {"page_extensions": builder.out_suffix}
    if name := app.config.sitemap_filename:
        implied["output"] = Path(app.outdir, name)
    try:
        settings = sitemap_ssg.parse_settings(
            app.config.sitemap_ssg,
            over=sitemap_ssg.parse_settings(implied),
            relative_to=app.confdir,
        )
        if settings.page_dates and (pattern := page_dates.date_format(app.config)):
            return sitemap_ssg.parse_settings({"page_date_format": pattern}, over=settings)
        return settings
    except sitemap_ssg.SitemapError as error:
        raise sitemap_ssg.SettingsError(f"sitemap_ssg: {error}") from error


def _address(config: Config) -> tuple[str, str]:
    """The site's address, and the name of what gives it."""
    for name in ("site_url", "html_baseurl"):
        if address := config[name]:
            return str(address), name
    # The core knows this variable, but tries robots.txt first. On Read the Docs, that file names
    # the root of the site, and not this version.
    variable = "READTHEDOCS_CANONICAL_URL"
    is_preview = os.environ.get("READTHEDOCS_VERSION_TYPE") == "external"
    address = "" if is_preview else os.environ.get(variable, "")
    return address, variable if address else "html_baseurl"
