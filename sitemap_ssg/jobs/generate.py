"""One whole run, as the commands and the plugins make it."""

from collections.abc import Callable

from sitemap_ssg.base.log import Level, Say
from sitemap_ssg.errors import SettingsError, SitemapError
from sitemap_ssg.jobs.sitemap import Sitemap
from sitemap_ssg.publish import report_file
from sitemap_ssg.publish.destination import check_ready
from sitemap_ssg.publish.report import Report
from sitemap_ssg.settings import Settings


def generate(produce: Callable[[], Sitemap], settings: Settings, say: Say) -> Report:
    """Make a sitemap and write it; tell the user how it went, by mail too if the settings ask."""
    with report_file.replaced_on_failure(settings):
        check_ready(settings)
        if settings.email_report and not settings.smtp:
            raise SettingsError(
                "email_report needs a mail server; give it with --smtp smtp://user@host:587"
            )
    if not settings.email_report:
        return _run(produce, settings, say)
    from sitemap_ssg.jobs.mail import send_report

    lines: list[str] = []

    def say_and_keep(level: Level, text: str) -> None:
        say(level, text)
        if level != "detail":
            lines.append(text if level == "summary" else f"{level}: {text}")

    try:
        report = _run(produce, settings, say_and_keep)
    except SitemapError as error:
        try:
            send_report("Sitemap failed", [*lines, f"error: {error}"], settings)
        except SitemapError as mail_error:  # The run's own failure matters more.
            say("warning", str(mail_error))
        raise
    send_report("Sitemap written", lines, settings)
    return report


def _run(produce: Callable[[], Sitemap], settings: Settings, say: Say) -> Report:
    with report_file.replaced_on_failure(settings):
        sitemap = produce()
    if settings.verbose or settings.explain_dates:
        for line in sitemap.explain():
            say("detail", line)
    try:
        report = sitemap.write()
    except SitemapError:
        for warning in sitemap.warnings:
            say("warning", warning)
        raise
    report.log.tell(say)
    for line in report.summary():
        say("summary", line)
    return report
