"""The files in which a site's sources are looked for."""

import os
import re
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from sitemap_ssg import limits
from sitemap_ssg.base import paths
from sitemap_ssg.base.log import Log
from sitemap_ssg.disk.files import is_page, read_small, walk, work_tree
from sitemap_ssg.evidence.git.failure import report_failure
from sitemap_ssg.evidence.git.repository import GitError, Repository
from sitemap_ssg.extract.prose import decoded, is_markup, is_prose
from sitemap_ssg.inputs import Inputs
from sitemap_ssg.settings import Settings

# The extensions of files that hold no text which a person wrote. Scripts may hold a page's text.
_NO_TEXT = {*Settings().skip_extensions, "lock", "mo", "pdf", "pyc", "so"} - {"js", "mjs"}
_GENERATED = (".min.js", "-lock.json", "-lock.yaml")
# The start of a template's tag: `{{ ` or `{%- `.
_TEMPLATE_TAG = re.compile(r"\{[{%]-? ")
# An element whose braces belong to no template: `<code>{{ name }}</code>`.
_CODE = re.compile(r"<(pre|code|script|style)\b.*?(?:</\1>|\Z)", re.S)
# The start of a whole document, after any comments: `<!doctype`, `<html` or `<?xml`.
_DOCUMENT = re.compile(r"\s*+(?:<!--.*?-->\s*+)*+<(?:!doctype|html|\?xml)", re.I | re.S)


class Space:
    """The tracked files of a work tree, or the files in the folder that the user named."""

    def __init__(
        self, root: Path, inner: Iterable[str], log: Log, outer: Iterable[str] = ()
    ) -> None:
        self.root = str(root)
        self.top = os.path.join(work_tree(root) or root, "")
        """The folder that holds all the files, the outer ones too."""
        self.paths = list(inner)
        """Below the root, with `/` between the parts. Any of them may be a page's own source."""
        self.as_on_disk = paths.disk_spelling(self.root)
        self._outer, self._log = list(outer), log
        self.tracked_output: set[str] = set()
        """The built files that git tracks."""

    def file(self, path: str) -> str:
        """Where the file with that path is."""
        return paths.file_in(self.root, path)

    @cached_property
    def searched(self) -> list[str]:
        """The files to read for a page's text, the likeliest first, as far as the limits go."""
        inner = sorted(map(self.file, self.paths), key=lambda file: not is_prose(file))
        files: list[str] = []
        size = 0
        for file in filter(_may_hold_text, (*inner, *self._outer)):
            try:
                own_size = os.stat(file).st_size
            except OSError:  # It is deleted, or a sparse checkout has left it out.
                continue
            if own_size > limits.SOURCE_BYTES:
                continue
            size += own_size
            if size > limits.SEARCHED_BYTES or len(files) == limits.SEARCHED_FILES:
                self._log.note(
                    f"stopped searching {self.root} for sources at the limit of "
                    f"{limits.SEARCHED_FILES:,} files or "
                    f"{limits.megabytes(limits.SEARCHED_BYTES)}; name their folder with --sources"
                )
                break
            files.append(file)
        return files

    @cached_property
    def outer(self) -> frozenset[str]:
        """Tracked files outside the named folder. They count only as what a source includes."""
        return frozenset(self._outer)


def read_text(file: str) -> str:
    """The text of a file; nothing if it is not text, is too large, or cannot be read."""
    data = read_small(file, limits.SOURCE_BYTES)
    return "" if b"\0" in data else decoded(data)


def is_whole_html(file: str, text: str) -> bool:
    """Whether a file is a finished page, as in a build that was committed, and no template."""
    if not (is_page(file) and _DOCUMENT.match(text)):
        return False
    return "{" not in text or not _TEMPLATE_TAG.search(_CODE.sub("", text))


def space_for(start: Path, built: Path | None, inputs: Inputs) -> Space | None:
    """Where to look, from a folder of the site. None if it is in no work tree and none is named."""
    named = Path(inputs.settings.sources).resolve() if inputs.settings.sources else None
    tree = work_tree(named or start.resolve())
    try:
        tracked = Repository(str(tree)).tracked() if tree else []
    except GitError as error:
        report_failure(error, tree or start, inputs)
        tracked = []
    if (root := named or tree) is None:
        return None
    top = str(tree or root)
    output = built.resolve() if built else None
    sources = _outside(output, Path(top), tracked)
    if named is None:
        space = Space(root, sources, inputs.log)
    else:
        files = (file.path for file in walk(named, lambda path: path.endswith("node_modules/")))
        others = (paths.file_in(top, path) for path in sources)
        outer = (file for file in others if paths.path_in(str(named), file) is None)
        space = Space(named, _outside(output, named, files), inputs.log, outer)
    space.tracked_output = {paths.file_in(top, path) for path in set(tracked).difference(sources)}
    return space


def _outside(output: Path | None, root: Path, files: Iterable[str]) -> list[str]:
    """Those of the files below `root` that are not built, and so may be sources.

    If the site is built right beside its sources, only Markdown and the like can be told apart.
    """
    if output and root.is_relative_to(output):
        return list(filter(is_markup, files)) if root == output else []
    built = paths.path_in(str(root), str(output)) if output else None
    return [path for path in files if not (built and path.startswith(built + "/"))]


def _may_hold_text(file: str) -> bool:
    name = file.lower()
    return os.path.splitext(name)[1][1:] not in _NO_TEXT and not name.endswith(_GENERATED)
