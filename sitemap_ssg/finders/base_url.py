"""Where a built site is published, from what its own files say."""

from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from sitemap_ssg.base import site_root, urls
from sitemap_ssg.base.datafile import read_text
from sitemap_ssg.base.majority import is_most
from sitemap_ssg.errors import NoBaseUrlError, SettingsError
from sitemap_ssg.generators import PLACEHOLDERS
from sitemap_ssg.generators.base import Generator
from sitemap_ssg.model.content import Content
from sitemap_ssg.sitemaps.existing import Existing
from sitemap_ssg.web.robots_txt import Robots

BaseGuess = tuple[str | None, str]
"""A base URL, if there is one, and where it was looked for."""

_PAGES_TO_ASK = 1000


def first_base(candidates: Iterable[BaseGuess | None], otherwise: str) -> tuple[str, str]:
    """The first base URL that was found, and where. With none, `otherwise` is the error."""
    for base, origin in filter(None, candidates):
        if base:
            return base, origin
    raise NoBaseUrlError(otherwise)


def unknown_in(folder: Path) -> str:
    """The error message for a site whose files do not give its address."""
    return (
        f"nothing in {folder} says where the site is published; "
        "give its address with --base-url https://example.com/"
    )


def inferred(text: object) -> str | None:
    """`text` as a base URL; None if it is no URL, a loopback address or a placeholder."""
    if not (isinstance(text, str) and urls.is_web(text.strip())):
        return None
    with suppress(SettingsError):
        base = urls.as_base(text)
        if not (urls.is_loopback(base) or urls.origin(base) in PLACEHOLDERS):
            return base
    return None


def from_config(generator: Generator | None) -> BaseGuess:
    """The address in a generator's config file."""
    return (inferred(generator.base_url), generator.config_name) if generator else (None, "")


def from_robots(robots_txt: bytes) -> BaseGuess:
    """The folder of the `Sitemap:` line in robots.txt, else its `Host:`."""
    robots = Robots(robots_txt)
    # Of several sitemaps, the one nearest the root is the likeliest to be in the site's own folder.
    folders = sorted(map(urls.folder_of, robots.sitemaps), key=lambda folder: folder.count("/"))
    host = robots.host and _with_https(robots.host)
    return next(filter(None, map(inferred, (*folders, host))), None), "robots.txt"


def from_cname(folder: Path) -> BaseGuess:
    """The domain in a CNAME file."""
    words = read_text(folder / "CNAME").split() if (folder / "CNAME").is_file() else []
    return (inferred(_with_https(words[0])) if words else None), "CNAME"


def _with_https(host: str) -> str:
    return host if "://" in host else f"https://{host}"


def from_canonicals(contents: Mapping[str, Content]) -> tuple[str | None, bool]:
    """The base URL that most canonical links agree on, and whether it is surely the site's."""
    step = len(contents) // _PAGES_TO_ASK + 1
    sample = {*list(contents)[::step], "index.html"} & contents.keys()
    pages = {
        path: contents[path]
        for path in sample
        if not (contents[path].refresh or contents[path].not_a_page)
    }
    links = {
        path: url
        for path, content in pages.items()
        if content.canonical and (url := urls.normalise(content.canonical))
    }
    votes = Counter(
        base
        for path, url in links.items()
        for base in site_root.possible_bases(url, {urls.without_index(path)})
    )
    base = site_root.winner(votes)
    covered = [path for path, url in links.items() if base and urls.below(base, url) is not None]
    if base is None or not is_most(len(covered), len(links)):
        return None, False
    # Reposts agree on the site of their originals too. The home page is never a repost, so its link
    # decides if there is a home page.
    is_sure = (
        "index.html" in covered if "index.html" in pages else is_most(len(covered), len(pages))
    )
    are_most_uncovered = is_most(len(pages) - len(covered), len(pages))
    agreed = inferred(base) if is_sure or not are_most_uncovered else None
    # A host with no dot is probably the build machine, so it is never sure.
    return agreed, is_sure and not urls.is_bare_name(base)


def from_sitemap(existing: Existing, files: Iterable[str]) -> BaseGuess:
    """The base under which most URLs of the sitemap in a built folder are among its `files`."""
    listed = (entry.url for entry in existing.entries)
    base = site_root.base_of(listed, set(map(urls.without_index, files)))
    return inferred(base), "the sitemap already there"
