"""Stream the entries of a sitemap."""

from collections.abc import Iterator
from typing import Unpack

from sitemap_ssg.base.log import Log, Say, say_as_warning
from sitemap_ssg.disk.streams import Location
from sitemap_ssg.model.entry import Entry
from sitemap_ssg.settings import Settings
from sitemap_ssg.settings.jobs import settings_for
from sitemap_ssg.settings.keywords import ReadKeywords
from sitemap_ssg.sitemaps.walk import FailedSitemap, Walk


def read(
    location: Location,
    *,
    recursive: bool = True,
    say: Say = say_as_warning,
    settings: Settings | None = None,
    **options: Unpack[ReadKeywords],
) -> Iterator[Entry | FailedSitemap]:
    """Stream a sitemap's entries, as written and in order.

    A child sitemap that cannot be read is yielded as a `FailedSitemap`. A local index is followed
    to the files beside it, and a remote index only to http(s) URLs.
    """
    log = Log()
    with Walk(location, settings_for("read", options, settings), log, follow=recursive) as walk:
        yield from walk.entries()
    log.tell(say)
