"""The one comparison of what is listed now with what was published."""

from collections.abc import Mapping
from datetime import date

from msgspec import structs

from sitemap_ssg.base import dates, urls
from sitemap_ssg.model.diff import Diff
from sitemap_ssg.model.fate import Fate
from sitemap_ssg.model.outcome import Outcome
from sitemap_ssg.model.published import Published
from sitemap_ssg.model.site import Site
from sitemap_ssg.policy.fates import fates_of
from sitemap_ssg.settings import Settings

Listed = Mapping[str, date | None]
"""The URLs that are listed now, with their dates."""


def compare(published: Published, listed: Listed) -> Diff:
    """The URLs that were added, removed and changed. This gives no fates, as those need a site."""
    before = published.dates
    redated = (url for url, lastmod in listed.items() if before.get(url, lastmod) != lastmod)
    changed = sorted(
        url for url in redated if published.knows_dates and _differ(before[url], listed[url])
    )
    return Diff(
        added=sorted(listed.keys() - before.keys()),
        removed=sorted(before.keys() - listed.keys() - published.in_extra_sitemaps),
        changed=changed,
        old_size=len(before),
        dates_gained=[url for url in changed if not before[url]],
        dates_dropped=[url for url in changed if not listed[url]],
        dates_moved=[url for url in changed if before[url] and listed[url]],
        unchanged=sorted((before.keys() & listed.keys()).difference(changed)),
    )


def compare_with_site(
    published: Published, listed: Listed, site: Site, outcome: Outcome, settings: Settings
) -> Diff:
    """What differs, and the fate of each URL that went. `outcome` is the policy's, for `site`."""
    fates = fates_of(published, listed, site, outcome, settings)
    elsewhere = {one.url for one in fates if one.fate is Fate.ELSEWHERE}
    # The guard counts only this site's URLs. One that stays listed may be another site's too.
    own = (url for url in published.dates if url not in elsewhere)
    own_size = sum(url not in listed or urls.below(site.base_url, url) is not None for url in own)
    removed = [one.url for one in fates if one.url in published.dates]
    return structs.replace(
        compare(published, listed), removed=removed, fates=fates, own_size=own_size
    )


def _differ(before: date | None, after: date | None) -> bool:
    return not (before and after) or dates.instant(before) != dates.instant(after)
