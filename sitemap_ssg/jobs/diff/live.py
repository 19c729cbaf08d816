"""The text of a few pages of the live site, asked for as politely as a crawl asks."""

from collections.abc import Iterator, Sequence

from sitemap_ssg import limits
from sitemap_ssg.base import urls
from sitemap_ssg.base.log import Log, Progress, some
from sitemap_ssg.errors import SitemapError
from sitemap_ssg.extract import page_text
from sitemap_ssg.finders.crawl.fetcher import Fetcher
from sitemap_ssg.generators import THEME_PARTS
from sitemap_ssg.model.move import PageText
from sitemap_ssg.policy.moves import paths
from sitemap_ssg.settings import Settings
from sitemap_ssg.web.http import Client
from sitemap_ssg.web.response import Response
from sitemap_ssg.web.robots_txt import Robots

_REQUESTS_PER_BATCH = 64
_FAILURES_OF_AN_OUTAGE = 3  # As in a crawl. Fewer failures may just be broken pages.


def fetch_texts(
    location: str,
    base: str,
    wanted: Sequence[str],
    settings: Settings,
    log: Log,
    progress: Progress | None,
) -> dict[str, PageText]:
    """The texts of the `wanted` pages that the site at `location` serves, by path below `base`.

    Raises in an outage, since a page whose text is unknown could be paired with the wrong page.
    """
    texts, failures = {}, []
    with Client(settings, location) as client, Fetcher(client, settings, log) as fetcher:
        folder = _served_at(urls.web_address(location), base)
        fetcher.obey_crawl_delay(folder)
        robots, allowed = Robots(fetcher.robots_txt(folder)), []
        for path in wanted:
            if robots.allows(folder + path, settings.user_agent):
                allowed.append(path)
            else:
                log.note("did not ask for a lost page that robots.txt disallows", folder + path)
        for done, (path, response) in enumerate(_answers(fetcher, folder, allowed), 1):
            data = response.read()
            if data and not response.problem:
                texts[path] = page_text.of_html(data, THEME_PARTS, response.charset)
            elif response.is_outage:
                failures.append(f"{response.url} ({response.problem})")
                log.warn("could not read a lost page", failures[-1])
            elif response.problem:
                log.note("the live site lacks a lost page", f"{response.url} ({response.problem})")
            if len(failures) == _FAILURES_OF_AN_OUTAGE:
                raise SitemapError(f"cannot read the lost pages: {some(failures)}")
            if progress:
                progress(done, len(allowed))
    return texts


def _served_at(start: str, base: str) -> str:
    """The folder URL to request pages from. It is not `base` if `start` is a preview's address."""
    if _address(urls.origin(start)) == _address(urls.origin(base)):
        return base
    path = start.partition("?")[0]
    is_sitemap = path.endswith((".xml", ".gz", ".txt"))
    return urls.folder_of(path) if is_sitemap else path.rstrip("/") + "/"


def _answers(fetcher: Fetcher, folder: str, wanted: list[str]) -> Iterator[tuple[str, Response]]:
    for start in range(0, len(wanted), _REQUESTS_PER_BATCH):
        batch = wanted[start : start + _REQUESTS_PER_BATCH]
        futures = [fetcher.submit(folder + path) for path in batch]
        for path, future in zip(batch, futures, strict=True):
            yield path, _settled(fetcher, fetcher.wait(future))


def _settled(fetcher: Fetcher, response: Response) -> Response:
    """Follow redirects to other spellings of the URL. Any other may lead to a login or an error."""
    for _ in range(limits.REDIRECTS):
        target = response.redirect
        if not (target and _address(target) == _address(response.url) and fetcher.allows(target)):
            break
        response = fetcher.page(target)
    return response


def _address(url: str) -> str:
    return paths.bare(url.partition("://")[2].removeprefix("www."))
