"""Read a build's pages on another core, while its generator is still writing the rest."""

import os
import sys
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path

from sitemap_ssg.disk import workers
from sitemap_ssg.disk.assistant import Assistant
from sitemap_ssg.disk.loader import Loader, Stamp, stamp_of
from sitemap_ssg.errors import SitemapError
from sitemap_ssg.extract.files import read_html
from sitemap_ssg.extract.html import Wanted
from sitemap_ssg.inputs import Inputs
from sitemap_ssg.model.content import Content
from sitemap_ssg.settings import Settings

FEWEST_PAGES = 50
"""A smaller site is read at the end, in less time than another process takes to start."""


class ReadAhead:
    """Saves time in `publish_build`, and changes no result: a file that changes is read again."""

    def __init__(self, project: Path, settings: Settings) -> None:
        """`project` and `settings` are those that `publish_build` will get."""
        self._project, self._settings = project, settings
        self._files: list[str] = []

    def __reduce__(self) -> tuple[object, ...]:
        """Make a copy start afresh. Another plugin may copy or pickle a config that holds it."""
        return ReadAhead, (self._project, self._settings)

    def add(self, file: str | os.PathLike[str]) -> None:
        """Name an HTML file that has just been written."""
        self._files.append(os.path.abspath(file))
        if len(self._files) >= FEWEST_PAGES and (assistant := self._assistant):
            for new in self._files[len(assistant.asked) :]:
                assistant.ask(new)

    @cached_property
    def _wanted(self) -> Wanted:
        return Inputs(self._settings, folder=self._project).wanted

    @cached_property
    def _assistant(self) -> Assistant[str, tuple[Stamp, Content]] | None:
        # Windows lets no one replace a file that is being read, which could fail the build.
        if workers.cores() > 1 and sys.platform != "win32":
            with suppress(SitemapError):  # The run itself meets the same error, and reports it.
                return Assistant(partial(_read, self._wanted))
        return None


def loader_of(ahead: ReadAhead | None) -> Loader:
    """End the reading, and give a loader that remembers the pages that were read."""
    if ahead is None or not (assistant := ahead._assistant):
        return Loader()
    loader = Loader(remembers=True)
    while assistant.asked:
        loader.remember(read_html, (assistant.asked[0], ahead._wanted), *assistant.answer())
    assistant.close()
    return loader


def _read(wanted: Wanted, file: str) -> tuple[Stamp, Content]:
    """A file's stamp and content. The stamp is taken first, so a change meanwhile is noticed."""
    return stamp_of(file), read_html((file, wanted))
