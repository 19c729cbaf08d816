"""Reads many files on all cores. A second reading can skip the files that have not changed."""

import os
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from sitemap_ssg.base.log import Progress
from sitemap_ssg.disk import workers

Stamp = tuple[int, ...]
Result = TypeVar("Result")
Job = TypeVar("Job", bound=tuple[Any, ...])
"""A file's name, and whatever else is needed to read it."""


class Loader:
    """Runs reading jobs. One that `remembers` reads again only the files that have changed."""

    def __init__(self, progress: Progress | None = None, *, remembers: bool = False) -> None:
        self._progress = progress
        self.remembers = remembers
        self._memory: dict[tuple[object, str], tuple[object, Any]] = {}
        """For each function and file: the stamp and the job as they were, and the result."""
        self._asked: set[tuple[object, str]] = set()

    def forget_the_rest(self) -> None:
        """Keep only the files that were asked for since the last call."""
        self._memory = {key: kept for key, kept in self._memory.items() if key in self._asked}
        self._asked = set()

    def read(self, function: Callable[[Job], Result], jobs: Sequence[Job]) -> list[Result]:
        """The result of `function` for each job, in order. A job starts with its file's name."""
        if not self.remembers:
            return workers.spread(function, jobs, self._progress)
        memory = self._memory
        self._asked.update((function, job[0]) for job in jobs)
        # Stamps are taken first, so that a file which changes while it is read is stale next time.
        stamps = [(stamp_of(job[0]), job) for job in jobs]
        stale = [
            (stamp, job)
            for stamp, job in stamps
            if memory.get((function, job[0]), (None,))[0] != (stamp, job)
        ]
        fresh = workers.spread(function, [job for _, job in stale], self._progress)
        for (stamp, job), result in zip(stale, fresh, strict=True):
            self.remember(function, job, stamp, result)
        return [memory[function, job[0]][1] for job in jobs]

    def remember(
        self, function: Callable[[Job], Result], job: Job, stamp: Stamp, result: Result
    ) -> None:
        """Keep the result of a job for as long as its file has that stamp."""
        self._memory[function, job[0]] = (stamp, job), result


def stamp_of(location: str) -> Stamp:
    """A value that differs once the file has changed. It is empty if there is no such file."""
    try:
        status = os.stat(location)
    except OSError:
        return ()
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
