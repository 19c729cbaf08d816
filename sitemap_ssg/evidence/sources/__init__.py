"""The source file of each built page."""

import os
from collections import Counter, defaultdict
from pathlib import Path

from msgspec import structs

from sitemap_ssg.base import urls
from sitemap_ssg.disk.files import MARKDOWN_SUFFIXES, ancestors, is_document, is_page, walk
from sitemap_ssg.disk.loader import Loader
from sitemap_ssg.evidence.inputs import Inputs
from sitemap_ssg.extract.markdown import Dialect, read_header
from sitemap_ssg.generators.base import CannotFollowError, Source
from sitemap_ssg.model.page import Page
from sitemap_ssg.model.site import Site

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


def add(site: Site, inputs: Inputs) -> None:
    """Give each built page the file, front matter and draft status of its source, if sure."""
    if not (inputs.settings.sources and site.is_unknown_build):
        return
    folder, generator = Path(inputs.settings.sources), inputs.generator
    loader, log = inputs.loader, inputs.log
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
            f"no page was matched to a source in {folder}; "
            "name the folder that the site is built from"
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
    headers = loader.read(read_header, [(file, Dialect()) for file in marked_up])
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
