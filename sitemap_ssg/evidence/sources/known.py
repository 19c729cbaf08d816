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

# A block of code between fences such as ``` or ~~~~. A fence has at most eight marks here, since
# each length that an unclosed fence could have costs a search to the end of the text.
_FENCED_CODE = re.compile(r"^(`{3,8}|~{3,8}).*?^\1", re.S | re.M)
# An include, and the name of its file: `--8<-- "a.md"`, `{! a.md !}`, `{% include a.md %}`,
# `{{< readfile file="a.md" >}}` or `.. literalinclude:: a.py`.
_INCLUDE = re.compile(
    r"(?:--8<--|\{!|\{%-?\s*include[\w-]*|\{\{[<%]\s*(?:include|readfile)|^\.\. +\w*include::)"
    r"""\s*(?:\w+=)?["']?([^\s"'!%>]+)""",
    re.M,
)
# A directive that shows docstrings: `::: tea.brew` or `.. automodule::`, but not `::: note`.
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
            text=page.content.text,
            title=page.content.title,
            path=page.path,
            proposed=os.path.abspath(page.source.file) if page.source.file else "",
            # A page whose text was read and is empty has a template that may ignore its source.
            claim=Claim.PLUGIN if space is None or page.content.text.strip() else Claim.PATH,
        )
        for page in pages
        if page.source.file or not page.members
    }
    matches = dict.fromkeys(pages, Match()) | trace.own_sources(candidates, None)
    trace.add_histories(site, matches, space, explains)


def follow_includes(site: Site, space: Space | None) -> None:
    """In a source tree: give each page its source, and the files which that source includes.

    There is no built text to trace, so only what a source names can count.
    """
    by_name: dict[str, list[str]] = defaultdict(list)
    if space:
        for file in map(space.file, space.paths):
            by_name[os.path.basename(file)].append(file)
    for page in site.pages:
        page.history = _with_includes(page, by_name)


def _as_in_space(file: str, tracked: set[str], space: Space) -> str:
    """The file as `space` spells it. A generator may use another case, as its user typed it."""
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
        files = _included_files(name, origins[0][0].file, by_name)
        # A name such as `code.py:10:20` takes only part of a file, and we cannot tell which words.
        if files and ":" in name:
            return _UNSEEN
        if files:
            why = "its source names it"
            origins.append(tuple(Origin(file, Role.INCLUDED, why) for file in files))
    return History(tuple(origins))


def _included_files(name: str, source: str, by_name: dict[str, list[str]]) -> list[str]:
    """The file that an include names relative to its source, or else all whose paths end so."""
    path = name.partition(":")[0]
    namesakes = by_name.get(posixpath.basename(path), [])
    beside = os.path.normpath(os.path.join(os.path.dirname(source), name))
    if beside in namesakes:
        return [beside]
    return [file for file in namesakes if paths.slashed(file).endswith("/" + path.lstrip("./"))]
