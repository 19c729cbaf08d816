"""Sitemaps that another tool wrote. They may list pages that this run has not seen."""

import os
from collections.abc import Collection
from itertools import filterfalse
from pathlib import Path

from sitemap_ssg.base import urls
from sitemap_ssg.base.log import some
from sitemap_ssg.errors import SitemapError
from sitemap_ssg.model.page_index import PageIndex
from sitemap_ssg.publish.run import Run
from sitemap_ssg.sitemaps.existing import Existing, Part
from sitemap_ssg.sitemaps.names import Names


def unseen_children(
    index: Existing, run: Run, folder_url: str | None, *, allows_missing: bool = False
) -> list[str]:
    """The sitemaps that `index` names and that have pages which this run did not see.

    With `allows_missing`, a URL with no file counts as seen if its sitemap also lists a seen page.
    """
    from sitemap_ssg.sitemaps.walk import LOCAL_ROOT

    if index.damage:
        return ["sitemaps that cannot be told, as it is damaged"]
    pages = PageIndex(run.site)

    def was_seen(url: str) -> bool:
        position = pages.position(url)
        has_file = position is not None and not run.site.pages[position].has_no_file
        return has_file or url in run.outcome.entries

    def is_known(part: Part) -> bool:
        listed = {run.in_full(entry.url) for entry in part.entries}
        unseen = set(filterfalse(was_seen, listed))
        if allows_missing and unseen != listed:
            unseen = {url for url in unseen if pages.position(url) is None}
        # A child on another site may only share its name with the local file that was read.
        is_here = (
            not folder_url
            or part.url.startswith(LOCAL_ROOT)
            or urls.below(folder_url, part.url) is not None
        )
        return not listed or (is_here and not unseen)

    unseen = [
        *index.unread_at(folder_url or ""),
        *(part.url for part in index.parts if not is_known(part)),
    ]
    return [url.replace(LOCAL_ROOT, folder_url or "", 1) for url in unseen]


def check_replaceable(
    existing: Existing, run: Run, folder_url: str | None, extra_sitemaps: list[str]
) -> None:
    """Raise if replacing another tool's index would hide pages from search engines."""
    if existing.mark or not existing.is_index:
        return
    # URLs with no file are reported as missing, and the guard against loss counts them.
    unseen = unseen_children(existing, run, folder_url, allows_missing=True)
    if lost := [url for url in unseen if urls.normalise(url) not in extra_sitemaps]:
        raise SitemapError(
            f"{existing.path} is someone else's index, and this run did not see the pages of "
            f"{some(lost)}; to keep them, add them to extra_sitemaps in the config, "
            "or pass --force to drop them"
        )


def indexes_to_adopt(run: Run, names: Names, folder_url: str | None) -> list[Existing]:
    """The indexes beside our sitemap.xml that are to be rewritten so that they name our files.

    Search engines already know the address of a file such as sitemap-index.xml. An index is left
    as it is if it names sitemap.xml, or if it leads to a page that this run has not seen.
    """
    site = run.site
    if not (
        site.folder
        and names.main == "sitemap.xml"
        and names.folder.resolve() == site.folder.resolve()
    ):
        return []
    adopted = []
    for path in site.sitemaps:
        if path.parent != site.folder or path.name.removesuffix(".gz") == names.main:
            continue
        existing = run.existing.at(path)
        if (existing.mark and not existing.mark.adopted) or not existing.is_index:
            continue
        if existing.mark:
            adopted.append(existing)
        elif any(
            urls.decoded(urls.below(site.base_url, url) or url) in (names.main, "/" + names.main)
            for url in existing.parts[0].children
        ):
            run.log.note(f"left {path.name} as it is, since it names {names.main}")
        elif unseen := unseen_children(existing, run, folder_url):
            run.log.note(
                f"left {path.name} as it is, since this run did not see every page of", some(unseen)
            )
        else:
            run.log.note(
                f"{path.name} now names our sitemap, since search engines know its address"
            )
            adopted.append(existing)
    return adopted


def warn_of_other_sitemaps(run: Run, written: Collection[Path]) -> None:
    """Warn if robots.txt names a sitemap that is not replaced, and that lists skipped pages."""
    replaced = {Path(os.path.realpath(path)) for path in written}
    staying = [path for path in run.site.sitemaps_in_robots if path.resolve() not in replaced]
    if not staying:
        return
    pages = PageIndex(run.site)
    left_out = {skipped.source for skipped in run.outcome.skipped}
    for path in staying:
        parts = (
            part
            for part in run.existing.at(path).parts
            if part.path.resolve() not in replaced and not part.mark
        )
        for url in (run.in_full(entry.url) for part in parts for entry in part.entries):
            position = pages.position(url)
            if (
                position is not None
                and url not in run.outcome.entries
                and run.site.pages[position].label in left_out
            ):
                run.log.warn(
                    f"robots.txt also names {path.name}, which lists pages that we skipped", url
                )
