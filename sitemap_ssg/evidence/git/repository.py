"""Running git, with commands and flags that let nothing in a user's config change an answer.

Everything here works with git 2.25, and nothing writes to the index.
"""

import os
import subprocess
import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import cached_property
from typing import IO, Self

from sitemap_ssg import limits
from sitemap_ssg.base import paths

# A git hook sets the first four variables for its own repository, which need not be the one that
# we ask about. git refuses the other three together with GIT_LITERAL_PATHSPECS.
_NOT_INHERITED = (
    "GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_COMMON_DIR "
    "GIT_ICASE_PATHSPECS GIT_GLOB_PATHSPECS GIT_NOGLOB_PATHSPECS"
).split()
_ALWAYS_SET = {
    "GIT_NO_LAZY_FETCH": "1",  # A partial clone would fetch each missing object by itself.
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_LITERAL_PATHSPECS": "1",
    "LC_ALL": "C",
}
# Two requests are open at a time. Their names fit into any system's pipe, so writing them never
# blocks while git waits for us to read its answers.
_BLOBS_A_REQUEST = 30


class GitError(Exception):
    """git gave no answer. If git refused a command, the message is the one that git printed."""


class GitMissingError(GitError):
    """git could not be started."""


class Repository:
    """One work tree. In a `with` block, a single git process reads all old versions of files."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.command = ["git", "-C", root]
        inherited = (item for item in os.environ.items() if item[0] not in _NOT_INHERITED)
        self.environment = dict(inherited) | _ALWAYS_SET
        self._stack = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._stack.close()

    def run(self, *arguments: str, lines: Iterable[str] = (), may_fail: bool = False) -> str:
        """What a command prints, given these `lines` as its input."""
        try:
            done = subprocess.run(
                [*self.command, *arguments],
                input="".join(line + "\n" for line in lines).encode(),
                capture_output=True,
                env=self.environment,
                check=False,
            )
        except OSError as error:
            raise GitMissingError("git is not installed") from error
        if done.returncode and not may_fail:
            said = done.stderr.decode(errors="replace").splitlines() or ["git failed"]
            fatal = next((line for line in said if line.startswith("fatal: ")), said[-1])
            raise GitError(fatal.removeprefix("fatal: "))
        # On Windows, `os.fsdecode` raises for a name that is not UTF-8, which a commit may hold.
        return done.stdout.decode(sys.getfilesystemencoding(), "surrogateescape")

    def tracked(self) -> list[str]:
        """The path of every tracked file, with those in submodules, as the disk spells it."""
        return list(dict.fromkeys(map(paths.disk_spelling(self.root), self._ls_files())))

    def respelled(self, asked: Collection[str]) -> dict[str, str]:
        """git's spelling of each of these paths that it tracks in another case or Unicode form."""
        on_disk, wanted = paths.disk_spelling(self.root), set(map(paths.folded, asked))
        alike = {path for path in self._ls_files() if paths.folded(path) in wanted}
        by_disk = {on_disk(path): path for path in sorted(alike)}
        spellings = {path: by_disk.get(on_disk(path)) for path in asked if path not in alike}
        return {path: in_git for path, in_git in spellings.items() if in_git}

    def _ls_files(self) -> list[str]:
        return self.run("ls-files", "-z", "--recurse-submodules").split("\0")[:-1]

    def modified(self, folders: Collection[str]) -> set[str]:
        """The files in these folders that have changes, staged or not."""
        # Unlike `git diff`, this obeys GIT_OPTIONAL_LOCKS and so leaves the index alone.
        flags = "--porcelain", "-z", "--untracked-files=no", "--no-renames", "--ignore-submodules"
        output = self.run("status", *flags, "--", *folders)
        return {entry[len("XY ") :] for entry in output.split("\0")}

    @cached_property
    def is_shallow(self) -> bool:
        """Whether the oldest commits are missing."""
        return self.run("rev-parse", "--is-shallow-repository").strip() == "true"

    def blobs(self, names: Sequence[str]) -> Iterator[bytes | None]:
        """The bytes of each blob, or None if it is too large.

        The caller must take every result, or the next call would get the answers that are left.
        """
        self._ask(names[:_BLOBS_A_REQUEST])
        for end in range(_BLOBS_A_REQUEST, len(names) + _BLOBS_A_REQUEST, _BLOBS_A_REQUEST):
            self._ask(names[end : end + _BLOBS_A_REQUEST])  # git unpacks those while we are busy.
            yield from map(self._answer, names[end - _BLOBS_A_REQUEST : end])

    @cached_property
    def _pipes(self) -> tuple[IO[bytes], IO[bytes]]:
        process = subprocess.Popen(
            [*self.command, "cat-file", "--batch"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=self.environment,
        )
        self._stack.enter_context(process)
        assert process.stdin is not None and process.stdout is not None
        return process.stdin, process.stdout

    def _ask(self, names: Sequence[str]) -> None:
        try:
            if names:
                os.write(self._pipes[0].fileno(), "\n".join([*names, ""]).encode())
        except OSError as error:
            raise GitError("git stopped answering") from error

    def _answer(self, name: str) -> bytes | None:
        answer = self._pipes[1]
        header = answer.readline().split()
        if header[1:2] != [b"blob"]:
            raise GitError(f"the repository lacks the object {name}")
        if (size := int(header[2])) <= limits.SOURCE_BYTES:
            return answer.read(size + 1)[:-1]
        # Skip the blob and the line break after it, without holding it all in memory.
        for left in range(size + 1, 0, -limits.MB):
            answer.read(min(left, limits.MB))
        return None
