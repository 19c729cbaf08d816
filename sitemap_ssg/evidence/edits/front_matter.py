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

# A key whose name has one of these is no part of the page's own content, even where it is shown.
_GROUPINGS = re.compile(r"tags?\b|categor|author|series|taxonom")
_DATES = re.compile(r"(?<![a-z])(pub|publish|expiry)?date|lastmod|modified|updated|created")
# No theme shows these, and their values are so short that a page may have them by chance.
_SETTINGS = re.compile(r"^(lang|layout|template|weight|slug|url|permalink|draft)$")
_LINE = re.compile(r"""([\w-]+)["']?[ \t]*[:=][ \t"']*(.*?)["',; \t]*$""", re.M)

Values = dict[str, list[str]]
"""By their keys in lower case, with dots between nested ones."""


def changes_page(edit: Edit, page: Page) -> str:
    """Why the edit counts for the source's own page, its title aside; nothing if it does not."""
    new, old = _values(edit.after.header, edit.path), _values(edit.before.header, edit.old_path)
    if _is_draft(old) and not _is_draft(new):
        return "it publishes the page"
    # Pelican's `Status: published` is its default, and bylines have that word.
    changed = (one for one in _changed(new, old) if one != ("status", "published"))
    shown = (key for key, value in changed if _is_shown(value, edit, page))
    return next((f"the page shows its {key}" for key in shown), "")


def _changed(new: Values, old: Values) -> Iterator[tuple[str, str]]:
    """Each key and value that would change a page which shows it."""
    # A value that only moves into another table is the same.
    known = {(key.rpartition(".")[2], value) for key, values in old.items() for value in values}
    for key, values in new.items():
        if key != "title" and not any(one.search(key) for one in (_GROUPINGS, _DATES, _SETTINGS)):
            # What is left of a list tells whether the page showed what was taken from it.
            has_shrunk = len(values) < len(old.get(key, ()))
            name = key.rpartition(".")[2]
            yield from ((key, one) for one in values if has_shrunk or (name, one) not in known)


def under_their_titles(edit: Edit) -> tuple[str, str]:
    """Both bodies. A title that differs stands above its body, unless it is that one's heading."""
    new, old = _title(edit.after, edit.path), _title(edit.before, edit.old_path)
    return (
        edit.after.body if new in (old, edit.after.heading) else f"{new}\n\n{edit.after.body}",
        edit.before.body if old in (new, edit.before.heading) else f"{old}\n\n{edit.before.body}",
    )


def moves_listing(edit: Edit, use: Use) -> str:
    """Why the edit of a member's source counts for a listing, its body aside."""
    after, before = edit.after, edit.before
    if after.header == before.header and (after.title or after.heading == before.heading):
        return ""
    new, old = _values(after.header, edit.path), _values(before.header, edit.old_path)
    steps = urls.without_index(use.page.path).removesuffix(".html").split("/")
    # Pelican numbers a tag's later pages at the end of its name.
    names = {_slug(name) for step in steps for name in (step, step.rstrip("0123456789"))}
    # Where the address names a key, as /genres/jazz/ does, no other key leads to this listing.
    keys = (new.keys() & steps) or set(filter(_GROUPINGS.search, {*new, *old}))
    is_gained = bool(names & _groups(new, keys)) and not names & _groups(old, keys)
    if is_gained or (_is_draft(old) and not _is_draft(new)):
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


def _groups(values: Values, keys: set[str]) -> set[bytes]:
    """The tags and the like that a source has under these keys."""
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
        or any(one.lower() in ("draft", "hidden") for one in values.get("status", ()))
    )


def _is_shown(value: str, edit: Edit, page: Page) -> bool:
    """Whether the page has the value more often than the rest of the source would explain."""
    target = value.lstrip("./")
    if {".", "/"} & set(target) and f"{target}\n" in f"{page.content.main_links}\n":
        return target not in edit.after.body
    sought = words(prose.without_markup(value))
    written = words(f"{edit.after.title} {prose.without_markup(edit.after.body)}")
    shown = words(page.content.text)
    return bool(sought) and phrase(shown).count(phrase(sought)) > phrase(written).count(
        phrase(sought)
    )


def _title(source: prose.Prose, path: str) -> str:
    return " ".join(_values(source.header, path).get("title", ()))


@lru_cache(maxsize=4096)
def _values(header: str, path: str) -> Values:
    try:
        parsed = markdown.split(path, header, markdown.Dialect(has_key_lines=True))[0]
    except SitemapError:
        parsed = None
    found: Values = {}
    # An old version may be broken, and some front matter is a script.
    for key, value in _flattened(parsed, "") if parsed else _LINE.findall(header):
        found.setdefault(key.lower(), []).append(" ".join(value.split()))
    return found


def _flattened(value: Any, key: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _flattened(inner, f"{key}.{name}".lstrip("."))
    elif isinstance(value, list):
        for item in value:
            yield from _flattened(item, key)
    elif value is not None:
        yield key, str(value)
