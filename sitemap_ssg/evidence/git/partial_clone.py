"""Fetching what a partial clone lacks, from a remote that may refuse or never answer."""

import os
import signal
import subprocess
from collections.abc import Iterable
from contextlib import suppress
from tempfile import TemporaryFile

from sitemap_ssg import limits
from sitemap_ssg.evidence.git.repository import Repository


class PartialClone:
    """The objects that a repository lacks. A whole clone lacks none."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        # A partial clone has a setting such as `remote.origin.promisor true`.
        pattern = r"^remote\..*\.promisor$"
        setting = repository.run("config", "--get-regexp", pattern, "true", may_fail=True)
        self._remote = setting.partition(".")[2].partition(".promisor ")[0]
        self.missing = self._find_missing() if self._remote else set()
        self.has_failed = False
        """The remote did not give what it was asked for, and is not asked again."""

    def fetch(self, objects: Iterable[str]) -> None:
        """Fetch those of these trees or blobs that are missing, all at once."""
        if self.missing and not self.has_failed and (wanted := self.missing.intersection(objects)):
            self._ask_remote(sorted(wanted))
            self.missing = self._find_missing()  # A new tree names more blobs.
            self.has_failed = not self.missing.isdisjoint(wanted)

    def _find_missing(self) -> set[str]:
        flags = "--objects", "--quiet", "--missing=print"
        output = self._repository.run("rev-list", *flags, "HEAD", "--")
        return {line[1:] for line in output.splitlines() if line.startswith("?")}

    def _ask_remote(self, wanted: list[str]) -> None:
        """Run `git fetch`, and wait for as long as it reports progress, up to a limit."""
        flags = "--no-tags", "--no-write-fetch-head", "--recurse-submodules=no", "--no-auto-gc"
        fetch = "fetch", self._remote, *flags, "--progress", "--filter=blob:none", "--stdin"
        with TemporaryFile() as names, TemporaryFile() as progress:
            names.write("\n".join([*wanted, ""]).encode())
            names.seek(0)
            process = subprocess.Popen(
                [*self._repository.command, "-c", "fetch.negotiationAlgorithm=noop", *fetch],
                stdin=names,
                stdout=progress,
                stderr=progress,
                env=self._repository.environment,
                start_new_session=True,  # ssh can then ask for no password, and is ended with git.
            )
            try:
                for _ in range(limits.FETCH_SECONDS // limits.FETCH_SILENT_SECONDS):
                    reported = os.fstat(progress.fileno()).st_size
                    with suppress(subprocess.TimeoutExpired):
                        process.wait(limits.FETCH_SILENT_SECONDS)
                    if os.fstat(progress.fileno()).st_size == reported:
                        break
            finally:
                if process.poll() is None and hasattr(os, "killpg"):
                    os.killpg(process.pid, signal.SIGTERM)
                process.kill()
                process.wait()
