"""What follows for a page from the generator and the theme that made it."""

import re

from msgspec import structs

from sitemap_ssg.evidence.inputs import Inputs
from sitemap_ssg.generators import PROFILES
from sitemap_ssg.generators.profile import Profile
from sitemap_ssg.model.entry import Reason
from sitemap_ssg.model.page import Page
from sitemap_ssg.model.site import Site


def add(site: Site, inputs: Inputs) -> None:
    """Apply the profile of each generator or theme that has left its traces in the site."""
    # A large site has only a few kinds of page.
    samples = {
        (page.content.generator, page.content.script_ids): page.content for page in site.pages
    }
    for profile in PROFILES:
        made_folder = profile.made_files and profile.made_files(site.files)
        if made_folder or any(map(profile.made_page, samples.values())):
            site.pages = [_with_profile(page, profile, site) for page in site.pages]


def _with_profile(page: Page, profile: Profile, site: Site) -> Page:
    if profile.reads_sitemap and profile.made_page(page.content):
        page = structs.replace(page, theme_reads_sitemap=True)
    # A plugin says itself which pages are drafts.
    if profile.drafts and site.is_unknown_build and re.match(profile.drafts, page.path):
        page = structs.replace(page, objection=(Reason.DRAFT, f"in {profile.name}'s drafts/"))
    return page
