"""What the site's web host will do with each page: redirect it, rewrite to it, add headers."""

from pathlib import Path

from sitemap_ssg.base import urls
from sitemap_ssg.disk.files import work_tree
from sitemap_ssg.evidence.hosting.detect import read_hosting
from sitemap_ssg.inputs import Inputs
from sitemap_ssg.model.page import Page
from sitemap_ssg.model.site import Site


def add(site: Site, inputs: Inputs) -> None:
    """Give a built site its host's rules, and each page the address that is rewritten to it."""
    if site.base_from == "CI_PAGES_URL":
        inputs.log.note("CI_PAGES_URL is not the site's address if it has a domain of its own")
    if site.folder is None:
        return
    projects = _projects(site.folder.resolve())
    site.hosting = read_hosting(
        site.folder, projects, site.base_url, inputs.settings.hosting, inputs.log
    )
    if site.hosting.candidates:
        for page in site.pages:
            page.url = _rewritten_address(page, site) or page.url


def _projects(built: Path) -> list[Path]:
    """The folders that may hold the host's config, nearest first, up to the project's top."""
    here = Path.cwd()
    top = work_tree(built) or (here if built.is_relative_to(here) else built.parent)
    return [folder for folder in (built, *built.parents) if folder.is_relative_to(top)]


def _rewritten_address(page: Page, site: Site) -> str | None:
    """The address in the page's canonical link, if the host rewrites that to the page's file."""
    url = urls.resolve(page.url, page.content.canonical) if page.content.canonical else None
    if not url or url == page.url or not (path := urls.below(site.base_url, url)):
        return None
    target = site.hosting.rewrite(site.on_host(path), takes_catch_all=True)
    if not target:
        return None
    inner = urls.below(site.base_url, urls.resolve(site.base_url, target) or "")
    if inner is None:
        return None
    is_this_file = urls.without_index(page.path) in urls.spellings(urls.decoded(inner))
    return site.base_url + path if is_this_file else None
