"""A site as people see it: its name, its sections, and its pages' titles in their order."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain

from sitemap_ssg.base import urls
from sitemap_ssg.base.majority import least_majority
from sitemap_ssg.model.entry import Entry
from sitemap_ssg.sitemaps.common import Frame, site_name, title_of

_SEPARATOR = re.compile(" (?:[-|/~\u00ab\u00b7\u00bb\u2013\u2014\u2022\u203a]|::|--) |\uff5c")
_LEAST_SHARED = 3
_MOST_SEPARATORS = 8


def segments(url: str, base: str, most: int) -> list[str]:
    """The segments of a URL's path below the base, split at most `most` times; -1 splits all."""
    path = urls.below(base, url)
    path = urls.styled(url.partition("://")[2] if path is None else path, "bare")
    path, mark, query = path.partition("?")
    *folders, name = path.split("/", most)
    return [*folders, name + mark + query] if path or query else []


def by_section(entries: Iterable[Entry], base: str) -> dict[str, list[Entry]]:
    """The entries by their top folder, if that has pages inside it. The rest are under `""`."""
    paths = [(entry, segments(entry.url, base, 1)) for entry in entries]
    folders = {path[0] for _, path in paths if len(path) > 1}
    sections: dict[str, list[Entry]] = {}
    for entry, path in paths:
        name = path[0].partition("?")[0] if path else ""
        sections.setdefault(urls.decoded(name) if name in folders else "", []).append(entry)
    return sections


def natural(text: str) -> str:
    """A sort key that puts 2 before 10, and ignores case and accents."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return re.sub(r"\d+", lambda number: number[0].zfill(20), plain)


class Titles:
    """The titles of a site's pages, without the site's name, which a theme adds to each."""

    def __init__(self, entries: Sequence[Entry], frame: Frame) -> None:
        self._languages = frame.languages
        home = site_name(entries, frame)
        by_language: dict[str, list[str]] = {}
        for entry in entries:
            if title := title_of(entry):
                by_language.setdefault(self._languages.get(entry.url, ""), []).append(title)
        self._affixes = {code: _site_affixes(titles, home) for code, titles in by_language.items()}
        names = map(_without_separator, chain.from_iterable(self._affixes.values()))
        main = max(by_language, key=lambda code: len(by_language[code]), default="")
        fallback = next(map(_without_separator, self._affixes.get(main, ())), home)
        self.site = next((name for name in names if name in home), fallback)
        """The site's name."""

    def of(self, entry: Entry) -> str:
        """The page's own part of its title; empty if it has no title."""
        title = title_of(entry)
        shared = self._affixes.get(self._languages.get(entry.url, ""), ())
        shorter = (own for affix, own in _affixes(title).items() if affix in shared)
        return min(shorter, key=len, default=title)


def _affixes(title: str) -> Mapping[str, str]:
    """Map each suffix and prefix of a title, such as ` | Site`, to the rest of the title."""
    cuts = list(_SEPARATOR.finditer(title))[-_MOST_SEPARATORS:]
    endings = {title[cut.start() :]: title[: cut.start()] for cut in cuts}
    beginnings = {title[: cut.end()]: title[cut.end() :] for cut in cuts}
    return {affix: own for affix, own in (endings | beginnings).items() if own.strip()}


def _site_affixes(titles: list[str], home: str) -> list[str]:
    """The affixes that most titles have, or that are the home page's title; commonest first."""
    counts = Counter(affix for title in titles for affix in _affixes(title))
    least = least_majority(len(titles), at_least=_LEAST_SHARED)
    shared = (text for text in counts if counts[text] >= least or _without_separator(text) == home)
    return sorted(shared, key=lambda affix: (-counts[affix], len(affix)))


def _without_separator(affix: str) -> str:
    return re.sub(f"^(?:{_SEPARATOR.pattern})|(?:{_SEPARATOR.pattern})$", "", affix).strip()
