"""Text as words and as shingles, by which a page is recognised in its sources.

A shingle is four words in a row. Two texts agree where they share shingles, whatever their markup.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence

Shingle = tuple[bytes, bytes, bytes, bytes]
SHINGLE_WORDS = 4

UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff\U00020000-\U0003ffff"
"""Regex ranges of the scripts with no spaces between words: Thai, Lao, Myanmar, Khmer, CJK."""

_NOT_ASCII = re.compile(r"[^\x00-\x7f][^\x00-\x7f]*")  # `re` runs this faster than `[^...]+`.
_ONLY_WORDS = bytes(
    code if code > 127 or chr(code).isalnum() else 32 for code in range(256)
).lower()


def words(text: str) -> list[bytes]:
    """The words, in lower case. A Chinese or Japanese character is a word."""
    if not text.isascii():
        text = _NOT_ASCII.sub(lambda match: match[0].translate(_FOLDED), text)
    return text.encode(errors="replace").translate(_ONLY_WORDS).split()


def phrase(text: Sequence[bytes]) -> bytes:
    """The words, each with a space on both sides, so that `in` and `count` match whole words."""
    return b" %b " % b"  ".join(text)


def shingles(text: Sequence[bytes]) -> Iterator[Shingle]:
    """Every run of four consecutive words."""
    return zip(text, text[1:], text[2:], text[3:], strict=False)


def shingles_of_lines(lines: bytes) -> set[Shingle]:
    """The shingles of separate passages, given as lines of words."""
    return {shingle for line in lines.split(b"\n") for shingle in shingles(line.split())}


class _Folding(dict[int, str]):
    """A lazy `str.translate` table that folds case, and turns all punctuation into spaces."""

    def __missing__(self, code: int) -> str:
        letters = "".join(
            letter if unicodedata.category(letter)[0] in "LMN" else " "
            for letter in unicodedata.normalize("NFKD", chr(code)).casefold()
        )
        return self.setdefault(code, re.sub(f"[{UNSPACED}]", r" \g<0> ", letters))


_FOLDED = _Folding()
