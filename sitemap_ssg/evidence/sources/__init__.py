"""The files that each page's text comes from."""

import os

from msgspec import structs

from sitemap_ssg.disk.files import work_tree
from sitemap_ssg.evidence.inputs import Inputs
from sitemap_ssg.model.history import History, Origin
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
        # What a README shares with a page that is written by hand is a copy, and no source.
        has_source = not page.file_is_output and not os.path.basename(page.file).upper().startswith(
            "README"
        )
        file = page.real_file or os.path.join(folder, page.path)
        if not has_source and file in tracked:
            history = History(((Origin(file),),))
            site.pages[key] = structs.replace(
                page, history=history, file=file, file_is_output=True, metadata=None
            )
