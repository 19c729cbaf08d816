"""Which edits to a source's front matter change its page, or a listing that it is on."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from sitemap_ssg.base import urls
from sitemap_ssg.base.datafile import is_false, is_true
from sitemap_ssg.errors import SitemapError
from sitemap_ssg.evidence.edits.edit import Edit, Use
from sitemap_ssg.extract import markdown, prose
from sitemap_ssg.extract.shingles import phrase, words
from sitemap_ssg.model.page import Page

# Keys that sort a page into groups, such as `tags` and `categories`. Their values are no part of
# the page's own content, even where a theme shows them.
_GROUPINGS = re.compile(r"tags?\b|categor|author|series|taxonom")
# Keys of dates, such as `pubdate` and `last_modified_at`. Those are no content either.
_DATES = re.compile(r"(?<![a-z])(pub|publish|expiry)?date|lastmod|modified|updated|created")
# Keys that no theme shows, such as `layout`. A page may have their short values by chance.
_SETTINGS = re.compile(r"^(lang|layout|template|weight|slug|url|permalink|draft)$")
# Keys that place a page in a menu or between two others, such as `sidebar_label` and `next`.
# Some themes put those menus inside the main element.
_NAVIGATION = re.compile(
    r"(prev|previous|next|parent)([_-]?(page|post|section|url|link))?(\.|$)"
    r"|(nav|sidebar|pagination)[_.]|linktitle$"
)
# A key and its value on one line: `title: Tea`, `title = "Tea"` or `"title": "Tea",`.
_LINE = re.compile(r"""([\w-]+)["']?[ \t]*[:=][ \t"']*(.*?)["',; \t]*$""", re.M)

Values = dict[str, list[str]]
"""The values of front matter, by keys in lower case. A nested key is spelled `params.summary`."""


def changes_page(edit: Edit, page: Page) -> str:
    """Why an edit to front matter counts for its own page, or "" if it does not.

    The title is not judged here. See `under_their_titles`.
    """
    new, old = _values(edit.after.header, edit.path), _values(edit.before.header, edit.old_path)
    if _is_draft(old) and not _is_draft(new):
        return "it publishes the page"
    for key, value in _changed(new, old):
        # Pelican's `Status: published` is its default, and bylines have that word.
        if (key, value) == ("status", "published") or _NAVIGATION.match(key):
            continue
        if _is_shown(value, edit, page):
            return f"the page shows its {key}"
    return ""


def _changed(new: Values, old: Values) -> Iterator[tuple[str, str]]:
    """Each key and value that would change a page which shows it."""
    # A value that only moves into another table is the same.
    known = {(key.rpartition(".")[2], value) for key, values in old.items() for value in values}
    for key, values in new.items():
        if key == "title" or _GROUPINGS.search(key) or _DATES.search(key) or _SETTINGS.search(key):
            continue
        # If the page shows what is left of a list, it also showed the item that was removed.
        has_shrunk = len(values) < len(old.get(key, ()))
        name = key.rpartition(".")[2]
        yield from ((key, value) for value in values if has_shrunk or (name, value) not in known)


def under_their_titles(edit: Edit) -> tuple[str, str]:
    """The new and the old body, each below its title if the title has changed.

    A title that repeats the body's heading is not added. So moving a title between the front
    matter and a heading changes nothing.
    """
    new, old = _title(edit.after, edit.path), _title(edit.before, edit.old_path)
    return (
        edit.after.body if new in (old, edit.after.heading) else f"{new}\n\n{edit.after.body}",
        edit.before.body if old in (new, edit.before.heading) else f"{old}\n\n{edit.before.body}",
    )


def moves_listing(edit: Edit, use: Use) -> str:
    """Why an edit to a member's front matter or title counts for a listing, or "" if it doesn't."""
    after, before = edit.after, edit.before
    if after.header == before.header and (after.title or after.heading == before.heading):
        return ""
    new, old = _values(after.header, edit.path), _values(before.header, edit.old_path)
    if _joins_group(new, old, use.page) or (_is_draft(old) and not _is_draft(new)):
        return "it puts the page on this listing"
    if not use.entry:
        return ""
    title = _title(after, edit.path) or after.heading
    if title != (_title(before, edit.old_path) or before.heading):
        return "it changes a title that is listed"
    for key, value in _changed(new, old):
        sought = words(prose.without_markup(value))
        is_listed = len(sought) > 1 and phrase(sought) in use.entry
        if is_listed and phrase(sought) not in phrase(words(f"{title} {after.body}")):
            return f"the page shows its {key}"
    return ""


def _joins_group(new: Values, old: Values, listing: Page) -> bool:
    """Whether a source gained the tag, category or the like that the listing's address names."""
    steps = urls.without_index(listing.path).removesuffix(".html").split("/")
    # Pelican numbers a tag's later pages at the end of its name, as in tag/tea2.html.
    names = {_slug(name) for step in steps for name in (step, step.rstrip("0123456789"))}
    # Where the address names a key, as /genres/jazz/ does, no other key leads to this listing.
    groupings = set(filter(_GROUPINGS.search, {*new, *old}))
    kinds = set(map(_kind, steps[:-1]))
    named = (new.keys() & steps) | {key for key in groupings if key.partition(".")[0] in steps}
    keys = named or {key for key in groupings if _kind(key) in kinds} or groupings
    return bool(names & _groups(new, keys)) and not names & _groups(old, keys)


def _kind(name: str) -> str:
    """What a key and a folder for the same grouping have in common, as `tags` and `tag` do."""
    found = _GROUPINGS.search(name)
    return found[0].removesuffix("s") if found else ""


def _groups(values: Values, keys: set[str]) -> set[bytes]:
    """The slugs of the tags and the like that a source has under these keys."""
    items = (item for key in keys for item in values.get(key, ()))
    names = (name for item in items for name in (item, *item.split(",")))
    return set(map(_slug, names)) - {b""}


def _slug(name: str) -> bytes:
    from text_unidecode import unidecode

    return b"".join(words(unidecode(name)))


def _is_draft(values: Values) -> bool:
    return (
        any(map(is_true, values.get("draft", ())))
        or any(map(is_false, values.get("published", ())))
        or any(status.lower() in ("draft", "hidden") for status in values.get("status", ()))
    )


def _is_shown(value: str, edit: Edit, page: Page) -> bool:
    """Whether the page has the value more often than the rest of the source would explain."""
    target = value.lstrip("./")
    if {".", "/"} & set(target) and f"{target}\n" in f"{page.content.main_links}\n":
        return target not in edit.after.body
    if not (sought := words(prose.without_markup(value))):
        return False
    written = phrase(words(f"{edit.after.title} {prose.without_markup(edit.after.body)}"))
    shown = phrase(words(page.content.text))
    return shown.count(phrase(sought)) > written.count(phrase(sought))


def _title(source: prose.Prose, path: str) -> str:
    return " ".join(_values(source.header, path).get("title", ()))


@lru_cache(maxsize=4096)
def _values(header: str, path: str) -> Values:
    try:
        parsed = markdown.split(path, header, markdown.Dialect(has_key_lines=True))[0]
    except SitemapError:
        parsed = None
    # An old version may be broken, and some front matter is a script. Those are read by lines.
    pairs = _flattened(parsed, "") if parsed else _LINE.findall(header)
    values: Values = {}
    for key, value in pairs:
        values.setdefault(key.lower(), []).append(" ".join(value.split()))
    return values


def _flattened(value: Any, key: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _flattened(inner, f"{key}.{name}".lstrip("."))
    elif isinstance(value, list):
        for item in value:
            yield from _flattened(item, key)
    elif value is not None:
        yield key, str(value)
