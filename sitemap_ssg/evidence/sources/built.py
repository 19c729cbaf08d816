"""The sources of a built folder, of which no plugin has told us."""

import filecmp
import os
import posixpath
from collections import defaultdict
from pathlib import Path

from msgspec import structs

from sitemap_ssg.disk import workers
from sitemap_ssg.errors import SitemapError
from sitemap_ssg.evidence.inputs import Inputs
from sitemap_ssg.evidence.sources import declared, propose, trace
from sitemap_ssg.evidence.sources.own_source import Candidates, Match
from sitemap_ssg.evidence.sources.space import Space
from sitemap_ssg.generators.base import Source
from sitemap_ssg.model.history import History, Origin
from sitemap_ssg.model.page import Page
from sitemap_ssg.model.site import Site


def find_sources(site: Site, folder: Path, space: Space, inputs: Inputs) -> None:
    """Give each page the files that its text comes from, and what its own source declares."""
    pages = {key: page for key, page in enumerate(site.pages) if _has_own_content(page)}
    sources = declared.by_url_rules(site, folder, inputs)
    ruled = propose.by_rules(site.pages, sources)
    names = propose.Names(space, pages.values())
    candidates = {}
    for key, page in pages.items():
        is_sure = page.path in ruled
        proposed = os.path.abspath(ruled[page.path].file) if is_sure else names.same_path(page)
        others = tuple(names.namesakes(page))
        candidates[key] = Candidates(
            page.content.text,
            page.content.title,
            page.path,
            proposed or "",
            is_sure or bool(inputs.settings.sources),
            others,
        )
    matches, nowhere = trace.own_sources(candidates, space)
    histories = trace.histories(matches, nowhere, space) if inputs.settings.lastmod else {}
    declaring = _declarations(matches, sources, inputs)
    for key, page in pages.items():
        page = structs.replace(page, history=histories.get(key, History()))
        if source := declaring.get(matches[key].declaring):
            objection = source.objection or page.objection
            page = structs.replace(
                page,
                file=source.file,
                file_is_output=False,
                metadata=source.metadata,
                objection=objection,
            )
        site.pages[key] = page
    _find_documents(site, space)
    if inputs.settings.sources and not any(match.declaring for match in matches.values()):
        inputs.log.warn(
            f"no page was matched to a source in {inputs.settings.sources}; "
            "name the folder that the site is built from"
        )


def _has_own_content(page: Page) -> bool:
    content = page.content
    is_other = page.is_document or page.machinery_of or content.refresh or content.not_a_page
    return bool(page.path) and not is_other


def _declarations(
    matches: dict[int, Match], sources: list[Source], inputs: Inputs
) -> dict[str, Source]:
    """By file: its front matter, as its generator reads it if that is known."""
    known = {os.path.abspath(source.file): source for source in sources}
    files = sorted({match.declaring for match in matches.values()} - {"", *known})
    for file, metadata in zip(files, workers.spread(declared.front_matter, files), strict=True):
        if isinstance(metadata, SitemapError):
            if inputs.settings.sources:
                raise metadata
            inputs.log.note("ignored front matter that cannot be read", str(metadata))
            metadata = {}
        known[file] = Source(file, "", "", metadata)
    return known


def _find_documents(site: Site, space: Space) -> None:
    """A document is copied as it is, so its source has its name and its bytes."""
    documents = {key: page for key, page in enumerate(site.pages) if page.is_document and page.file}
    by_name: dict[str, list[str]] = defaultdict(list)
    for path in space.paths if documents else ():
        by_name[posixpath.basename(path)].append(space.file(path))
    for key, page in documents.items():
        namesakes = filter(os.path.isfile, by_name[posixpath.basename(page.path)])
        copies = [file for file in namesakes if filecmp.cmp(file, page.file, shallow=False)]
        if copies := [file for file in copies if file.endswith(page.path)] or copies:
            history = History((tuple(map(Origin, copies)),))
            site.pages[key] = structs.replace(
                page, history=history, file=copies[0], file_is_output=False
            )
