"""Compare pages by their paths alone. Every path here is below the site's base."""

import re
import unicodedata
from functools import lru_cache

from msgspec import Struct

from sitemap_ssg.base import languages, urls
from sitemap_ssg.extract.shingles import words

_PAGE_ENDING = re.compile(r"(?:(?:^|/)index)?\.(?:html?|php|aspx?|jsp|[sx]html)$|/$", re.I)
_README = re.compile(r"(^|/)readme$")
_SEPARATORS = re.compile(r"[ _-]+")
_VERSION = re.compile(
    # A word such as `v2`, `v1.x` or `3.11`, anywhere in the path.
    r"(?<![^\W_])(?:v(\d+(?:\.(?:\d+|x))*)|(\d+(?:\.(?:\d+|x))+))(?![^\W_])"
    # A whole segment such as `2` or `latest`.
    r"|(?<![^/])(\d+|latest|stable|next|nightly|master|main|dev)(?![^/])"
)


def bare(path: str) -> str:
    """The path without the ending that a generator or a server chose for it."""
    path, mark, query = urls.without_tracking(path).partition("?")
    return _PAGE_ENDING.sub("", urls.decoded(path)) + mark + query


def folded(path: str) -> str:
    """As `bare`, and without what generators change when they make a slug of a file's name."""
    name = unicodedata.normalize("NFC", bare(path)).casefold()
    return _SEPARATORS.sub("-", _README.sub("", name))


def name_of(path: str) -> str:
    """The last segment, which the versions and translations of a page mostly have in common."""
    return folded(path).rpartition("/")[2]


def shared_words(path: str, other: str) -> int:
    """How many words both paths have."""
    return len(set(words(bare(path))).intersection(words(bare(other))))


class Edition(Struct, frozen=True):
    """The languages and versions that a path names."""

    languages: frozenset[str]
    versions: frozenset[str]

    def contradicts(self, other: "Edition") -> bool:
        """Whether each path names a language, or a version, that the other does not.

        `fr/` contradicts `en/`. A path with no language does not, since a site may drop `en/`.
        """
        pairs = (self.languages, other.languages), (self.versions, other.versions)
        return any(left - right and right - left for left, right in pairs)


@lru_cache(maxsize=1 << 16)
def edition_of(path: str) -> Edition:
    """The path's edition. A language may be a folder (`fr/tea/`) or a suffix (`tea.fr.html`)."""
    plain = bare(path).lower()
    *folders, name = plain.split("/")
    codes = filter(languages.is_language_folder, (*folders, name.rpartition(".")[2]))
    versions = ("".join(groups) for groups in _VERSION.findall(plain))
    return Edition(frozenset(map(languages.spelled, codes)), frozenset(versions))
