"""Check a built folder's sitemaps against its pages, its web host and its history."""

import os
from collections.abc import Iterator
from datetime import date
from pathlib import Path

from msgspec import structs

from sitemap_ssg import evidence, generators
from sitemap_ssg.base import urls
from sitemap_ssg.base.log import Log, Progress
from sitemap_ssg.disk.files import read_robots, work_tree
from sitemap_ssg.evidence.existing.find import named_in_robots, paths_in_robots
from sitemap_ssg.inputs import read_state
from sitemap_ssg.jobs.check import pages
from sitemap_ssg.jobs.check.children import read_extra_sitemaps
from sitemap_ssg.jobs.check.files import FileCheck
from sitemap_ssg.jobs.check.lastmod import DateEvidence, ExpectedDate, judge_dates
from sitemap_ssg.jobs.check.result import Checked
from sitemap_ssg.jobs.scan import read_folder
from sitemap_ssg.model.page import Mention, Page
from sitemap_ssg.model.page_index import PageIndex
from sitemap_ssg.model.site import Site
from sitemap_ssg.policy.dating.written import WrittenDates
from sitemap_ssg.publish.destination import output_inside
from sitemap_ssg.settings import Settings
from sitemap_ssg.sitemaps.names import Names, mark_of, usual_file, whole_set
from sitemap_ssg.sitemaps.walk import FailedSitemap, Walk, file_meant
from sitemap_ssg.web.robots_txt import Robots


def check_folder(folder: Path, settings: Settings, progress: Progress | None) -> Checked:
    """Every finding in the folder's own sitemap, and in those that its robots.txt names."""
    own = _own_sitemap(folder, settings)
    inputs = pages.inputs_for(_with_project(settings, folder, own), progress, folder)
    site = read_folder(folder, inputs)
    in_robots = (folder / name for name in named_in_robots(site))
    starts = [str(path) for path in (own, *in_robots) if path] or [str(folder)]
    with Walk(starts[0], settings, Log(), follow=True, strict=True, own_only=True) as walk:
        files = FileCheck(walk)
        for start in (walk.start, *starts[1:]):
            files.read_or_report(start)
        extra = read_extra_sitemaps(walk, site, folder)
    # The run that wrote our index may have had other `extra_sitemaps`, which the index shows.
    named = (*settings.extra_sitemaps, *(child.url for child in walk.passed_over))
    inputs.settings = structs.replace(inputs.settings, extra_sitemaps=named)
    evidence.gather(site, inputs)
    files.report_failed([*_absent_sitemaps(site, folder), *extra.failed])
    findings = files.finish(site.base_url)
    for page in site.pages:
        _drop_sitemap_dates(page, site)
    _add_routes(site, files)
    verdicts = pages.Verdicts(files, site, inputs.settings, extra)
    date_evidence = DateEvidence(
        dict(_expected_dates(verdicts)),
        WrittenDates(site, site.pages, Log()).authors_dates,
        _dates_in_state(site, folder, settings),
    )
    findings = [*findings, *verdicts.findings({}), *judge_dates(files, date_evidence)]
    if not settings.lastmod or settings.state or files.has_state:
        # The owner wants no dates, or keeps the state file that this finding would ask for.
        findings = [finding for finding in findings if finding.code != "no-history"]
    return Checked(findings, verdicts.described)


def _own_sitemap(folder: Path, settings: Settings) -> Path | None:
    """The `output`, or a sitemap with a usual name. None if only robots.txt names a sitemap."""
    if output := output_inside(folder, settings):
        return whole_set(Names(folder / output.resolve().relative_to(folder.resolve()), "xml"))
    if usual_file(folder) is None and Robots(read_robots(folder / "robots.txt")).sitemaps:
        return None
    return Path(file_meant(str(folder)))


def _with_project(settings: Settings, folder: Path, sitemap: Path | None) -> Settings:
    """Set `sources` for a plugin's sitemap outside git, to see the front matter that it saw."""
    mark = mark_of(sitemap) if sitemap else None
    if mark and mark.plugin and settings.sources is None and not work_tree(folder.resolve()):
        project = generators.configured_in(folder.resolve().parent)
        return structs.replace(settings, sources=str(project.root)) if project else settings
    return settings


def _absent_sitemaps(site: Site, folder: Path) -> Iterator[FailedSitemap]:
    for path in paths_in_robots(site):
        is_answered = site.serves_without_file(path) or site.hosting.redirect(
            site.on_host(path), has_file=False
        )
        if urls.decoded(path) not in site.files and not is_answered:
            reason = f"no such file in {folder}"
            yield FailedSitemap(site.base_url + path, reason, str(folder / "robots.txt"))


def _drop_sitemap_dates(page: Page, site: Site) -> None:
    """Drop the dates that came from the checked sitemap, so that it cannot confirm itself.

    Dates that `dir` kept from another tool's sitemap stay, since `dir` has judged them.
    """
    mentions = (
        Mention(structs.replace(said.entry, lastmod=None), said.file)
        if said.written or site.decided_by
        else said
        for said in page.sitemaps.mentions
    )
    page.sitemaps = structs.replace(page.sitemaps, mentions=tuple(mentions))


def _add_routes(site: Site, files: FileCheck) -> None:
    """Let the rules judge each listed URL that has no file, whoever wrote the sitemap."""
    index = PageIndex(site)
    for url, listed in files.listed.items():
        path = index.inside(url.partition("?")[0])
        if path is None or index.served(url) is not None:
            continue
        if not (site.folder and os.path.isfile(site.folder / urls.decoded(path))):
            site.pages.append(Page(url, Path(listed.file).name, has_no_file=True))


def _expected_dates(verdicts: pages.Verdicts) -> Iterator[tuple[str, ExpectedDate]]:
    outcome = verdicts.outcome
    for url in verdicts.files.listed:
        page = verdicts.page_at(url)
        own_url = verdicts.own_url(page) if page else url
        if (entry := outcome.entries.get(own_url or url)) and entry.lastmod:
            page = page or Page(url, "")
            provenance, has_links = outcome.provenance[entry.url], bool(page.content.main_links)
            yield url, ExpectedDate(entry.lastmod, provenance, page.history, has_links)


def _dates_in_state(site: Site, folder: Path, settings: Settings) -> frozenset[date] | None:
    """The dates in this build's state file. The copy on the live site is a deploy behind."""
    if not settings.state:
        return None
    path = Path(settings.state)
    if urls.is_web(settings.state):
        from sitemap_ssg.evidence.published_state import place_in

        path = folder / place_in(site, settings.state)
    state = read_state(path)
    dates = (record.lastmod for record in state.records.values())
    return None if state.is_new else frozenset(filter(None, dates))
