"""The files that each page's text comes from."""

from sitemap_ssg.disk.files import work_tree
from sitemap_ssg.inputs import Inputs
from sitemap_ssg.model.site import Site


def add(site: Site, inputs: Inputs) -> None:
    """Give each page its `history.origins`, and in a built folder its source's front matter."""
    settings = inputs.settings
    start = site.project or site.folder
    if start is None or not (site.is_unknown_build or settings.lastmod):
        return
    if site.is_unknown_build and not (settings.sources or work_tree(start.resolve())):
        return
    from sitemap_ssg.evidence.sources import in_folder, known, space

    found = space.space_for(start, site.folder, inputs)
    searched = None if settings.sources is False else found
    if site.is_sources:
        known.follow_includes(site, searched)
    elif site.plugin:
        known.trace_built(site, searched, settings.explain_dates)
    else:
        in_folder.trace_folder(site, start, found, inputs)
