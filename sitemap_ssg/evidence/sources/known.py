"""What else goes into pages whose own sources are known: in a plugin, or in a source tree."""

import os
import posixpath
import re
from collections import defaultdict
from pathlib import Path

from msgspec import structs

from sitemap_ssg.base import paths
from sitemap_ssg.disk.files import work_tree
from sitemap_ssg.evidence.sources import trace
from sitemap_ssg.evidence.sources.own_source import Candidates, Claim, Match
from sitemap_ssg.evidence.sources.space import Space, read_text
from sitemap_ssg.model.history import History, Origin, Role
from sitemap_ssg.model.page import Page
from sitemap_ssg.model.site import Site

# Each length of an unclosed fence costs a search to the end of the text.
_FENCED_CODE = re.compile(r"^(`{3,8}|~{3,8}).*?^\1", re.S | re.M)
_INCLUDE = re.compile(
    r"(?:--8<--|\{!|\{%-?\s*include[\w-]*|\{\{[<%]\s*(?:include|readfile)|^\.\. +\w*include::)"
    r"""\s*(?:\w+=)?["']?([^\s"'!%>]+)""",
    re.M,
)
_FROM_CODE = re.compile(
    r"^(:::\s+[\w.]+\.\w+|:::\s+(?!note|tip|info|warning|danger)\w+$|\.\. +auto\w+::)", re.M
)
_UNSEEN = History(
    obstacle="it takes in text that only a build shows; scan the build output to date it"
)


def trace_built(site: Site, space: Space | None, explains: bool) -> None:
    """In a plugin's build: look for the text that a page's source does not explain."""
    if space:
        tracked = set(map(space.file, space.paths))
        for page in site.pages:
            file = _as_in_space(page.source.file, tracked, space)
            page.source = structs.replace(page.source, file=file)
            if _is_generated_stub(page, tracked, space):
                page.source = structs.replace(page.source, file="")
    for page in site.pages:
        page.history = _of_own_file(page)
    # A document is copied whole, so it has no text to trace.
    pages = [page for page in site.pages if not (page.is_document or page.objection)]
    candidates = {
        page: Candidates(
            page.content.text,
            page.content.title,
            page.path,
            os.path.abspath(page.source.file) if page.source.file else "",
            # Where text was read, a page with none shows its template's, and not its source's.
            Claim.PLUGIN if space is None or page.content.text.strip() else Claim.PATH,
        )
        for page in pages
        if page.source.file or not page.members
    }
    matches = dict.fromkeys(pages, Match()) | trace.own_sources(candidates, None)
    trace.add_histories(site, matches, space, explains)


def follow_includes(site: Site, space: Space | None) -> None:
    """In a source tree there is no built text to trace, so only what a source names can count."""
    by_name: dict[str, list[str]] = defaultdict(list)
    for file in map(space.file, space.paths) if space else ():
        by_name[os.path.basename(file)].append(file)
    for page in site.pages:
        page.history = _with_includes(page, by_name)


def _as_in_space(file: str, tracked: set[str], space: Space) -> str:
    """The file as git spells it. A generator spells it as its user typed it."""
    if not file or file in tracked:
        return file
    path = paths.path_in(space.root, paths.absolute(file))
    return space.file(space.as_on_disk(path)) if path else file


def _is_generated_stub(page: Page, tracked: set[str], space: Space) -> bool:
    """Whether the source is untracked and only calls up docstrings, as those of autosummary do."""
    if not page.plugin.dependencies or (file := os.path.realpath(page.source.file)) in tracked:
        return False
    return work_tree(Path(file)) == Path(space.root) and bool(_FROM_CODE.search(read_text(file)))


def _of_own_file(page: Page) -> History:
    own = Origin(os.path.abspath(page.source.file), why="the generator names it")
    return History(((own,),)) if page.source.file else History()


def _with_includes(page: Page, by_name: dict[str, list[str]]) -> History:
    text = "" if page.is_document else read_text(page.source.file)
    if _FROM_CODE.search(_FENCED_CODE.sub("", text)):
        return _UNSEEN
    origins = list(_of_own_file(page).origins)
    for name in dict.fromkeys(_INCLUDE.findall(text)):
        beside = os.path.normpath(os.path.join(os.path.dirname(origins[0][0].file), name))
        # A name such as `code.py:10:20` takes only part of a file, and we cannot tell which words.
        ending = "/" + name.partition(":")[0].lstrip("./")
        files = by_name.get(posixpath.basename(name.partition(":")[0]), [])
        files = [file for file in files if file == beside] or [
            file for file in files if paths.slashed(file).endswith(ending)
        ]
        if files and ":" in name:
            return _UNSEEN
        if files:
            origins.append(
                tuple(Origin(one, Role.INCLUDED, "its source names it") for one in files)
            )
    return History(tuple(origins))
