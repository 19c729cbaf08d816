"""Where a live site keeps its sitemaps, and whether it has any yet."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from sitemap_ssg.base import urls
from sitemap_ssg.errors import SitemapError
from sitemap_ssg.sitemaps.formats import format_of
from sitemap_ssg.sitemaps.mark import MARK_BYTES, find_mark
from sitemap_ssg.sitemaps.names import USUAL_NAMES, Names
from sitemap_ssg.sitemaps.walk import FailedSitemap, Walk
from sitemap_ssg.web.robots_txt import Robots

if TYPE_CHECKING:
    from sitemap_ssg.web.response import Response

_GUESSES = (*USUAL_NAMES, "wp-sitemap.xml", "sitemap/sitemap.xml", "sitemap1.xml")


def named_in_robots(walk: Walk) -> list[str]:
    """The sitemaps that the robots.txt of the walk's host names."""
    response = walk.client.submit_robots(urls.origin(walk.start)).result()
    if not response.status:
        raise SitemapError(f"cannot read {walk.start}: {response.problem}")
    return _named_in(response)


def _named_in(robots: "Response") -> list[str]:
    named = (urls.resolve(robots.url, line) for line in Robots(robots.read()).sitemaps)
    return list(dict.fromkeys(filter(None, named)))


def _own(named: list[str], folder: str) -> list[str]:
    """The `named` sitemaps that are the site's: all at a host's root, else those in `folder`."""
    is_root = folder == urls.origin(folder) + "/"
    return [url for url in named if is_root or urls.below(folder, url) is not None]


def _names_a_file(url: str) -> bool:
    return not url.endswith("/") and bool("?" in url or format_of(url) or url.endswith(".gz"))


def is_first_deploy(walk: Walk) -> bool:
    """Whether the site answers 404 wherever a sitemap of its own could be.

    Any other failure raises, since an outage taken for an empty site would hide every lost URL.
    """
    # An address such as /docs may be a folder, and one such as /map.php the sitemap itself.
    places = [] if walk.start.endswith("/") else [walk.start]
    if not _names_a_file(walk.start):
        folder = walk.start.rstrip("/") + "/"
        robots = walk.client.submit_robots(urls.origin(folder)).result()
        if robots.is_outage:
            raise SitemapError(f"cannot read {robots.url}: {robots.problem}")
        places += [*_own(_named_in(robots), folder), *(folder + name for name in _GUESSES)]
    problems = []
    for url in places:
        response = walk.client.get(url, 0)
        response.close()
        if response.url == url + "/":
            continue
        if response.status == 200:
            return False
        if response.status != 404:
            problems.append(f"cannot read {url}: {response.problem or f'HTTP {response.status}'}")
        if response.is_outage:
            break
    if problems:
        raise SitemapError(f"{problems[0]}; only a 404 means that nothing is published yet")
    return True


def read_discovered(
    walk: Walk, read: Callable[[str], None]
) -> tuple[list[str], list[FailedSitemap]]:
    """Call `read` on each of a site's sitemaps.

    Returns the URLs that were read, and the failures of sitemaps that robots.txt names.
    """
    path = walk.start.partition("?")[0]
    if not walk.start.endswith("/"):
        try:
            read(walk.start)
            return [walk.start], []
        except SitemapError:
            if _names_a_file(walk.start):
                raise
    folder, root = path.rstrip("/") + "/", urls.origin(path) + "/"
    named, found, failed = named_in_robots(walk), [], []
    stages = [_own(named, folder), *([folder + name] for name in _GUESSES)]
    if folder != root:
        stages += [named, *([root + name] for name in _GUESSES)]
    first_problem = ""
    for stage in stages:
        for url in stage:
            try:
                read(url)
                found.append(url)
            except SitemapError as error:
                first_problem = first_problem or str(error)
                if url in named:
                    failed.append(FailedSitemap(url, str(error), root + "robots.txt"))
        if found:
            return found, failed
    raise SitemapError(
        f"found no sitemap at {folder}, through robots.txt or under the usual names: "
        f"{first_problem}"
    )


def our_index_beside(found: list[str], walk: Walk) -> str | None:
    """The URL of our index beside the `found` sitemap.xml, which must be ours, if there is one.

    A theme may need a sitemap.xml with only its own pages. The index then leads to the other URLs.
    """
    if found == [walk.start] or urls.file_name(found[0]) != USUAL_NAMES[0]:
        return None
    index = urls.folder_of(found[0]) + Names(Path(USUAL_NAMES[0]), "xml").index
    response = walk.client.get(index, MARK_BYTES)
    if response.is_outage:
        raise SitemapError(f"cannot read {index}: {response.problem}")
    return index if find_mark(response.read()) else None
