"""The date of each file's last commit, in one pass over each repository's history."""

import os
import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date
from functools import cache

from msgspec import structs

from sitemap_ssg.base import dates
from sitemap_ssg.base.log import Log
from sitemap_ssg.evidence.inputs import Inputs
from sitemap_ssg.model.site import Site

SHALLOW_NOTE = (
    "this is a shallow clone, so git cannot date every page; fetch the whole history "
    "(fetch-depth: 0 on GitHub, GIT_DEPTH: 0 on GitLab), or keep a state file"
)
# A git hook sets these for its own repository, which need not be the one that holds the file.
_LOCATING = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")
# Without -c, a file that only a merge changed would get an older date.
_LOG = (
    "log",
    "-c",
    "--root",
    "--name-only",
    "--no-renames",
    "--no-show-signature",
    "-z",
    "--format=/%aI %P",
)


class _GitFailedError(Exception):
    pass


def add(site: Site, inputs: Inputs) -> None:
    """Give each page the date of the last commit of its file."""
    if inputs.settings.lastmod:
        found = _commit_dates({page.file for page in site.pages if page.file}, inputs.log)
        site.pages = [
            structs.replace(page, committed=found[page.file]) if page.file in found else page
            for page in site.pages
        ]


def _commit_dates(files: Iterable[str], log: Log) -> dict[str, date]:
    """Dates for those of `files` that git tracks and whose history is there."""

    @cache
    def place(folder: str) -> tuple[str, str] | None:
        """The nearest work tree, which may be a submodule's, and the way down from it."""
        if os.path.islink(folder):
            folder = os.path.realpath(folder)
        if os.path.exists(os.path.join(folder, ".git")):
            return folder, ""
        parent, name = os.path.split(folder)
        above = place(parent) if name else None
        return above and (above[0], f"{above[1]}{name}/")

    repositories: dict[str, dict[bytes, list[str]]] = defaultdict(lambda: defaultdict(list))
    for file in files:
        folder, name = os.path.split(os.path.abspath(file))
        if (found := place(folder)) and os.path.islink(file):
            folder, name = os.path.split(os.path.realpath(file))
            found = place(folder)
        if found:
            repositories[found[0]][os.fsencode(found[1] + name)].append(file)
    result: dict[str, date] = {}
    for root, wanted in repositories.items():
        try:
            for tracked, moment in _history(root, set(wanted), log):
                result |= dict.fromkeys(wanted[tracked], moment)
        except _GitFailedError as error:
            log.note(f"no dates from git ({error})")
    return result


def _history(root: str, names: set[bytes], log: Log) -> Iterator[tuple[bytes, date]]:
    folder = os.fsdecode(posixpath.commonpath([posixpath.dirname(name) for name in names])) or "."
    # A file that was once committed and is now only built must not get that old date.
    names &= set(_git(root, "ls-files", "-z", "--", folder))
    if not names:
        return
    moment, is_known = None, False
    for field in _git(root, "-c", "log.follow=false", *_LOG, "--", folder):
        if field.startswith(b"/"):  # A commit; no file's name starts so.
            written, *parents = field[1:].decode().split()
            moment = dates.parse(written)
            # In a shallow clone, the oldest commit seems to add every file.
            is_known = bool(parents) or not _is_shallow(root)
        elif (name := field.removeprefix(b"\n")) in names:
            names.remove(name)
            if moment and is_known:
                yield name, moment
            else:
                log.note(SHALLOW_NOTE)
            if not names:
                return


def _is_shallow(root: str) -> bool:
    return b"".join(_git(root, "rev-parse", "--is-shallow-repository")).strip() == b"true"


def _git(root: str, *arguments: str) -> Iterator[bytes]:
    """The NUL-separated fields that git prints, as they come, so that a caller can stop early."""
    import subprocess

    environment = {name: value for name, value in os.environ.items() if name not in _LOCATING}
    command = ["git", "--literal-pathspecs", "-C", root, *arguments]
    try:
        process = subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, env=environment
        )
    except OSError as error:
        raise _GitFailedError("git is not installed") from error
    with process:
        assert process.stdout is not None and process.stderr is not None
        rest = b""
        while chunk := process.stdout.read(1 << 16):
            *fields, rest = (rest + chunk).split(b"\0")
            yield from fields
        yield rest
        complaint = process.stderr.read().decode(errors="replace")
        if process.wait():
            raise _GitFailedError(complaint.partition("\n")[0].removeprefix("fatal: "))
