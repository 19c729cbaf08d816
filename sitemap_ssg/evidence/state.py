"""What the state file remembers of each page."""

from sitemap_ssg.errors import SitemapError
from sitemap_ssg.evidence.inputs import Inputs
from sitemap_ssg.model.site import Site


def add(site: Site, inputs: Inputs) -> None:
    """Give the site its state file."""
    site.state = state = inputs.state
    # The two kinds have different fingerprints, so every page would seem changed.
    if state and not state.is_new and state.of_sources != site.is_sources:
        kind = "a source tree" if state.of_sources else "built pages"
        raise SitemapError(f"{inputs.settings.state} is the state of {kind}; name another file")
