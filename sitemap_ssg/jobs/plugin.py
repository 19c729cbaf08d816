"""What a generator's plugin calls once the build is done."""

import logging
from collections.abc import Callable, Iterable, Mapping
from datetime import date
from pathlib import Path

from msgspec import structs

from sitemap_ssg.base.log import Level, Log
from sitemap_ssg.base.memory import collector_paused
from sitemap_ssg.errors import NoBaseUrlError, NothingToListError
from sitemap_ssg.evidence.hosting.detect import production_url
from sitemap_ssg.finders import plugin
from sitemap_ssg.inputs import Inputs
from sitemap_ssg.jobs.generate import generate
from sitemap_ssg.jobs.pipeline import judge
from sitemap_ssg.jobs.read_ahead import ReadAhead, loader_of
from sitemap_ssg.jobs.sitemap import Sitemap, sitemap_of
from sitemap_ssg.jobs.write import write
from sitemap_ssg.model.outcome import Outcome
from sitemap_ssg.model.plugin import Host, HostPage
from sitemap_ssg.publish import page_dates
from sitemap_ssg.publish.report import Report
from sitemap_ssg.publish.run import Run
from sitemap_ssg.publish.transaction import commit
from sitemap_ssg.settings import Settings
from sitemap_ssg.settings.secrets import has_indexnow_key


def publish_build(
    host: Host,
    pages: Iterable[HostPage],
    settings: Settings,
    logger: "logging.Logger | logging.LoggerAdapter[logging.Logger]",
    *,
    edit: Callable[[Sitemap], object] = lambda sitemap: None,
    on_dated: Callable[[Mapping[str, date]], object] = lambda lastmods: None,
    is_preview: bool = False,
    read_ahead: ReadAhead | None = None,
) -> Report | None:
    """Write the sitemap of the files that `host` has just built.

    `edit` may add, drop and change entries before they are written. With `page_dates`, `on_dated`
    then gets each page's date by its `path`. A preview changes nothing outside the site: it keeps
    no state, and sends no report or ping.
    """
    if is_preview:
        settings = structs.replace(
            settings, base_url=None, state=None, report=None, ping=False, email_report=None
        )
    if settings.indexnow_key_file and not has_indexnow_key():
        logger.info("sitemap: wrote no IndexNow key file, since SITEMAP_INDEXNOW_KEY is not set")
        settings = structs.replace(settings, indexnow_key_file=False)
    settings = structs.replace(settings, output=_in_site(settings.output, host))

    runs: list[Run] = []
    described: list[HostPage] = []

    def produce() -> Sitemap:
        inputs = Inputs(settings, loader_of(read_ahead), folder=host.project)
        inputs.log = Log(is_lenient=True)
        described.extend(pages)
        site = plugin.read(host, described, inputs, production_url())
        runs.append(run := judge(site, inputs))
        edit(sitemap := sitemap_of(run, settings))
        if settings.page_dates:
            on_dated(page_dates.dates_by_path(run))
        return sitemap

    def say(level: Level, text: str) -> None:
        # Only a warning may fail a strict build. Pelican 4.11 overlooks one that is sent by `log`.
        if level == "warning":
            logger.warning("sitemap: %s", text)
        elif not settings.quiet:
            logger.info("sitemap: %s", text)

    try:
        with collector_paused():
            report = generate(produce, settings, say)
    except NoBaseUrlError:
        _show_no_dates(host, described, settings)
        raise
    except NothingToListError as error:  # This is no failure, since a preview may be all noindex.
        _show_no_dates(host, described, settings)
        logger.info("sitemap: none was written; %s", error)
        return None
    if host.own_sitemap and host.own_sitemap.resolve() not in map(Path.resolve, report.files):
        _replace_own_sitemap(host.own_sitemap, runs[0])
    return report


def _show_no_dates(host: Host, pages: list[HostPage], settings: Settings) -> None:
    """Remove the labels that announce a page's date, since without a sitemap no page has a date."""
    if settings.page_dates:
        anywhere = structs.replace(
            settings, base_url="https://site.invalid/", state=None, sources=False
        )
        site = plugin.read(host, pages, Inputs(anywhere), None)
        commit(host.folder, page_dates.steps(Run(site), host.folder, settings.page_date_format))


def _replace_own_sitemap(path: Path, run: Run) -> None:
    """Overwrite the generator's own sitemap, if ours was written to another file.

    Search engines still find that file. If a theme reads it, it lists only that theme's pages.
    """
    listed = run.outcome.entries
    entries = {url: listed[url] for url in run.outcome.themed & listed.keys()} or listed
    plain = Run(run.site, Outcome(entries=entries), news_stays_inline=True)
    write(plain, Settings(output=str(path), force=True))


def _in_site(output: str | None, host: Host) -> str | None:
    """The output's path. A name such as `map.xml` is in the built site, not beside the config."""
    if output is None or output == "-":
        return output
    path, project, site = Path(output).resolve(), host.project.resolve(), host.folder.resolve()
    is_beside_config = path.is_relative_to(project) and not path.is_relative_to(site)
    return str(site / path.relative_to(project)) if is_beside_config else output
