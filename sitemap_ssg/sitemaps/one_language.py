"""The pages of a site that are in the language of its home page."""

from collections import Counter
from collections.abc import Sequence

from sitemap_ssg.base import languages, urls
from sitemap_ssg.model.entry import Entry
from sitemap_ssg.sitemaps import contents
from sitemap_ssg.sitemaps.common import Frame


def in_home_language(entries: Sequence[Entry], frame: Frame, home: str) -> list[Entry]:
    """The entries that are in the home page's language, or whose language is unknown.

    If the home page's own language is unknown, the commonest language is taken.
    """
    stated = {entry.url: _stated_language(entry, frame) for entry in entries}
    translated = _in_language_folders(entries, frame.site_url, stated)
    tags = {url: tag or translated.get(url, "") for url, tag in stated.items()}
    wanted = tags.get(home)
    if not wanted:
        outside = [tag for url, tag in tags.items() if url not in translated]
        votes = Counter(outside or tags.values())
        wanted = max(votes, key=votes.__getitem__, default="")

    def is_wanted(entry: Entry) -> bool:
        tag = tags[entry.url]
        if tag in ("", wanted):
            return True
        # A stray `en-US` on an `en` site is no other language, but `zh-TW` beside `zh-CN` is.
        is_translation = entry.url in translated or any(
            languages.spelled(link.hreflang) == wanted for link in entry.alternates
        )
        return not is_translation and (not wanted or tag.split("-")[0] == wanted.split("-")[0])

    return list(filter(is_wanted, entries))


def _stated_language(entry: Entry, frame: Frame) -> str:
    """The page's hreflang for itself, or else its `lang`, which many themes never vary."""
    own = [languages.spelled(link.hreflang) for link in entry.alternates if link.href == entry.url]
    tag = frame.languages.get(entry.url, "")
    return tag if tag in own else next((code for code in own if code != "x-default"), tag)


def _in_language_folders(
    entries: Sequence[Entry], base: str, stated: dict[str, str]
) -> dict[str, str]:
    """By URL: the language that a page's top folder is named for.

    A folder such as `os/` or `it/` may only look like a language. It counts if one of its pages
    states that language, or if at least half of its pages have the same path outside it too.
    """
    paths = {entry.url: contents.segments(entry.url, base, 1) for entry in entries}
    folders: dict[str, list[str]] = {}
    for url, path in paths.items():
        if path and languages.is_language_folder(urls.decoded(path[0])):
            folders.setdefault(path[0], []).append(url)
    in_folders = {url for members in folders.values() for url in members}
    rests = {url: "/".join(path[1:] if url in in_folders else path) for url, path in paths.items()}
    uses = Counter(rests.values())
    translated: dict[str, str] = {}
    for folder, members in folders.items():
        tag = languages.spelled(folder)
        is_stated = any(stated[url].split("-")[0] == tag.split("-")[0] for url in members)
        namesakes = sum(bool(rests[url]) and uses[rests[url]] > 1 for url in members)
        if is_stated or namesakes * 2 >= len(members):
            translated |= dict.fromkeys(members, tag)
    return translated
