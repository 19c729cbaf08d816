"""A state file that lives on the published site, so that a build needs no cache."""

from io import BytesIO
from pathlib import Path

from sitemap_ssg import limits
from sitemap_ssg.base import urls
from sitemap_ssg.errors import SettingsError, SitemapError
from sitemap_ssg.inputs import Inputs
from sitemap_ssg.model.site import Site
from sitemap_ssg.model.state import State
from sitemap_ssg.settings import Settings
from sitemap_ssg.sitemaps.mark import MARK_BYTES, find_mark, page_token
from sitemap_ssg.sitemaps.names import USUAL_NAMES, inflated_start, names_for
from sitemap_ssg.web.http import Client


def place_in(site: Site, address: str) -> Path:
    """The path below the site's root of the state file that is published at `address`."""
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


def fetch(address: str, site: Site, inputs: Inputs) -> State:
    """The state as the last deploy left it."""
    url = urls.web_address(address)
    try:
        with Client(inputs.settings, address) as client:
            response = client.get(url, limits.DATA_FILE_BYTES)
            if response.status == 404:
                _check_never_published(url, site, inputs.settings, client)
                inputs.log.note(f"{url} is not there yet, so this run starts it")
                return State()
        text = response.read().decode("utf-8-sig", errors="replace")
        if response.problem:
            raise SitemapError(f"cannot read the state file {url}: {response.problem}")
        if text.lstrip().startswith("<"):  # Some hosts answer any address with the home page.
            raise SitemapError(f"{url} answers with a page, and not with a state file")
        return State.from_text(text, url)
    except SitemapError as error:
        if not inputs.settings.force:
            raise SitemapError(f"{error}; --force starts a new one, without its dates") from error
        inputs.log.warn(f"{error}; started a new one", always=True)
        return State()


def _check_never_published(url: str, site: Site, settings: Settings, client: Client) -> None:
    """Raise unless the 404 of the state file at `url` means a first run.

    One 404 in the middle of a deploy would otherwise cost every date for good.
    """
    token = page_token(place_in(site, url).as_posix())
    for sitemap in _live_sitemaps(site, settings):
        response = client.get(sitemap, MARK_BYTES)
        mark = find_mark(inflated_start(BytesIO(response.read())))
        if mark and mark.published == token:
            raise SitemapError(
                f"the state file {url} answers 404, though {sitemap} says that it was published; "
                "try again, or see that the deploy uploads it"
            )
        if response.is_outage:
            raise SitemapError(
                f"the state file {url} answers 404, and {sitemap} cannot say whether this is a "
                f"first run: {response.problem}"
            )


def _live_sitemaps(site: Site, settings: Settings) -> list[str]:
    """Where the last deploy may have put our sitemap: where this run will, or at the usual name."""
    names = names_for(settings, site.folder)
    folder = names.subfolder(site.folder)
    # A text sitemap has no mark. If it is split, its index has one.
    own = names.path(names.index if names.format == "txt" else names.main).name
    return [
        site.base_url + urls.quote_path(path)
        for path in dict.fromkeys([folder + own, USUAL_NAMES[0]])
    ]
