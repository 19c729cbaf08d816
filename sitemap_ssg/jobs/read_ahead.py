"""Read a build's pages on another core, while its generator is still writing the rest."""

import os
import pickle
import sys
import weakref
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import IO

from sitemap_ssg.disk import workers
from sitemap_ssg.disk.loader import Loader
from sitemap_ssg.errors import SitemapError
from sitemap_ssg.evidence.inputs import Inputs
from sitemap_ssg.extract.files import read_html
from sitemap_ssg.extract.html import Wanted
from sitemap_ssg.settings import Settings

FEWEST_PAGES = 50
"""A smaller site is read at the end, in less time than another process takes to start."""


class ReadAhead:
    """Saves time in `publish_build`, and changes no result: a file that changes is read again."""

    def __init__(self, project: Path, settings: Settings) -> None:
        """`project` and `settings` are those that `publish_build` will get."""
        self._project, self._settings = project, settings
        self._waiting: list[str] = []
        self._pipes: tuple[IO[bytes], IO[bytes]] | None = None
        # Windows lets no one replace a file that is being read, which could fail the build.
        self._is_on = workers.cores() > 1 and sys.platform != "win32"
        self._stack = ExitStack()
        weakref.finalize(self, self._stack.close)  # A build that fails just drops this object.

    def __reduce__(self) -> tuple[object, ...]:
        """Another plugin may copy or pickle the config that holds ours. A copy starts afresh."""
        return ReadAhead, (self._project, self._settings)

    def add(self, file: str | os.PathLike[str]) -> None:
        """Name an HTML file that has just been written."""
        if not self._is_on:
            return
        self._waiting.append(os.path.abspath(file))
        try:
            if self._pipes is None and len(self._waiting) >= FEWEST_PAGES:
                wanted = Inputs(self._settings, folder=self._project).wanted
                self._pipes = workers.start_python((_read, [wanted]), self._stack)
            if self._pipes:
                workers.send(self._waiting, self._pipes[0])
                self._waiting = []
        except (OSError, SitemapError):  # The run itself will meet the cause, if it matters.
            self._is_on = False


def loader_of(ahead: ReadAhead | None) -> Loader:
    """End the reading, and give a loader that remembers the pages that were read."""
    if ahead and ahead._pipes and ahead._is_on:
        ahead._is_on = False
        with ahead._stack, suppress(OSError):
            # Closing the pipe would not do: the generator's own forks may hold it open.
            workers.send(None, ahead._pipes[0])
            loaders: list[Loader] = workers.receive(ahead._pipes[1]) or [Loader()]
            return loaders[0]
    return Loader()


def _read(wanted: Wanted) -> Loader:
    """Run in the worker: read the files that are named on standard input."""
    loader = Loader(remembers=True)
    for files in iter(partial(pickle.load, sys.stdin.buffer), None):
        for file in files:  # One at a time, so that this worker starts none of its own.
            loader.read(read_html, [(file, wanted)])
    return loader
