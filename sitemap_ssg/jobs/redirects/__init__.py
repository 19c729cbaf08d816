"""Where each lost page went, and the redirects that say so."""

import os
from pathlib import Path
from typing import Unpack, get_args

from sitemap_ssg.base.log import Log, Progress, Say, quoted, say_as_warning
from sitemap_ssg.base.memory import collector_paused
from sitemap_ssg.disk.streams import Location
from sitemap_ssg.errors import SettingsError
from sitemap_ssg.jobs.diff.built import BuiltFolder, built_folder
from sitemap_ssg.jobs.diff.change import SiteChange
from sitemap_ssg.jobs.diff.moves import find_moves
from sitemap_ssg.jobs.redirects import formats
from sitemap_ssg.jobs.redirects.output import RedirectWriter
from sitemap_ssg.model.move import Move, RedirectFormat
from sitemap_ssg.policy.loss import require_own_urls
from sitemap_ssg.settings import Settings
from sitemap_ssg.settings.jobs import settings_for
from sitemap_ssg.settings.keywords import RedirectsKeywords


class Redirects:
    """A change's lost URLs: `moves` has those with a sure target, and `unpaired` the others."""

    def __init__(
        self, moves: list[Move], unpaired: list[str], build: BuiltFolder, say: Say
    ) -> None:
        self.moves, self.unpaired = moves, unpaired
        self._build, self._say = build, say

    def to_dict(self) -> dict[str, object]:
        """What `redirects --json` prints."""
        return {"moves": [move.to_dict() for move in self.moves], "unpaired": self.unpaired}

    def render(self, format: RedirectFormat | None = None) -> str:
        """The rules as text. The default format is that of the site's host, and otherwise CSV."""
        if _checked(format) == "html":
            raise SettingsError("stubs are files; name the folder for them with -o")
        writer = RedirectWriter(self.moves, self.unpaired, self._build)
        text = writer.text(format or formats.of_host(self._build.site.hosting))
        writer.log.tell(self._say)
        return text

    def write(
        self, path: str | os.PathLike[str], format: RedirectFormat | None = None
    ) -> list[Move]:
        """Add the rules to a file, or stubs to a folder, and return the moves that were added.

        Nothing is removed. With no `format`, the file's name decides it, or else the site's host.
        """
        writer, file = RedirectWriter(self.moves, self.unpaired, self._build), Path(path)
        if _checked(format) == "html":
            added = writer.add_stubs(file)
        elif file.is_dir():
            raise SettingsError(f"{file} is a folder; name a file, or ask for stubs with -f html")
        else:
            name = formats.of_file(file, format) or formats.of_host(self._build.site.hosting)
            added = writer.add_rules(file, name)
        writer.log.tell(self._say)
        return added


def redirects(
    old: Location,
    new: Location,
    *,
    say: Say = say_as_warning,
    progress: Progress | None = None,
    settings: Settings | None = None,
    **options: Unpack[RedirectsKeywords],
) -> Redirects:
    """Pair each URL that the built folder `new` has lost with the page that it became.

    `old` is what `diff` takes. Nothing is written until the result's `write` is called.
    """
    settings, log = settings_for("redirects", options, settings), Log()
    with collector_paused():
        build = built_folder(new, settings, log, progress)
        if build is None:
            raise SettingsError(
                f"redirects needs a built folder as NEW, and {quoted(os.fspath(new))} is none"
            )
        change = SiteChange(old, build, settings, log, progress)
        require_own_urls(change.diff)
        moves = find_moves(change)
    log.tell(say)
    paired = {move.url for move in moves}
    return Redirects(moves, [url for url in change.lost if url not in paired], build, say)


def _checked(format: str | None) -> str | None:
    if format is not None and format not in get_args(RedirectFormat):
        known = ", ".join(get_args(RedirectFormat))
        raise SettingsError(f"{quoted(format)} is no format of redirects; choose from {known}")
    return format
