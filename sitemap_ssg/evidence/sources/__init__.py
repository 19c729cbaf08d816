"""The files that each page's text comes from, which `evidence/git` then dates.

1. List the files to look in: those that git tracks, or those in the folder that the user named
   (`space.py`).
2. Propose a source for each page. A plugin names the file (`known.py`). In a built folder
   (`in_folder.py`), the generator's URL rules or the page's path suggest it (`generator_rules.py`,
   `propose.py`).
3. Confirm the proposal by the page's text (`own_source.py`), or else search all files for that
   text (`search.py`).
4. Find which pages are listings, and their members (`listings.py`).
5. Set aside the text that many pages share, which is the theme's (`search.py`).
6. Find the parts that explain the rest of each page's text (`parts.py`, `names.py`).

`trace.py` runs steps 3 to 6. A source tree has no built text, so there the only other files are
the includes that a source names (`known.py`).
"""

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

    all_files = space.space_for(start, site.folder, inputs)
    searched = None if settings.sources is False else all_files
    if site.is_sources:
        known.follow_includes(site, searched)
    elif site.plugin:
        known.trace_built(site, searched, settings.explain_dates)
    else:
        in_folder.trace_folder(site, start, all_files, inputs)
