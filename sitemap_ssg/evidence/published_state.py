"""A state file that lives on the published site, so that a build needs no cache."""

from pathlib import Path

from sitemap_ssg import limits
from sitemap_ssg.base import urls
from sitemap_ssg.errors import SettingsError, SitemapError
from sitemap_ssg.evidence.inputs import Inputs
from sitemap_ssg.model.site import Site
from sitemap_ssg.model.state import State
from sitemap_ssg.web.http import Client


def place_in(site: Site, address: str) -> Path:
    """The file's path below the site's root."""
    url = urls.web_address(address)
    parts = urls.decoded(urls.below(site.base_url, url) or "").replace("\\", "/").split("/")
    if "?" in url or {"", ".."}.intersection(parts):
        raise SettingsError(
            f"state: {url} must name a file below the base URL, such as "
            f"{site.base_url}sitemap-state.txt"
        )
    if any(page.path == "/".join(parts) for page in site.pages):
        raise SettingsError(f"state: {url} is a page of the site; name another file")
    return Path(*parts)


def fetch(address: str, inputs: Inputs) -> State:
    """The state as the last deploy left it."""
    url = urls.web_address(address)
    with Client(inputs.settings, address) as client:
        response = client.get(url, limits.DATA_FILE_BYTES)
    text = response.read().decode("utf-8-sig", errors="replace")
    if response.status == 404:
        inputs.log.note(f"{url} is not there yet, so this run starts it")
        return State()
    try:
        if response.problem:
            raise SitemapError(f"cannot read the state file {url}: {response.problem}")
        if text.lstrip().startswith("<"):  # Some hosts answer any address with the home page.
            raise SitemapError(f"{url} answers with a page, and not with a state file")
        return State.from_text(text, url)
    except SitemapError as error:
        if not inputs.settings.force:
            raise SitemapError(f"{error}; --force starts a new one, without its dates") from error
        inputs.log.warn(f"{error}; started a new one", is_ours=True)
        return State()
