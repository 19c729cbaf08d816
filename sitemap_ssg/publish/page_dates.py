"""The steps that make each page of a built site show the date which the sitemap gives it."""

import gzip
import os
from collections.abc import Iterator
from datetime import date
from pathlib import Path

from sitemap_ssg.base import date_names, dates
from sitemap_ssg.base.log import count
from sitemap_ssg.errors import file_errors
from sitemap_ssg.extract import markers
from sitemap_ssg.model.page import Page
from sitemap_ssg.publish.run import Run
from sitemap_ssg.publish.transaction import Write

_OTHER_COMPRESSIONS = (".br", ".zst")
_SECOND_NS = 10**9


def dates_by_path(run: Run) -> dict[str, date]:
    """The sitemap's date for each file of the built site that has one."""
    dated = ((run.page(entry).path, entry.lastmod) for entry in run.outcome.entries.values())
    return {path: lastmod for path, lastmod in dated if path and lastmod}


def steps(run: Run, folder: Path, style: str) -> Iterator[Write]:
    """Write each page whose markers do not hold its date, or hold one that it does not have."""
    lastmods, languages = dates_by_path(run), run.languages()
    by_path = {run.page(run.outcome.entries[url]).path: tag for url, tag in languages.items()}
    pages = _pages_by_file(run, folder, lastmods)
    if not (pages or run.site.plugin):
        run.log.note("page_dates found no <time data-lastmod></time> in any page")
    changed = 0
    for file, page in pages.items():
        with file_errors("read", file):
            status, old = file.stat(), file.read_bytes()
        found = page.content.markers and markers.find_again(old, page.content.markers)
        if found is None:
            continue
        if found.has_malformed:
            problem = "left a <time data-lastmod> as it is, since it holds tags or has no </time>"
            run.log.warn(problem, page.path, always=True)
        if lastmod := lastmods.get(page.path):
            words = date_names.spelled(lastmod, style, by_path.get(page.path, ""))
            new = markers.dated(old, found, dates.to_text(lastmod), words)
        else:
            new = markers.undated(old, found)
        _warn_of_stale_copies(run, page, file, status.st_ctime_ns if new == old else None)
        if new == old:
            continue
        changed += 1
        # What a generator has just built is not worth the wait for the disk.
        is_synced = not run.site.plugin
        if f"{page.path}.gz" in run.site.files:
            yield Write(Path(f"{file}.gz"), gzip.compress(new, mtime=0), is_synced=is_synced)
        # A date in a page is known for a build's clock by the time of its file, so that time must
        # stay. It gains a second, by which tools such as rsync see that the file has changed.
        yield Write(file, new, is_synced=is_synced, modified_ns=status.st_mtime_ns + _SECOND_NS)
    if changed:
        run.log.note(f"updated the date in {count(changed, 'page')}")


def _pages_by_file(run: Run, folder: Path, lastmods: dict[str, date]) -> dict[Path, Page]:
    """The pages that have markers and are ours to change, by the file that each really is."""
    root, found = folder.resolve(), dict[Path, Page]()
    marked = (page for page in run.site.pages if page.content.markers)
    # Of the pages that symlinks make of one file, a dated one comes last and so decides.
    for page in sorted(marked, key=lambda page: page.path in lastmods):
        if page.generator.old_version or page.content.not_a_page:
            continue  # An old version has its own sitemap, and a template is no page yet.
        file = Path(os.path.realpath(root / page.path))
        if file.is_relative_to(root):
            found[file] = page
        else:
            problem = "wrote no date into a page, since a symlink leads out of the site to it"
            run.log.warn(problem, page.path, always=True)
    return found


def _warn_of_stale_copies(run: Run, page: Page, file: Path, unchanged_since: int | None) -> None:
    """A server may send such a copy in place of the page, and we cannot write its format."""
    for suffix in _OTHER_COMPRESSIONS:
        copy = f"{file}{suffix}"
        if page.path + suffix not in run.site.files or not os.path.exists(copy):
            continue
        if unchanged_since is None or os.stat(copy).st_ctime_ns < unchanged_since:
            problem = "a compressed copy lacks its page's date; compress the site after this run"
            run.log.warn(problem, page.path + suffix, always=True)
