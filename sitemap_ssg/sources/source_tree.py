"""A site's sources: scanned on their own, or matched to the pages that were built from them."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from msgspec import structs

from sitemap_ssg.base import urls
from sitemap_ssg.base.log import Log
from sitemap_ssg.disk.files import (
    MARKDOWN_SUFFIXES,
    ancestors,
    is_document,
    is_page,
    read_robots,
    walk,
)
from sitemap_ssg.disk.loader import Loader
from sitemap_ssg.extract.files import read_html
from sitemap_ssg.extract.html import Wanted
from sitemap_ssg.extract.markdown import SOURCE_ROOT, read_content, read_header
from sitemap_ssg.generators.base import CannotFollowError, Generator, Source
from sitemap_ssg.model.entry import Video
from sitemap_ssg.model.page import Content, Page
from sitemap_ssg.model.site import Site
from sitemap_ssg.settings import Settings
from sitemap_ssg.sources import base_url

_WITH_FRONT_MATTER = (*MARKDOWN_SUFFIXES, ".mdx", ".qmd", ".njk", ".liquid", ".html")
SOURCE_SUFFIXES = (
    *_WITH_FRONT_MATTER,
    ".rst",
    ".txt",
    ".adoc",
    ".asciidoc",
    ".org",
    ".ipynb",
    ".astro",
    ".htm",
)
_LEFT_TO_A_TEMPLATE = re.compile(r"\{[{%]|%7B%7B|%7B%25")


def scan(generator: Generator, settings: Settings, loader: Loader, log: Log) -> Site:
    robots_txt = read_robots(generator.robots_file)

    def bases() -> Iterator[base_url.Found]:
        yield settings.base_url, base_url.SETTING
        yield configured_base(generator)
        yield base_url.from_robots(robots_txt)
        yield base_url.from_cname(generator.robots_file.parent)

    base, base_from = base_url.first_base(bases(), generator.root)
    sources = generator.all_sources(loader)
    wanted = Wanted.by(settings)
    written = [
        (source.file, source.rendering, wanted)
        for source in sources
        if source.rendering and not source.objection
    ]
    copied = [
        (source.file, wanted) for source in sources if not source.rendering and is_page(source.file)
    ]
    contents = {
        job[0]: _with_published_links(content, generator, base)
        for job, content in zip(written, loader.read(read_content, written), strict=True)
    }
    contents |= zip((job[0] for job in copied), loader.read(read_html, copied), strict=True)
    root = os.path.join(os.path.realpath(generator.root), "")
    pages = [
        Page(
            url=base + source.url,
            source=source.file.removeprefix(root).replace(os.sep, "/"),
            content=contents.get(source.file, Content()),
            is_document=is_document(source.file),
            objection=source.objection,
            metadata=source.metadata,
            file=source.file,
            source_path=source.path,
        )
        for source in sources
    ]
    log.note(
        "generated pages, such as tags and archives, are not in a source scan; scan the build output for those"
    )
    return Site(
        base_url=base,
        base_from=base_from,
        kind=f"a {generator.name} source tree",
        pages=pages,
        robots_txt=robots_txt,
        is_sources=True,
        zone=generator.zone,
        published=generator.published,
        robots_file=generator.robots_file,
    )


def configured_base(generator: Generator) -> base_url.Found:
    return base_url.inferred(generator.base_url), generator.config_name


def _with_published_links(content: Content, generator: Generator, base: str) -> Content:
    def published(link: str) -> str:
        if _LEFT_TO_A_TEMPLATE.search(link):
            return ""
        if not link.startswith(SOURCE_ROOT):
            return link
        path = urls.decoded(
            (urls.normalise(link) or "").removeprefix(SOURCE_ROOT).partition("?")[0]
        )
        return base + urls.quote_path(generator.copied_to(path))

    videos = (
        structs.replace(
            video, **{name: published(getattr(video, name)) for name in Video.URL_FIELDS}
        )
        for video in content.videos
    )
    return structs.replace(
        content,
        images=tuple(filter(None, map(published, content.images))),
        links="\n".join(
            published(link)
            for link in content.links.split("\n")
            if is_document(urls.file_name(link))
        ),
        videos=tuple(videos),
    )


def attach(site: Site, folder: Path, generator: Generator | None, loader: Loader, log: Log) -> None:
    """Give each built page the file, front matter and draft status of its source, where that is sure."""
    sources: list[Source] = []
    try:
        sources = generator.all_sources(loader) if generator else []
    except CannotFollowError as error:
        log.note(f"{error.cause}, so pages were matched to sources by their paths alone")
    by_address = _by_rules(site.pages, sources)
    placed = {source.file for source in sources}
    unmatched = [page for page in site.pages if page.path not in by_address]
    by_path = _by_path(
        unmatched, generator.content if generator else folder, placed, site.folder, loader
    )
    matches = by_address | by_path
    site.zone = generator.zone if generator else site.zone
    site.pages = [
        structs.replace(
            page,
            file=source.file,
            file_is_output=False,
            metadata=source.metadata,
            objection=source.objection or page.objection,
        )
        if (source := matches.get(page.path))
        else page
        for page in site.pages
    ]
    if not any(matches.values()):
        log.warn(
            f"no page was matched to a source in {folder}; name the folder that the site is built from"
        )


def _by_rules(pages: list[Page], sources: list[Source]) -> dict[str, Source | None]:
    paths = {urls.without_index(page.path): page.path for page in pages}
    claims: dict[str, list[Source]] = defaultdict(list)
    for source in sources:
        address = urls.decoded(source.url)
        # `a` may be served from a.html, but a page built as `a/` is another page than a.html.
        spellings = [address] if address.endswith("/") else urls.spellings(address)
        if path := next((paths[spelling] for spelling in spellings if spelling in paths), None):
            claims[path].append(source)
    rivals = {
        path: [one for one in found if not one.objection] or found for path, found in claims.items()
    }
    return {path: found[0] if len(found) == 1 else None for path, found in rivals.items()}


def _by_path(
    pages: list[Page], folder: Path, placed: set[str], built: Path | None, loader: Loader
) -> dict[str, Source | None]:
    """The same path with another extension, as Sphinx and Eleventy have it."""
    output = os.path.join(os.path.realpath(built), "") if built else None
    by_stem: dict[str, list[str]] = defaultdict(list)
    for file in walk(folder, lambda path: path.endswith("node_modules/")):
        stem, suffix = os.path.splitext(file.path)
        if file.location not in placed and not (output and file.location.startswith(output)):
            if is_document(file.path):
                by_stem[file.path].append(file.location)
            elif suffix.lower() in SOURCE_SUFFIXES:
                by_stem[stem].append(file.location)
    claims: dict[str, list[str]] = defaultdict(list)
    root = "" if placed else _content_root(pages, by_stem)
    for page in pages:
        stem = root + (page.path if page.is_document else os.path.splitext(page.path)[0])
        found = by_stem.get(stem, [])
        if stem.rpartition("/")[2] == "index":
            found = [*found, *by_stem.get(stem[:-6], ())] or by_stem.get(stem[:-5] + "README", [])
        if len(found) == 1 and not page.content.refresh:
            claims[found[0]].append(page.path)
    sure = {file: paths[0] for file, paths in claims.items() if len(paths) == 1}
    marked_up = [file for file in sure if file.lower().endswith(_WITH_FRONT_MATTER)]
    headers = loader.read(read_header, [(file, "fenced") for file in marked_up])
    metadata = {file: header.metadata for file, header in zip(marked_up, headers, strict=True)}
    return {path: Source(file, path, path, metadata.get(file, {})) for file, path in sure.items()}


def _content_root(pages: list[Page], by_stem: dict[str, list[str]]) -> str:
    """The folder, such as docs/source/, below which the most sources have a page's path."""
    stems = {os.path.splitext(page.path)[0] for page in pages}
    stems |= {stem.removesuffix("/index") for stem in stems}
    written = (
        stem for stem, files in by_stem.items() if not all(map(is_page, files))
    )  # HTML may be another build.
    votes = Counter(
        folder
        for stem in written
        for folder in ancestors(stem)
        if stem.removeprefix(folder) in stems
    )
    best = max(votes, key=lambda folder: (votes[folder], -len(folder)), default="")
    return best if votes[best] > 1 or best + "index" in by_stem else ""
