"""Text as words, and as shingles, by which a page is recognised in its sources."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache

Shingle = tuple[bytes, bytes, bytes, bytes]
SHINGLE_WORDS = 4

_ONLY_WORDS = bytes(
    code if code > 127 or chr(code).isalnum() else 32 for code in range(256)
).lower()
# In pieces, since normalising takes quadratic time on a row of accents. `re` finds the
# first character much faster where it stands by itself.
_NOT_ASCII = re.compile(r"[^\x00-\x7f][^\x00-\x7f]{0,199}")
# Scripts with no spaces between words: Thai, Lao, Myanmar, Khmer, kana and Han.
_UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff\U00020000-\U0003ffff]"
)


def words(text: str) -> list[bytes]:
    """The words, in lower case. A Chinese or Japanese character is a word."""
    if not text.isascii():
        text = _NOT_ASCII.sub(lambda found: _spaced(found[0]), text)
    return text.encode(errors="replace").translate(_ONLY_WORDS).split()


def shingles(text: Sequence[bytes]) -> Iterator[Shingle]:
    """Each four words that follow one another."""
    return zip(text, text[1:], text[2:], text[3:], strict=False)


def shingles_of_lines(lines: bytes) -> set[Shingle]:
    """The shingles of separate passages, given as lines of words."""
    return {run for line in lines.split(b"\n") for run in shingles(line.split())}


@lru_cache(maxsize=1 << 16)
def _spaced(piece: str) -> str:
    """Generators turn quotes and dashes into typographic ones, which must part words as well."""
    letters = (
        letter if unicodedata.category(letter)[0] in "LMN" else " "
        for letter in unicodedata.normalize("NFKC", piece).casefold()
    )
    return _UNSPACED.sub(r" \g<0> ", "".join(letters))
