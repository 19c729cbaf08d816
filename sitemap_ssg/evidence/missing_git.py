"""That git is not installed, for the pages whose sources could not even be looked for."""

from sitemap_ssg.inputs import Inputs
from sitemap_ssg.model.history import NO_GIT, History
from sitemap_ssg.model.site import Site


def add(site: Site, inputs: Inputs) -> None:
    """Give each page that has no history that obstacle."""
    if NO_GIT in inputs.git_failure:
        history = History(obstacle=inputs.git_failure)
        for page in site.pages:
            if not page.history.origins:
                page.history = history
