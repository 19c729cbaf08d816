"""Records why pages have no date when git is not installed."""

from sitemap_ssg.inputs import Inputs
from sitemap_ssg.model.history import NO_GIT, History
from sitemap_ssg.model.site import Site


def add(site: Site, inputs: Inputs) -> None:
    """Name the missing git as the obstacle of each page for which no file was found.

    Without git there is no list of tracked files, so the sources could not even be looked for.
    """
    if inputs.lacks_git:
        history = History(obstacle=NO_GIT)
        for page in site.pages:
            if not page.history.origins:
                page.history = history
