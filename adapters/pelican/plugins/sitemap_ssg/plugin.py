"""Collects what Pelican writes, and hands it to the core when the outermost site is done."""

import logging
import os
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import sitemap_ssg
from pelican.plugins import signals  # type: ignore[attr-defined]
from pelican.plugins.sitemap_ssg import sitemap_ready
from pelican.plugins.sitemap_ssg.page_dates import Writing
from pelican.plugins.sitemap_ssg.pages import Build
from pelican.plugins.sitemap_ssg.settings import read_settings

log = logging.getLogger(__package__)

_builds: list[Build] = []
"""Holds the build that is under way, or nothing between builds."""


def connect() -> None:
    """Subscribe to the start of a run and of its writing, to each file, and to the end."""
    signals.get_generators.connect(_begin)
    signals.all_generators_finalized.connect(_start)
    signals.page_writer_finalized.connect(_note_writer)
    signals.content_written.connect(_collect)
    signals.finalized.connect(_finish)


def _is_subsite(settings: dict[str, Any]) -> bool:
    """Whether these are the settings of one language's subsite.

    i18n_subsites runs a Pelican of its own for each language, inside the main site's run.
    """
    overrides = settings.get("I18N_SUBSITES", {}).get(settings["DEFAULT_LANG"], {})
    subsite_output = Path(overrides.get("OUTPUT_PATH", os.devnull))
    return subsite_output.resolve() == Path(settings["OUTPUT_PATH"]).resolve()


def _begin(pelican: Any) -> None:
    # A main site always starts afresh: under --autoreload, a run that failed half-way may have
    # left its build behind.
    if not (_builds and _is_subsite(pelican.settings)):
        _builds[:] = [Build(pelican.settings, time.time(), _read_ahead(pelican.settings))]


def _start(generators: list[Any]) -> None:
    settings = generators[0].settings
    _builds[0].add_site(settings, generators[0].context)
    _builds[0].writings.append(Writing(generators))
    if settings is _builds[0].settings:
        # Receivers are called in order. Go last, so as to see the pages that the others write.
        signals.finalized.disconnect(_finish)
        signals.finalized.connect(_finish)


def _read_ahead(config: dict[str, Any]) -> sitemap_ssg.ReadAhead | None:
    project = _project(config)
    with suppress(sitemap_ssg.SitemapError):  # It is reported when the build ends.
        return sitemap_ssg.ReadAhead(project, read_settings(config, project)[0])
    return None


def _note_writer(generator: Any, writer: Any) -> None:
    for writing in (writing for build in _builds for writing in build.writings):
        if generator in writing.generators:
            writing.writer_class = type(writer)


def _collect(path: str, context: dict[str, Any]) -> None:
    for build in _builds:
        build.add_written(path, context)


def _finish(pelican: Any) -> None:
    if not _builds or _builds[0].settings is not pelican.settings:
        return
    build, config = _builds.pop(), pelican.settings
    plugin_names = (getattr(plugin, "__name__", "") for plugin in pelican.plugins)
    if any(name in ("pelican.plugins.sitemap", "sitemap") for name in plugin_names):
        log.warning(
            "sitemap: pelican-sitemap is on too, and writes the same file; "
            "remove it (pip uninstall pelican-sitemap)"
        )
    host = sitemap_ssg.Host(
        name="Pelican",
        folder=Path(pelican.output_path),
        base_url=config["SITEURL"],
        base_from="SITEURL",
        project=_project(config),
        zone=ZoneInfo(config.get("TIMEZONE") or "UTC"),
        published=tuple(Path(config["PATH"], folder) for folder in config["STATIC_PATHS"]),
        menu=build.menu(),
        started=build.started,
    )
    try:
        settings, defaults = read_settings(config, host.project)
        sitemap_ssg.publish_build(
            host,
            build.pages(defaults),
            settings,
            log,
            edit=sitemap_ready.send,
            on_dated=partial(_show_dates, build, pelican),
            read_ahead=build.ahead,
        )
    except sitemap_ssg.NoBaseUrlError as error:
        log.info("sitemap: %s, as is usual in a development build", error)
    except sitemap_ssg.SitemapError as error:
        log.critical("sitemap: %s", error)
        sys.exit(1)  # Pelican would bury an exception's message under its traceback.


def _show_dates(build: Build, pelican: Any, lastmods: Mapping[str, date]) -> None:
    if build.set_dates(lastmods):
        for writing in build.writings:
            writing.repeat()
        # Plugins that minify or compress the output must do so again.
        # `_finish` gets this signal too, but returns at once, as the build has left `_builds`.
        signals.finalized.send(pelican)


def _project(config: dict[str, Any]) -> Path:
    """The folder of the settings file if that has `SITEMAP_SSG`, or else the content's folder.

    Pelican does not record the file's path, but keeps it loaded as a module. So look for the module
    that holds this very `SITEMAP_SSG` object.
    """
    if table := config.get("SITEMAP_SSG"):
        for module in list(sys.modules.values()):
            names = getattr(module, "__dict__", {})
            if names.get("SITEMAP_SSG") is table:
                return Path(names["__file__"]).parent
    return Path(config["PATH"])
