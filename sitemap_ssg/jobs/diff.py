"""What changed between two sitemaps."""

from functools import partial
from typing import Unpack

from sitemap_ssg.base import urls
from sitemap_ssg.base.log import Log, Say, say_as_warning
from sitemap_ssg.disk.streams import Location
from sitemap_ssg.model.diff import Diff
from sitemap_ssg.model.published import Published
from sitemap_ssg.policy.comparison import compare
from sitemap_ssg.settings import Settings
from sitemap_ssg.settings.jobs import settings_for
from sitemap_ssg.settings.keywords import DiffKeywords


def diff(
    old: Location | None,
    new: Location,
    *,
    say: Say = say_as_warning,
    settings: Settings | None = None,
    **options: Unpack[DiffKeywords],
) -> Diff:
    """Compare two sitemaps, files or URLs, following indexes. With no `old`, every URL is added."""
    from sitemap_ssg.sitemaps.walk import read_whole

    settings, log = settings_for("diff", options, settings), Log()
    # One `user` cannot say which of two sites it is for.
    origins = {urls.origin(urls.web_address(str(one))) for one in (old, new) if urls.is_web(one)}
    read = partial(read_whole, settings=settings, log=log, waits_for_401=len(origins) > 1)
    before, after = Published(), Published()
    before.add(() if old is None else read(old))
    after.add(read(new))
    result = compare(before, after.dates)
    log.tell(say)
    return result
