"""Entries that a person wrote down. There is no page to judge, so only the settings apply."""

from collections.abc import Iterable
from datetime import date

from msgspec import structs

from sitemap_ssg.base import dates, urls
from sitemap_ssg.base.log import Log
from sitemap_ssg.model.entry import Entry
from sitemap_ssg.model.outcome import Outcome, Provenance
from sitemap_ssg.model.reasons import Reason, Skipped
from sitemap_ssg.model.site import Declared, Site
from sitemap_ssg.policy.dating.written import unless_future
from sitemap_ssg.policy.rules import Screen
from sitemap_ssg.policy.selection import Selection
from sitemap_ssg.settings import Settings

# The settings that can change or drop an entry. Most lists are read with all of them at their
# defaults, which lets each entry pass untouched.
_SHAPING = (
    "include exclude exclude_regex max_depth url_style rules priority lastmod images hreflang"
).split()


def decide_declared(
    declared: Iterable[Declared], site: Site, settings: Settings, log: Log, origin: str = ""
) -> Outcome:
    """List or skip each entry, by those of the policy's rules that need only its URL.

    If an `origin` is given, entries that are elsewhere are off-site.
    """
    selection = Selection(settings, ranks_by_depth=site.ranks_by_depth)
    screen = Screen(site, settings)
    is_shaped = site.ranks_by_depth or any(
        getattr(settings, name) != getattr(Settings(), name) for name in _SHAPING
    )
    explains = settings.report or settings.verbose  # Millions of records would be costly.
    outcome = Outcome()
    entries = outcome.entries
    on_site = origin + "/"
    for item in declared:
        entry, objection = item.entry, item.objection
        if origin and not entry.url.startswith(on_site):
            objection = Reason.OFF_SITE, f"not on {origin}"
        if entry.lastmod and not unless_future(entry.lastmod, item.label, log):
            entry = structs.replace(entry, lastmod=None)
        if is_shaped and not objection:
            path = _path(entry.url, site.base_url)
            entry = _shaped(entry, path, selection, settings)
            objection = screen(entry.url, path)
        if objection is None and entries.setdefault(entry.url, entry) is not entry:
            entries[entry.url] = max(entries[entry.url], entry, key=_worth)
            objection = Reason.DUPLICATE, "given before"
        if objection:
            outcome.skipped.append(Skipped(entry.url, item.label, *objection))
        elif explains:
            outcome.provenance[entry.url] = Provenance(item.label)
    for url, past in selection.past_limit((urls.depth_of(url), url) for url in entries).items():
        label = outcome.provenance.pop(url, Provenance("")).label
        outcome.skipped.append(Skipped(entries.pop(url).url, label, *past))
    add_extra_urls(outcome, site.base_url, selection, settings)
    return outcome


def add_extra_urls(outcome: Outcome, base: str, selection: Selection, settings: Settings) -> None:
    """List the URLs that the settings add, even if skipped. Their fields overrule a page's own."""
    for extra in settings.extra_entries(base):
        if extra.url not in outcome.entries:
            outcome.put(_ruled(Entry(extra.url), _path(extra.url, base), selection), "extra_urls")
        fields = structs.asdict(_as_wanted(extra, settings)).items()
        given = {name: value for name, value in fields if value not in (None, (), "")}
        outcome.put(structs.replace(outcome.entries[extra.url], **given))


def _path(url: str, base: str) -> str:
    """The URL's path below the base, or else below its own host."""
    path = urls.below(base, url) if base else None
    return url[len(urls.origin(url)) + 1 :] if path is None else path


def _ruled(entry: Entry, path: str, selection: Selection) -> Entry:
    """The entry, with the priority and change frequency that the `rules` setting gives it."""
    priority, changefreq = selection.ruled(path)
    priority = selection.priority(urls.depth_of(path), entry.priority, priority)
    return structs.replace(entry, priority=priority, changefreq=entry.changefreq or changefreq)


def _shaped(entry: Entry, path: str, selection: Selection, settings: Settings) -> Entry:
    url = entry.url.removesuffix(path) + selection.restyled(path)
    return _as_wanted(structs.replace(_ruled(entry, path, selection), url=url), settings)


def _as_wanted(entry: Entry, settings: Settings) -> Entry:
    """The entry without the parts that the settings turn off."""
    return structs.replace(
        entry,
        priority=None if settings.priority is False else entry.priority,
        lastmod=entry.lastmod if settings.lastmod else None,
        images=entry.images if settings.images else (),
        alternates=entry.alternates if settings.hreflang else (),
    )


def _worth(entry: Entry) -> tuple[object, ...]:
    """Ranks two entries for one URL: the newer wins, then the fuller. Their order is ignored."""
    text = repr(entry.to_dict())
    return dates.instant(entry.lastmod or date.min), len(text), text
