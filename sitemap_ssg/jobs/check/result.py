"""What a check has found, and its report."""

import os
from contextlib import AbstractContextManager
from pathlib import Path
from typing import NamedTuple

from sitemap_ssg.base import urls
from sitemap_ssg.base.credentials import redact
from sitemap_ssg.base.findings import Finding
from sitemap_ssg.disk.streams import Location
from sitemap_ssg.errors import SettingsError
from sitemap_ssg.jobs.check.files import FileCheck
from sitemap_ssg.model.outcome import Outcome
from sitemap_ssg.model.site import Site
from sitemap_ssg.publish import destination, report_file
from sitemap_ssg.publish.report import CheckReport
from sitemap_ssg.publish.run import Run
from sitemap_ssg.publish.transaction import commit
from sitemap_ssg.settings import Settings


class Checked(NamedTuple):
    """The findings, and the sitemap that they are about."""

    findings: list[Finding]
    run: Run


def without_pages(findings: list[Finding], files: FileCheck) -> Checked:
    """The result of a check that has read only the sitemap's files."""
    outcome = Outcome(entries={url: listed.entry for url, listed in files.listed.items()})
    return Checked(findings, Run(Site(base_url=""), outcome))


def report_guarded(
    report: str | os.PathLike[str] | None, target: Location
) -> AbstractContextManager[None]:
    """Refuse an unsafe report path, and return a context that reports the check's failure."""
    settings = Settings(report=os.fspath(report) if report else None)
    destination.check_ready(settings)
    if report and not urls.is_web(target):
        path, checked = Path(report).resolve(), Path(target).resolve()
        if path == checked:
            raise SettingsError(f"the report would replace {target}; give it another name")
        site = checked if checked.is_dir() else checked.parent
        if checked.is_dir() or destination.is_web_root(site):
            destination.check_report_is_outside(site, path)
    return report_file.replaced_on_failure(settings)


def write_report(findings: list[Finding], run: Run, target: Location, path: Path) -> None:
    """Write the report, in the format that its name asks for."""
    report = CheckReport(run, redact(os.fspath(target)), findings)
    commit(path.parent, [report_file.step(report, path)], [path])
