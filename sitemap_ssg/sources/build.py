"""A built site in a folder, whatever made it."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from msgspec import Struct

from sitemap_ssg.base import urls
from sitemap_ssg.base.log import Log
from sitemap_ssg.disk.files import MARKDOWN_SUFFIXES, File, is_document, is_page, read_robots
from sitemap_ssg.disk.loader import Loader
from sitemap_ssg.errors import NothingToListError
from sitemap_ssg.extract.files import read_html
from sitemap_ssg.extract.html import Wanted
from sitemap_ssg.model.entry import Reason
from sitemap_ssg.model.page import Content, Page
from sitemap_ssg.model.site import Site
from sitemap_ssg.settings import Settings
from sitemap_ssg.sitemaps.mark import page_token
from sitemap_ssg.sources import base_url

_UNREAD = Content()
_BUILD_FOLDER = re.compile(r"(^|/)(_?site|_?build|public|dist|out|output|html)/index.html")


class Previous(Struct, frozen=True):
    """The sitemap that is in the folder already."""

    listed: Callable[[], list[str]] = list
    is_generators: bool = False
    plugin: str = ""
    withheld: frozenset[str] = frozenset()
    """If it is ours: what its mark remembers."""


def is_markdown_only(files: list[File]) -> bool:
    paths = [
        file.path for file in files if file.path != "sitemap.html"
    ]  # That may be our own output.
    return not any(map(is_page, paths)) and any(path.endswith(MARKDOWN_SUFFIXES) for path in paths)


def scan(
    folder: Path,
    files: list[File],
    previous: Previous,
    host_base: base_url.Found,
    settings: Settings,
    loader: Loader,
    log: Log,
) -> Site:
    candidates = [
        file for file in files if is_page(file.path) or is_document(file.path) or file.problem
    ]
    if not candidates:
        raise NothingToListError(
            f"found no pages in {folder}; build the site, and name the folder that holds its HTML"
        )
    html = [file for file in candidates if is_page(file.path)]
    # Links only decide on documents and withheld pages. A watch may meet either later.
    may_need_links = (
        len(html) < len(candidates)
        or previous.is_generators
        or previous.withheld
        or loader.remembers
    )
    wanted = Wanted.by(settings, links=bool(may_need_links))
    read = loader.read(read_html, [(file.location, wanted) for file in html])
    contents = {file.path: content for file, content in zip(html, read, strict=True)}
    addresses = {urls.without_index(path) for path in contents}
    robots_txt = read_robots(folder / "robots.txt")

    def bases() -> Iterator[base_url.Found]:
        yield settings.base_url, base_url.SETTING
        yield host_base
        agreed, is_sure = base_url.from_canonicals(contents)
        in_robots = base_url.from_robots(robots_txt)
        is_on_its_host = agreed and urls.origin(agreed) == urls.origin(in_robots[0] or "")
        yield agreed if is_sure or is_on_its_host else None, "canonical links"
        yield in_robots
        yield base_url.from_cname(folder)
        yield (
            base_url.inferred(base_url.from_listed(previous.listed(), addresses)),
            "the sitemap already there",
        )
        yield agreed, "canonical links"

    base, base_from = base_url.first_base(bases(), folder)
    if settings.base_url:
        _doubt(base, contents, log)
    homes = (
        [path for path in contents if path.endswith("/index.html")] if "" not in addresses else []
    )
    if home := next((path for path in sorted(homes, key=len) if _BUILD_FOLDER.search(path)), None):
        log.warn(
            f"there is no index.html in {folder}; if the site is {folder / home.rpartition('/')[0]}, name that folder"
        )
    withheld = _withheld(previous, contents, addresses)
    drafts = "drafts/" if _is_pelican_output(files, read) else None
    pages = [
        Page(
            url=urls.of_file(base, file.path),
            source=file.path,
            content=Content(unreadable=file.problem)
            if file.problem
            else contents.get(file.path, _UNREAD),
            path=file.path,
            is_document=is_document(file.path),
            objection=(Reason.DRAFT, "in Pelican's drafts/")
            if drafts and drafts in _top(file.path)
            else None,
            file=file.real_location or file.location,
            file_is_output=True,
            real_file=file.real_location,
            withheld=file.path in withheld,
        )
        for file in candidates
    ]
    return Site(
        base_url=base,
        base_from=base_from,
        kind="build output",
        pages=pages,
        robots_txt=robots_txt,
        roots=frozenset(
            file.path.removesuffix("/sitemap.xml")
            for file in files
            if file.path.endswith("/sitemap.xml")
        ),
        folder=folder,
        published=(folder,),
        robots_file=folder / "robots.txt",
        decided_by=previous.plugin,
    )


def _top(path: str) -> tuple[str, str]:
    """The path's first folder, and the one below it if the first could be a language."""
    first, _, rest = path.partition("/")
    return first + "/" * bool(rest), rest[: rest.find("/") + 1] if len(
        first.partition("-")[0]
    ) == 2 else ""


def _doubt(base: str, contents: dict[str, Content], log: Log) -> None:
    """On the right host but in the wrong folder, every canonical link would just seem broken."""
    home = contents.get("index.html", _UNREAD).canonical
    if urls.is_web(home) and urls.below(base, urls.without_index(home)):
        agreed, is_sure = base_url.from_canonicals(contents)
        if agreed and is_sure and urls.below(base, agreed):
            log.note(f"the canonical links agree on {agreed}; check the base URL")


def _withheld(previous: Previous, contents: dict[str, Content], addresses: set[str]) -> set[str]:
    """The pages that the generator's own sitemap leaves out."""
    if not previous.is_generators:
        return (
            {path for path in contents if page_token(path) in previous.withheld}
            if previous.withheld
            else set()
        )
    listed = previous.listed()
    base = base_url.from_listed(listed, addresses)
    if base is None:
        return set()
    paths = (urls.below(base, urls.normalise(url) or "") for url in listed)
    named = {
        next(
            (spelling for spelling in urls.spellings(urls.decoded(path)) if spelling in addresses),
            None,
        )
        for path in paths
        if path is not None
    }
    return {path for path in contents if urls.without_index(path) not in named}


def _is_pelican_output(files: list[File], contents: list[Content]) -> bool:
    if any("pelican" in content.generator for content in contents):
        return True
    paths = {file.path for file in files}  # Most themes do not name their generator.
    listings = paths & {"archives.html", "authors.html", "categories.html", "tags.html"}
    return (
        "feeds/all.atom.xml" in paths
        or len(listings) + any(path.startswith("theme/") for path in paths) > 2
    )
