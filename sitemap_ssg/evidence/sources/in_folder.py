"""Finds the sources of the pages in a built folder, where no plugin names them."""

import filecmp
import os
import posixpath
from collections import defaultdict
from pathlib import Path

from sitemap_ssg.base import paths
from sitemap_ssg.disk import workers
from sitemap_ssg.errors import SitemapError
from sitemap_ssg.evidence.sources import generator_rules, propose, search, trace
from sitemap_ssg.evidence.sources.own_source import Candidates, Claim, Match
from sitemap_ssg.evidence.sources.space import Space
from sitemap_ssg.generators.base import Source
from sitemap_ssg.inputs import Inputs
from sitemap_ssg.model.history import History, Origin
from sitemap_ssg.model.page import Page, SourceFacts
from sitemap_ssg.model.site import Site


def trace_folder(site: Site, folder: Path, space: Space | None, inputs: Inputs) -> None:
    """Give each page the files that its text comes from, and what its own source declares."""
    if space is None:
        return
    is_searched = inputs.settings.sources is not False and bool(space.paths or space.outer)
    matches = _find_sources(site, folder, space, inputs) if is_searched else {}
    if inputs.settings.sources and not any(match.declaring for match in matches.values()):
        inputs.log.warn(
            f"no page was matched to a source in {inputs.settings.sources}; "
            "name the folder that the site is built from"
        )
    if space.tracked_output:
        _date_by_built_files(site, folder, space, matches)


def _date_by_built_files(
    site: Site, folder: Path, space: Space, matches: dict[Page, Match]
) -> None:
    """Where git tracks a page's built file and the page has no other source, use the built file."""
    tracked = {}
    real_folder = os.path.realpath(folder)
    for page in site.pages:
        file = page.real_file or paths.file_in(real_folder, page.path)
        is_sourceless = page.source.is_output or _has_only_a_copy(page, matches.get(page))
        if file in space.tracked_output and is_sourceless and not page.generator.old_version:
            tracked[page] = file
    shared = search.shared_nodes([page.content.text for page in tracked])
    for page, file in tracked.items():
        origin = Origin(file, why="it has no other source", shared=shared)
        page.history = History(((origin,),))
        metadata = None if _is_readme(page.source.file) else page.source.metadata
        page.source = SourceFacts(file, is_output=True, metadata=metadata)


def _has_only_a_copy(page: Page, match: Match | None) -> bool:
    """Whether the file that matched a page is only a copy of its text, and not its source.

    A page that is written by hand may share text with a README. It may also share text with an old
    draft, which has another name and lacks some of the page's text.
    """
    if _is_readme(page.source.file):
        return True
    if match is None or not match.rest or page.content.generator:
        return False
    return not propose.is_namesake(page.source.file, page.path)


def _is_readme(file: str) -> bool:
    return os.path.basename(file).upper().startswith("README")


def _find_sources(site: Site, folder: Path, space: Space, inputs: Inputs) -> dict[Page, Match]:
    pages = [page for page in site.pages if _has_own_content(page)]
    sources = generator_rules.by_url_rules(site, folder, inputs)
    ruled = propose.by_rules(site.pages, sources)
    names = propose.Namesakes(space, pages)
    by_path = Claim.GUESS if names.has_rival_folders else Claim.PATH
    candidates = {}
    for page in pages:
        if page.path in ruled:
            proposed, claim = os.path.abspath(ruled[page.path].file), Claim.URL_RULES
        else:
            proposed = names.same_path(page) or ""
            claim = Claim.USER if inputs.settings.sources else by_path
        candidates[page] = Candidates(
            text=page.content.text,
            title=page.content.title,
            path=page.path,
            proposed=proposed,
            claim=claim,
            others=tuple(names.namesakes(page)),
        )
    matches = trace.own_sources(candidates, space)
    declaring = _declarations(matches, sources, inputs)
    for page in pages:
        if source := declaring.get(matches[page].declaring):
            page.objection = source.objection or page.objection
            page.source = SourceFacts(source.file, metadata=source.metadata)
    if inputs.settings.lastmod:
        trace.add_histories(site, matches, space, inputs.settings.explain_dates)
    _find_documents(site, space)
    return matches


def _has_own_content(page: Page) -> bool:
    """Whether a page may have a source with text: it is no document, redirect or old version."""
    content = page.content
    is_other = (
        page.is_document or page.generator.machinery_of or content.refresh or content.not_a_page
    )
    return bool(page.path) and not (is_other or page.generator.old_version)


def _declarations(
    matches: dict[Page, Match], sources: list[Source], inputs: Inputs
) -> dict[str, Source]:
    """The front matter of each matched file, as its generator reads it if that is known."""
    known = {os.path.abspath(source.file): source for source in sources}
    files = sorted({match.declaring for match in matches.values()} - {"", *known})
    headers = workers.spread(generator_rules.front_matter, files)
    for file, metadata in zip(files, headers, strict=True):
        if isinstance(metadata, SitemapError):
            if inputs.settings.sources:
                raise metadata
            inputs.log.note("ignored front matter that cannot be read", str(metadata))
            metadata = {}
        known[file] = Source(file, "", "", metadata)
    return known


def _find_documents(site: Site, space: Space) -> None:
    """Give each document, such as a PDF, the file with the same name and bytes as its source."""
    documents = [page for page in site.pages if page.is_document and page.source.file]
    if not documents:
        return
    by_name: dict[str, list[str]] = defaultdict(list)
    for path in space.paths:
        by_name[posixpath.basename(path)].append(space.file(path))
    for page in documents:
        namesakes = filter(os.path.isfile, by_name[posixpath.basename(page.path)])
        copies = [file for file in namesakes if filecmp.cmp(file, page.source.file, shallow=False)]
        at_its_path = [file for file in copies if paths.slashed(file).endswith(page.path)]
        if copies := at_its_path or copies:
            origins = tuple(Origin(file, why="it has the same bytes") for file in copies)
            page.history = History((origins,))
            page.source = SourceFacts(copies[0])
