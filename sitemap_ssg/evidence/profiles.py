"""What follows for a page from the generator and the theme that made it."""

import re

from msgspec import structs

from sitemap_ssg.base import urls
from sitemap_ssg.disk.files import ancestors
from sitemap_ssg.generators import PROFILES, with_scripts_read
from sitemap_ssg.generators.profile import Profile
from sitemap_ssg.inputs import Inputs
from sitemap_ssg.model.page import Page
from sitemap_ssg.model.reasons import Reason
from sitemap_ssg.model.site import Site
from sitemap_ssg.sitemaps.names import USUAL_NAMES, names_for


def add(site: Site, inputs: Inputs) -> None:
    """Apply the profile of each generator or theme that has left its traces in the site."""
    own = {urls.origin(url) for url in (site.base_url, *site.aliases)}
    for page in site.pages:
        page.content = with_scripts_read(page.content)
        canonical = page.content.canonical
        if urls.is_bare_name(canonical) and urls.origin(canonical) not in own:
            _move_to_real_host(page, urls.origin(site.base_url))
    # Even a large site has few different generator tags and script ids, so test one page for each.
    samples = {
        (page.content.generator, page.content.script_ids): page.content for page in site.pages
    }
    paths = _possible_signs(site)
    for profile in PROFILES:
        if site.folder and profile.has_server and profile.has_server(site.folder.resolve()):
            site.server = site.server or profile.name
        roots = profile.roots(paths)
        is_named = any(map(profile.made_page, samples.values()))
        if is_named and not (roots or profile.is_often_nested):
            roots = {""}
        if (roots or is_named) and (profile.reads_sitemap or profile.drafts or profile.machinery):
            for page in site.pages:
                _apply(profile, page, roots, site)
    if not site.plugin and any(page.generator.theme_reads_sitemap for page in site.pages):
        _leave_inner_themes(site, names_for(inputs.settings, site.folder).subfolder(site.folder))


def _possible_signs(site: Site) -> set[str]:
    """The paths of the site's files and folders that end like a sign of any profile."""
    files = (
        {urls.decoded(site.path_of(page)) for page in site.pages} if site.is_crawl else site.files
    )
    folders = {path.rpartition("/")[0] + "/" for path in files}
    paths = {*files, *(above for folder in folders for above in ancestors(folder))}
    signs = tuple(
        sign for profile in PROFILES for sign in (*profile.signs, profile.sure_sign) if sign
    )
    return {path for path in paths if path.endswith(signs)}


def _move_to_real_host(page: Page, host: str) -> None:
    """Put the site's `host` in place of the placeholder that the generator wrote into the page."""
    content, placeholder = page.content, urls.origin(page.content.canonical)

    def real(url: str) -> str:
        return host + url.removeprefix(placeholder) if urls.origin(url) == placeholder else url

    page.content = structs.replace(
        content,
        canonical=real(content.canonical),
        alternates=tuple((code, real(href)) for code, href in content.alternates),
        images=tuple(map(real, content.images)),
    )
    page.generator = structs.replace(page.generator, placeholder_canonical=content.canonical)


def _leave_inner_themes(site: Site, output_folder: str) -> None:
    """Clear `theme_reads_sitemap` for the pages whose theme reads a sitemap other than ours.

    Such a page belongs to a separate site in a subfolder, which may have its own sitemap.
    """
    themed = {
        page: _path_of(page, site) for page in site.pages if page.generator.theme_reads_sitemap
    }
    is_at_root = any("/" not in path for path in themed.values())
    for page, path in themed.items():
        deepest_first = reversed(ancestors(path)[1:])
        with_sitemap = (folder for folder in deepest_first if folder + USUAL_NAMES[0] in site.files)
        nearest = next(with_sitemap, None)
        reads_our_sitemap = nearest == output_folder if nearest else is_at_root
        if not reads_our_sitemap:
            page.generator = structs.replace(page.generator, theme_reads_sitemap=False)


def _path_of(page: Page, site: Site) -> str:
    """The page's file below the site's root, or the one that a crawled page probably has."""
    return page.path or re.sub("/$", "/index.html", urls.decoded(site.path_of(page)))


def _apply(profile: Profile, page: Page, roots: set[str], site: Site) -> None:
    """Mark what the profile says of the page. `roots` are the folders that its generator made."""
    if profile.reads_sitemap and profile.made_page(page.content):
        page.generator = structs.replace(page.generator, theme_reads_sitemap=True)
    path = _path_of(page, site)
    above = roots.intersection(ancestors(path))
    if not above and profile.is_often_nested and profile.made_page(page.content):
        above = set(ancestors(path))
    for inner in (path.removeprefix(root) for root in above):
        # A plugin says itself which pages are drafts.
        if profile.drafts and site.is_unknown_build and re.match(profile.drafts, inner):
            page.objection = Reason.DRAFT, f"in {profile.name}'s drafts/"
        # An author may write a page with such a path, as with search/index.rst.
        is_authored = page.source.path and site.plugin == profile.name
        if profile.machinery and not is_authored and re.match(profile.machinery, inner):
            page.generator = structs.replace(page.generator, machinery_of=profile.name)
