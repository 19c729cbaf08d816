"""Running git, with commands and flags that let nothing in a user's config change an answer."""

import hashlib
import os
import subprocess
from collections import deque
from collections.abc import Collection, Iterable
from contextlib import ExitStack
from functools import cached_property
from itertools import islice
from typing import IO, Self

from sitemap_ssg import limits
from sitemap_ssg.disk.files import read_small

# A git hook sets these for its own repository, which need not be the one that we ask about.
_LOCATING = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")
_BLOBS_KEPT = 64
_BLOBS_AHEAD = 16


class GitError(Exception):
    """git is missing, or refused. The message is its own."""


class Repository:
    """One work tree. As a context, it keeps a single process for reading files' old versions."""

    def __init__(self, root: str) -> None:
        self.root = root
        self._stack = ExitStack()
        self._environment = {
            name: value for name, value in os.environ.items() if name not in _LOCATING
        }
        # A partial clone would fetch each missing object by itself, and might ask for a password.
        self._environment |= {"GIT_NO_LAZY_FETCH": "1", "GIT_TERMINAL_PROMPT": "0"}
        self._environment |= {
            "GIT_OPTIONAL_LOCKS": "0",
            "GIT_LITERAL_PATHSPECS": "1",
            "LC_ALL": "C",
        }
        self._expected: deque[str] = deque()
        self._blobs: dict[str, bytes] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._stack.close()

    def run(self, *arguments: str, lines: Iterable[str] = (), may_fail: bool = False) -> str:
        """What a command prints, given these `lines` as its input."""
        try:
            done = subprocess.run(
                ["git", "-C", self.root, *arguments],
                input="".join(line + "\n" for line in lines).encode(),
                capture_output=True,
                env=self._environment,
                check=False,
            )
        except OSError as error:
            raise GitError("git is not installed") from error
        if done.returncode and not may_fail:
            said = done.stderr.decode(errors="replace").splitlines() or ["git failed"]
            fatal = next((line for line in said if line.startswith("fatal: ")), said[-1])
            raise GitError(fatal.removeprefix("fatal: "))
        return os.fsdecode(done.stdout)

    def tracked(self) -> list[str]:
        """The path of every tracked file, with those in submodules."""
        return self.run("ls-files", "-z", "--recurse-submodules").split("\0")[:-1]

    def modified(self, folders: Collection[str]) -> set[str]:
        """The files in these folders that have changes, staged or not."""
        flags = "--name-only", "--no-renames", "--no-relative", "--ignore-submodules", "-z"
        # `git diff HEAD` gives both at once, but takes seconds beside many files of other folders.
        listed = (self.run("diff", *flags, *kind, "--", *folders) for kind in ([], ["--cached"]))
        return set("".join(listed).split("\0"))

    @cached_property
    def is_shallow(self) -> bool:
        """Whether the oldest commits are missing."""
        return self.run("rev-parse", "--is-shallow-repository").strip() == "true"

    def fetch_missing(self, objects: Iterable[str]) -> None:
        """In a partial clone, fetch those of these trees or blobs that it lacks, all at once."""
        wanted = self._missing.intersection(objects) if self._promisor else None
        if wanted:
            flags = "--no-tags", "--no-write-fetch-head", "--recurse-submodules=no", "--no-auto-gc"
            fetch = "fetch", self._promisor, *flags, "--filter=blob:none", "--stdin"
            self.run("-c", "fetch.negotiationAlgorithm=noop", *fetch, lines=sorted(wanted))
            del self._missing  # A new tree names blobs that were not known to be missing.

    @cached_property
    def _promisor(self) -> str:
        """The remote from which a partial clone gets what it lacks."""
        found = self.run("config", "--get-regexp", r"^remote\..*\.promisor$", "true", may_fail=True)
        return found.partition(".")[2].partition(".promisor ")[0]

    @cached_property
    def _missing(self) -> set[str]:
        listed = self.run("rev-list", "--objects", "--quiet", "--missing=print", "HEAD")
        return {line[1:] for line in listed.splitlines() if line.startswith("?")}

    @cached_property
    def _pipes(self) -> tuple[IO[bytes], IO[bytes]]:
        process = subprocess.Popen(
            ["git", "-C", self.root, "cat-file", "--batch"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=self._environment,
        )
        self._stack.enter_context(process)
        assert process.stdin is not None and process.stdout is not None
        return process.stdin, process.stdout

    def expect(self, names: Iterable[str]) -> None:
        """Have git unpack a few blobs while we are busy, since they will soon be wanted."""
        # With too many answers unread, both pipes would fill and both sides would wait.
        for name in islice(names, max(_BLOBS_AHEAD - len(self._expected), 0)):
            self._ask(name)

    def offer(self, name: str, path: str) -> None:
        """Take a blob from the work tree if that file has its bytes, to spare git the work."""
        if name not in self._blobs and name not in self._expected:
            data = read_small(os.path.join(self.root, path), limits.SOURCE_BYTES)
            stored = b"blob %d\0%b" % (len(data), data)
            if hashlib.sha1(stored, usedforsecurity=False).hexdigest() == name:
                self._keep(name, data)

    def _keep(self, name: str, data: bytes) -> None:
        if len(self._blobs) >= _BLOBS_KEPT:
            del self._blobs[next(iter(self._blobs))]
        self._blobs[name] = data

    def blob(self, name: str) -> bytes:
        """One version of a file."""
        self._ask(name)
        while name not in self._blobs:
            first = self._expected.popleft()
            self._keep(first, self._answer(first))
        return self._blobs[name]

    def _ask(self, name: str) -> None:
        if name not in self._blobs and name not in self._expected:
            try:
                os.write(self._pipes[0].fileno(), name.encode() + b"\n")
            except OSError as error:
                raise GitError("git stopped answering") from error
            self._expected.append(name)

    def _answer(self, name: str) -> bytes:
        answer = self._pipes[1]
        header = answer.readline().split()
        if header[1:2] != [b"blob"]:
            raise GitError(f"the repository lacks the object {name}")
        if (size := int(header[2])) <= limits.SOURCE_BYTES:
            return answer.read(size + 1)[:-1]
        for left in range(size + 1, 0, -limits.MB):
            answer.read(min(left, limits.MB))
        return name.encode()  # Too large to compare, so it differs from every other version.
