"""Whether a file that a commit added is one that it took away under another name.

git's own test compares lines, and so misses a file that was moved and rewrapped at once.
"""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from difflib import SequenceMatcher
from zlib import crc32

from sitemap_ssg import limits
from sitemap_ssg.evidence.git.branch import Branch, Commit, Version
from sitemap_ssg.extract import prose
from sitemap_ssg.extract.shingles import SHINGLE_WORDS, Shingle, shingles, words

SHARED_BY_A_RENAME = 0.5
"""Two files are one if they share more than this of the larger, as git has it too."""
_SHINGLES_SAMPLED = 200  # Enough to tell that share to within a few hundredths.

Samples = dict[str, set[Shingle]]
"""By blob."""


def find_renames(added: Collection[Version], branch: Branch) -> Iterator[tuple[Version, Version]]:
    """Each of the added files that was only renamed, with what became of its earlier name."""
    by_commit: dict[Commit, list[Version]] = defaultdict(list)
    for version in added:
        by_commit[version.commit].append(version)
    above = {(one.commit, path) for one in added for path in _one_folder_up(one.path)}
    vacated: dict[Commit, list[Version]] = defaultdict(list)
    for version in branch.changes(by_commit, "--diff-filter=DM"):
        # A file may move into a folder, such as v1/, while a new one takes its name.
        if not version.blob or (version.commit, version.path) in above:
            vacated[version.commit].append(version)
    to_read = {commit: _to_read(by_commit[commit], old) for commit, old in vacated.items()}
    branch.clone.fetch(blob for paths in to_read.values() for blob in paths)
    for commit, old in vacated.items():
        paths = to_read[commit]
        blobs = [blob for blob in paths if blob not in branch.clone.missing]
        samples: Samples = defaultdict(set)
        for blob, data in zip(blobs, branch.repository.blobs(blobs), strict=True):
            samples[blob] = _sample(data or b"", paths[blob])
        gone = [one for one in old if not _is_alike(samples[one.blob], samples[one.old_blob])]
        yield from _pairs(by_commit[commit], gone, samples)


def _one_folder_up(path: str) -> Iterator[str]:
    """The path without each of its folders in turn."""
    steps = path.split("/")
    return ("/".join(steps[:place] + steps[place + 1 :]) for place in range(len(steps) - 1))


def _to_read(added: list[Version], vacated: list[Version]) -> dict[str, str]:
    """By blob, the paths of the files that their bytes alone do not pair."""
    unchanged = {one.old_blob for one in vacated if not one.blob}
    edited = {one.blob: one.path for one in added if one.blob not in unchanged}
    kinds = set(map(_kind, edited.values()))
    alike = [one for one in vacated if _kind(one.path) in kinds][: limits.RENAMED_FILES]
    old = {blob: one.path for one in alike for blob in (one.old_blob, one.blob) if blob}
    return old | edited if old else {}


def _kind(path: str) -> str:
    return "markup" if prose.is_markup(path) else posixpath.splitext(path)[1]


def _pairs(
    added: list[Version], gone: list[Version], samples: Samples
) -> Iterator[tuple[Version, Version]]:
    by_blob: dict[str, list[Version]] = defaultdict(list)
    holders: dict[Shingle, list[Version]] = defaultdict(list)
    for old in gone:
        by_blob[old.old_blob].append(old)
        for shingle in samples[old.old_blob]:
            holders[shingle].append(old)
    for new in added:
        sample = samples[new.blob]
        shared = Counter(old for shingle in sample for old in holders.get(shingle, ()))
        most = max(shared.values(), default=0)
        nearest = by_blob.get(new.blob) or [
            old
            for old, count in shared.items()
            if count == most and _is_alike(sample, samples[old.old_blob])
        ]
        if nearest:
            yield new, max(nearest, key=lambda old: (_likeness(old.path, new.path), old.path))


def _likeness(path: str, other: str) -> float:
    return SequenceMatcher(None, path, other).quick_ratio()


def _is_alike(sample: set[Shingle], other: set[Shingle]) -> bool:
    return len(sample & other) > SHARED_BY_A_RENAME * max(len(sample), len(other))


def _sample(data: bytes, path: str) -> set[Shingle]:
    """Some of a text's shingles, chosen so that two like texts choose mostly the same ones."""
    text = words(prose.split(prose.decoded(data), path).body)
    padding = [b""] * (SHINGLE_WORDS - len(text))  # A shorter text is one shingle.
    found = set(shingles(text + padding)) if text else set()
    return set(sorted(found, key=lambda shingle: crc32(b" ".join(shingle)))[:_SHINGLES_SAMPLED])
