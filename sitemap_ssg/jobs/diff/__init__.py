"""What a change does to the URLs that a site has published."""

from typing import Unpack

from msgspec import structs

from sitemap_ssg.base import urls
from sitemap_ssg.base.log import Log, Progress, Say, say_as_warning
from sitemap_ssg.base.memory import collector_paused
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
    progress: Progress | None = None,
    settings: Settings | None = None,
    **options: Unpack[DiffKeywords],
) -> Diff:
    """Compare what was published with a sitemap, or with a built folder, which gives `fates`.

    `old` is a sitemap, a live site, an earlier build, a state file, or a list or an export. If
    `old` is None, every URL counts as added.
    """
    from sitemap_ssg.jobs.diff.built import built_folder
    from sitemap_ssg.jobs.diff.change import SiteChange
    from sitemap_ssg.jobs.diff.moves import find_moves

    settings, log = settings_for("diff", options, settings), Log()
    with collector_paused():
        build = built_folder(new, settings, log, progress)
        if build is None:
            return diff_of_sitemaps(old, new, settings, say)
        change = SiteChange(old, build, settings, log, progress)
        targets = {move.url: move.to for move in find_moves(change, is_gate=True)}
    log.tell(say)
    fates = [
        structs.replace(fate, to=targets.get(fate.url, fate.to)) for fate in change.diff.fates or ()
    ]
    return structs.replace(change.diff, fates=fates)


def diff_of_sitemaps(old: Location | None, new: Location, settings: Settings, say: Say) -> Diff:
    """As `diff`, with no fates: a folder stands for the sitemaps in it, and no page is read."""
    from sitemap_ssg.jobs.diff.reading import PublishedReader

    log = Log()
    # The `user` setting may be meant for either site, so it is sent only where a 401 asks for it.
    origins = {urls.origin(urls.web_address(str(side))) for side in (old, new) if urls.is_web(side)}
    reader = PublishedReader(settings, log, settings.base_url or "", waits_for_401=len(origins) > 1)
    listed = reader.read(new).dates  # First, since a build that failed is the likelier fault.
    result = compare(Published() if old is None else reader.read(old), listed)
    log.tell(say)
    return result
