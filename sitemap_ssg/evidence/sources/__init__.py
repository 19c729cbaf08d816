"""The files that each page's text comes from."""

import os

from msgspec import structs

from sitemap_ssg.disk.files import work_tree
from sitemap_ssg.evidence.inputs import Inputs
from sitemap_ssg.model.history import History, Origin
from sitemap_ssg.model.page import Page
from sitemap_ssg.model.site import Site


def add(site: Site, inputs: Inputs) -> None:
    """Give each page its `history.origins`, and in a built folder its source's front matter."""
    settings = inputs.settings
    start = site.project or site.folder
    if start is None or not (site.is_unknown_build or settings.lastmod):
        return
    if site.is_unknown_build and not (settings.sources or work_tree(start.resolve())):
        return
    from sitemap_ssg.evidence.sources import built, known, space

    found = space.space_for(start, site.folder, inputs)
    searched = None if settings.sources is False else found
    if site.is_sources:
        known.follow_includes(site, searched)
    elif site.plugin:
        known.trace_built(site, searched)
    else:
        if searched:
            built.find_sources(site, start, searched, inputs)
        _date_by_themselves(site, found.tracked_output if found else set())


def _date_by_themselves(site: Site, tracked: set[str]) -> None:
    """A built file that git tracks, and that has no source of its own, has a history of its own."""
    folder = os.path.realpath(site.folder or "")
    for key, page in enumerate(site.pages) if tracked else ():
        file = page.real_file or os.path.join(folder, page.path)
        if file in tracked and (page.file_is_output or _has_only_a_copy(page)):
            history = History(((Origin(file),),))
            site.pages[key] = structs.replace(
                page,
                history=history,
                file=file,
                file_is_output=True,
                metadata=None if _is_readme(page.file) else page.metadata,
            )


def _has_only_a_copy(page: Page) -> bool:
    """A page that is written by hand may share its text with a README, or with an old draft."""
    from sitemap_ssg.evidence.sources.propose import is_namesake

    has_moved_on = page.history.rest and not page.content.generator
    return _is_readme(page.file) or bool(has_moved_on and not is_namesake(page.file, page))


def _is_readme(file: str) -> bool:
    return os.path.basename(file).upper().startswith("README")
