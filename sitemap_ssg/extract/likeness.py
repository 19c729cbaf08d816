"""Which texts are alike, told from small samples of their shingles."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence, Set
from itertools import chain, compress
from typing import Generic, TypeVar
from zlib import crc32

from sitemap_ssg.extract.shingles import SHINGLE_WORDS, Shingle, shingles

SHARED_BY_LIKE_TEXTS = 0.5
"""Two texts are alike if they share more than this of the larger. Git's renames use it too."""
_SHINGLES_SAMPLED = 200  # Enough to estimate the shared part to within a few hundredths.

Key = TypeVar("Key", bound=Hashable)


def all_shingles(text: Sequence[bytes]) -> set[Shingle]:
    """Every shingle of a text. A text of fewer than four words is padded to a single shingle."""
    padding = [b""] * (SHINGLE_WORDS - len(text))
    return set(shingles([*text, *padding])) if text else set()


def sample(text_shingles: Set[Shingle], size: int = _SHINGLES_SAMPLED) -> set[Shingle]:
    """The `size` shingles with the lowest hashes. Like texts give mostly the same sample."""
    hashes = list(map(crc32, map(b" ".join, text_shingles)))
    highest = max(sorted(hashes)[:size], default=0)
    return set(compress(text_shingles, map(highest.__ge__, hashes)))


def is_alike(first: Set[Shingle], second: Set[Shingle]) -> bool:
    """Whether these are the shingles, or the samples, of one text before and after an edit."""
    return len(first & second) > SHARED_BY_LIKE_TEXTS * max(len(first), len(second))


class Samples(Generic[Key]):
    """An index of many texts' samples, to compare a further text with all of them in one step."""

    def __init__(self, samples: Mapping[Key, Set[Shingle]]) -> None:
        self._holders: dict[Shingle, list[Key]] = defaultdict(list)
        for key, sampled in samples.items():
            for shingle in sampled:
                self._holders[shingle].append(key)

    def shared_with(self, text_shingles: Iterable[Shingle]) -> Counter[Key]:
        """By key: how many of these shingles that text's sample has."""
        known = self._holders.keys() & text_shingles
        return Counter(chain.from_iterable(map(self._holders.__getitem__, known)))
