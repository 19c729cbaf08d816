"""Find what is wrong with a sitemap, whichever tool wrote it."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Unpack

from sitemap_ssg.base import urls
from sitemap_ssg.base.findings import CODES, Finding
from sitemap_ssg.base.log import Log, Progress
from sitemap_ssg.disk.streams import Location
from sitemap_ssg.errors import SettingsError, first_unknown, suggestion
from sitemap_ssg.jobs.check.files import FileCheck
from sitemap_ssg.jobs.check.lastmod import judge_dates
from sitemap_ssg.jobs.check.result import Checked, report_guarded, without_pages, write_report
from sitemap_ssg.settings import Settings
from sitemap_ssg.settings.jobs import settings_for
from sitemap_ssg.settings.keywords import CheckKeywords
from sitemap_ssg.sitemaps.manifest import Manifest
from sitemap_ssg.sitemaps.walk import Walk

__all__ = ["CODES", "Finding", "check"]


def check(
    target: Location,
    *,
    live: bool = False,
    ignore: Iterable[str] = (),
    report: str | os.PathLike[str] | None = None,
    progress: Progress | None = None,
    settings: Settings | None = None,
    **options: Unpack[CheckKeywords],
) -> list[Finding]:
    """Check a sitemap against the protocol. For a folder, or with `live`, check its pages too.

    `report` names a `.json` or `.html` file to write the findings and the pages to.
    """
    settings, ignored = settings_for("check", options, settings), set(ignore)
    if code := first_unknown(ignored, CODES):
        raise SettingsError(f"there is no finding {code!r} to ignore{suggestion(code, CODES)}")
    if live and not urls.is_web(target):
        raise SettingsError(
            "--live needs the URL of a published sitemap; for a built site, name its folder"
        )
    with report_guarded(report, target):
        findings, run = _check(target, live, settings, progress)
    kept = (finding for finding in dict.fromkeys(findings) if finding.code not in ignored)
    findings = sorted(kept, key=lambda finding: (finding.severity, finding.code))
    if report:
        write_report(findings, run, target, Path(report))
    return findings


def _check(target: Location, live: bool, settings: Settings, progress: Progress | None) -> Checked:
    if urls.is_web(target):
        return _check_url(os.fspath(target), live, settings, progress)
    if Path(target).is_dir() and not _is_fetched(Path(target)):
        from sitemap_ssg.jobs.check.folder import check_folder

        return check_folder(Path(target), settings, progress)
    with Walk(target, settings, Log(), follow=True, strict=True, own_only=True) as walk:
        files = FileCheck(walk)
        files.read_or_report(walk.start)
        return without_pages([*files.finish(settings.base_url), *judge_dates(files)], files)


def _is_fetched(folder: Path) -> bool:
    """Whether the folder holds sitemaps that `fetch` saved, and no pages to compare them with."""
    return bool(Manifest.of(folder).ways) and not any(folder.rglob("*.htm*"))


def _check_url(url: str, live: bool, settings: Settings, progress: Progress | None) -> Checked:
    from sitemap_ssg.jobs.check import pages
    from sitemap_ssg.jobs.discovery import named_in_robots, read_discovered

    with Walk(url, settings, Log(), follow=True, strict=True) as walk:
        files = FileCheck(walk)
        found = [walk.start]
        if walk.start.endswith("/"):
            found, failed = read_discovered(walk, files.read)
            files.report_failed(failed)
        else:
            files.read_or_report(walk.start)
        # A sitemap that robots.txt names may list the whole host.
        if files.listed and found[0] in named_in_robots(walk):
            folder = urls.origin(files.first_name) + "/"
        else:
            folder = urls.folder_of(files.first_name)
        findings = [*files.finish(settings.base_url or folder), *judge_dates(files)]
        if live and files.listed:
            site, faults = pages.read_live(walk.client, folder, files, settings, progress)
            verdicts = pages.Verdicts(files, site, pages.inputs_for(settings).settings)
            return Checked([*findings, *verdicts.findings(faults)], verdicts.described)
    return without_pages(findings, files)
