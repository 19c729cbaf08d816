"""A built site in a folder, whatever made it."""

import re
from collections.abc import Iterator
from pathlib import Path

from sitemap_ssg.base import urls
from sitemap_ssg.base.log import Log
from sitemap_ssg.disk.files import (
    MARKDOWN_SUFFIXES,
    File,
    is_document,
    is_page,
    pages_among,
    read_robots,
)
from sitemap_ssg.errors import NothingToListError
from sitemap_ssg.extract.files import read_html
from sitemap_ssg.finders import base_url
from sitemap_ssg.inputs import Inputs
from sitemap_ssg.model.content import Content
from sitemap_ssg.model.page import Page, SourceFacts
from sitemap_ssg.model.site import BASE_SETTING, Site
from sitemap_ssg.settings import Settings
from sitemap_ssg.sitemaps.names import usual_file

_UNREAD = Content()
_BUILD_FOLDER = re.compile(
    r"(^|/)(_?site|_?build|public|dist|out|output|html|prerendered)/index.html"
)


def is_markdown_only(files: list[File]) -> bool:
    """Whether a folder holds Markdown and no HTML, and so is no build."""
    # sitemap.html may be our own output.
    paths = [file.path for file in files if file.path != "sitemap.html"]
    return not any(map(is_page, paths)) and any(path.endswith(MARKDOWN_SUFFIXES) for path in paths)


def read(
    folder: Path, files: list[File], inputs: Inputs, last_resort: base_url.BaseGuess | None
) -> Site:
    """The site in `folder`. The `last_resort` is its address if nothing else gives one."""
    settings, log = inputs.settings, inputs.log
    html = pages_among(files, settings.page_extensions)
    results = inputs.loader.read(read_html, [(file.location, inputs.wanted) for file in html])
    contents = {file.path: content for file, content in zip(html, results, strict=True)}
    candidates = [
        file for file in files if file.path in contents or is_document(file.path) or file.problem
    ]
    if not candidates:
        raise NothingToListError(
            f"found no pages in {folder}; build the site, and name the folder that holds its HTML"
        )
    robots_txt = read_robots(folder / "robots.txt")

    def bases() -> Iterator[base_url.BaseGuess | None]:
        yield settings.base_url, BASE_SETTING
        yield base_url.from_config(inputs.generator)
        agreed, is_sure = base_url.from_canonicals(contents)
        in_robots = base_url.from_robots(robots_txt)
        is_on_its_host = agreed and urls.origin(agreed) == urls.origin(in_robots[0] or "")
        yield agreed if is_sure or is_on_its_host else None, "canonical links"
        yield in_robots
        yield base_url.from_cname(folder)
        if path := usual_file(folder):
            yield base_url.from_sitemap(inputs.sitemaps.at(path), contents)
        yield agreed, "canonical links"
        yield last_resort

    base, base_from = base_url.first_base(bases(), base_url.unknown_in(folder))
    if settings.base_url:
        _note_wrong_base(base, contents, log)
    _warn_of_wrong_folder(folder, contents, log)
    pages = [
        Page(
            url=urls.of_file(base, _as_served(file.path, settings)),
            label=file.path,
            content=Content(unreadable=file.problem)
            if file.problem
            else contents.get(file.path, _UNREAD),
            path=file.path,
            is_document=is_document(file.path),
            source=SourceFacts(file.real_location or file.location, is_output=True),
            real_file=file.real_location,
        )
        for file in candidates
    ]
    return Site(
        base_url=base,
        base_from=base_from,
        kind="build output",
        pages=pages,
        robots_txt=robots_txt,
        files=frozenset(file.path for file in files),
        folder=folder,
        web_folders=(folder,),
        robots_file=folder / "robots.txt",
        ranks_by_depth=True,
    )


def _warn_of_wrong_folder(folder: Path, contents: dict[str, Content], log: Log) -> None:
    """Warn if the folder seems to be a project that holds the built site, and not that site."""
    if "index.html" in contents or "index.htm" in contents:
        return
    if home := min(filter(_BUILD_FOLDER.search, contents), key=len, default=None):
        inner = folder / home.rpartition("/")[0]
        log.warn(f"there is no index.html in {folder}; if the site is {inner}, name that folder")


def _note_wrong_base(base: str, contents: dict[str, Content], log: Log) -> None:
    """Add a note if the canonical links agree on a folder below the base URL that was given.

    Without the note, every canonical link would just seem broken.
    """
    home = contents.get("index.html", _UNREAD).canonical
    if urls.is_web(home) and urls.below(base, urls.without_index(home)):
        agreed, is_sure = base_url.from_canonicals(contents)
        if agreed and is_sure and urls.below(base, agreed):
            log.note(f"the canonical links agree on {agreed}; check the base URL")


def _as_served(path: str, settings: Settings) -> str:
    """The path at which a file is served: its folder for index.php, as for index.html."""
    folder, slash, name = path.rpartition("/")
    stem, _, extension = name.partition(".")
    return folder + slash if stem == "index" and extension in settings.page_extensions else path
