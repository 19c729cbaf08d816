"""What is known of a site's pages beyond their own bytes.

Each kind of evidence is a module with one function, `add(site, inputs)`, which gives the site or
its pages more facts and decides nothing. To add a kind, write that function and list it here.
"""

from sitemap_ssg.evidence import (
    existing,
    git,
    hosting,
    llms_txt,
    missing_git,
    profiles,
    sources,
    state,
    versions,
)
from sitemap_ssg.inputs import Inputs
from sitemap_ssg.model.site import Site

# These run in order. `git` dates the files that `sources` has found, so it must come later.
EVIDENCE = (
    profiles.add,
    versions.add,
    hosting.add,
    existing.add,
    sources.add,
    git.add,
    missing_git.add,
    state.add,
    llms_txt.add,
)


def gather(site: Site, inputs: Inputs) -> None:
    """Add every kind of evidence to `site`."""
    for add in EVIDENCE:
        add(site, inputs)
