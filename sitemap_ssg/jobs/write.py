"""Publish a run: plan its files, commit them, and tell search engines if the settings ask."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path

from sitemap_ssg.base.credentials import redact
from sitemap_ssg.disk.streams import print_bytes
from sitemap_ssg.errors import NothingToListError, SettingsError, SitemapError
from sitemap_ssg.jobs import notify
from sitemap_ssg.model.diff import Diff
from sitemap_ssg.policy import loss
from sitemap_ssg.policy.comparison import compare, compare_with_site
from sitemap_ssg.publish import report_file
from sitemap_ssg.publish.as_published import as_published
from sitemap_ssg.publish.destination import check_ready, named_files
from sitemap_ssg.publish.plan import Plan
from sitemap_ssg.publish.report import Report
from sitemap_ssg.publish.run import Run
from sitemap_ssg.publish.transaction import commit
from sitemap_ssg.settings import Settings
from sitemap_ssg.settings.secrets import indexnow_key, key_hidden
from sitemap_ssg.sitemaps.published import dates_as_read


def write(run: Run, settings: Settings) -> Report:
    """Write the sitemap and all that goes with it, or raise and leave the old files."""
    with report_file.replaced_on_failure(settings):
        check_ready(settings)
        _check_page_dates(run, settings)
        plan = Plan(run, settings)
        if plugin := _plugin_to_leave(plan, run, settings):
            why_absent = f"the {plugin} plugin does not list it"
            plan = Plan(as_published(run, plan.replaced.entries, why_absent), settings)
    changes = None
    with _failure_reported(plan, settings), _key_hidden(settings):
        if plugin:
            _write_beside_plugins(plan, plugin, settings)
        elif not run.outcome.entries:
            raise NothingToListError(f"nothing to list: {run.why_empty()}")
        elif settings.output == "-":
            print_bytes(plan.printed())
            _write_records(plan, settings, with_state=True)
        else:
            changes = _write_files(plan, run, settings)
    # A failed ping does not mark the report as failed, since the sitemap has been written.
    if settings.ping and changes:
        with _key_hidden(settings):
            plan.report.notified = notify.after_writing(
                changes, run.outcome.entries, plan.key_url, settings, run.log
            )
    return plan.report


def _check_page_dates(run: Run, settings: Settings) -> None:
    if settings.page_dates and run.site.is_sources:
        raise SettingsError(
            "page_dates writes into built pages, and this is a source tree; "
            "name the built folder, or give --no-page-dates"
        )
    if settings.page_dates and run.site.folder and settings.output == "-":
        raise SettingsError("page_dates needs a file to be written, not -o -")


def _key_hidden(settings: Settings) -> AbstractContextManager[None]:
    return key_hidden(indexnow_key()) if settings.indexnow_key_file else nullcontext()


@contextmanager
def _failure_reported(plan: Plan, settings: Settings) -> Iterator[None]:
    """If the block fails, still write the report: what the run found often shows the cause."""
    try:
        yield
    except SitemapError as error:
        report = plan.report
        report.error = redact(str(error))
        report.files, report.submit, report.llms_txt, report.llms_full = [], [], None, None
        with suppress(SitemapError):  # The run's own failure matters more.
            _write_records(plan, settings, with_state=False)
        raise


def _plugin_to_leave(plan: Plan, run: Run, settings: Settings) -> str:
    """The generator whose plugin wrote the sitemap, if this scan must leave it in place."""
    if not run.site.is_unknown_build or settings.force or settings.output == "-":
        return ""
    return plan.replaced.mark.plugin if plan.replaced.mark else ""


def _write_beside_plugins(plan: Plan, plugin: str, settings: Settings) -> None:
    report = plan.report
    report.left_to = (
        f"the {plugin} plugin wrote {plan.replaced.path} and knew more; --force replaces it"
    )
    if settings.ping or settings.state:
        raise SettingsError(f"{report.left_to}; ping and state belong in the plugin's options")
    report.touched = commit(plan.names.folder, plan.beside_plugins(), named_files(settings))


def _write_records(plan: Plan, settings: Settings, *, with_state: bool) -> None:
    if path := settings.report or (plan.state_file if with_state else None):
        records = plan.records(with_state=with_state)
        plan.report.touched = commit(Path(path).parent, records, named_files(settings))


def _write_files(plan: Plan, run: Run, settings: Settings) -> Diff | None:
    """Write every file. Returns the changes, or None if the run has no use for a comparison."""
    if not settings.force:
        plan.check_replaceable()
    changes = _changes(plan, run, settings)
    plan.report.touched = commit(plan.names.folder, plan.everything(), named_files(settings))
    return changes


def _changes(plan: Plan, run: Run, settings: Settings) -> Diff | None:
    """Compare the run with the sitemap that it replaces. Raises if the guard stops it."""
    site, outcome = run.site, run.outcome
    # Fates need pages, which a list lacks. And a sitemap without our mark that a plugin finds was
    # written a moment ago by the same build, so it does not show what was published.
    has_fates = bool(site.pages) and (not site.plugin or plan.replaced.mark is not None)
    if not (has_fates or settings.ping):
        return None
    published = plan.published()
    listed = dates_as_read(outcome.entries, plan.names.format, published)
    if not (has_fates and published.dates):
        return compare(published, listed)
    changes = plan.report.changes = compare_with_site(published, listed, site, outcome, settings)
    plan.report.dates_before = {url: published.dates[url] for url in changes.changed}
    loss.warn_of_fates(changes, site, outcome, run.log)
    if not (settings.force or site.plugin):  # A plugin knows that its build is whole.
        loss.guard(changes, run.log)
    if settings.lastmod and not settings.force:
        loss.guard_dates(changes, site, outcome)
    if settings.lastmod:
        loss.warn_of_dropped_dates(changes, published, outcome, run.log)
    return changes
