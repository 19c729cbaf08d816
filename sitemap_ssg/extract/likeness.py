"""Which texts are alike, told from small samples of their shingles."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence, Set
from itertools import chain, compress
from typing import Generic, TypeVar
from zlib import crc32

from sitemap_ssg.extract.shingles import SHINGLE_WORDS, Shingle, shingles

SHARED_BY_LIKE_TEXTS = 0.5
"""Two texts are one if they share more than this of the larger, as git has it for a rename."""
_SHINGLES_SAMPLED = 200  # Enough to tell that share to within a few hundredths.

Key = TypeVar("Key", bound=Hashable)


def all_shingles(text: Sequence[bytes]) -> set[Shingle]:
    """Every shingle of a text. One of fewer than four words is a single shingle."""
    padding = [b""] * (SHINGLE_WORDS - len(text))
    return set(shingles([*text, *padding])) if text else set()


def sample(text_shingles: Set[Shingle], size: int = _SHINGLES_SAMPLED) -> set[Shingle]:
    """Some of a text's shingles, chosen so that two like texts choose mostly the same ones."""
    hashes = list(map(crc32, map(b" ".join, text_shingles)))
    highest = max(sorted(hashes)[:size], default=0)
    return set(compress(text_shingles, map(highest.__ge__, hashes)))


def is_alike(first: Set[Shingle], second: Set[Shingle]) -> bool:
    """Whether these are the shingles, or the samples, of one text before and after an edit."""
    return len(first & second) > SHARED_BY_LIKE_TEXTS * max(len(first), len(second))


class Samples(Generic[Key]):
    """The samples of many texts, so that another is compared with all of them in one step."""

    def __init__(self, samples: Mapping[Key, Set[Shingle]]) -> None:
        self._holders: dict[Shingle, list[Key]] = defaultdict(list)
        for key, sampled in samples.items():
            for shingle in sampled:
                self._holders[shingle].append(key)

    def shared_with(self, text_shingles: Iterable[Shingle]) -> Counter[Key]:
        """How many of these shingles each sample has."""
        known = self._holders.keys() & text_shingles
        return Counter(chain.from_iterable(map(self._holders.__getitem__, known)))
