"""Finds the files that a commit did not truly add, but only renamed.

git's own test compares lines, and so misses a file that was moved and rewrapped at once.
"""

import posixpath
from collections import defaultdict
from collections.abc import Collection, Iterator
from difflib import SequenceMatcher

from sitemap_ssg import limits
from sitemap_ssg.evidence.git.branch import Branch, Commit, Version
from sitemap_ssg.extract import prose
from sitemap_ssg.extract.likeness import Samples, all_shingles, is_alike, sample
from sitemap_ssg.extract.shingles import Shingle, words


def find_renames(added: Collection[Version], branch: Branch) -> Iterator[tuple[Version, Version]]:
    """Each added file that was only renamed, with what its commit did to the earlier name.

    A name is vacated if the commit deletes the file, or replaces most of its text. An added file
    is paired with a vacated one that had the same bytes, or else much the same text.
    """
    by_commit: dict[Commit, list[Version]] = defaultdict(list)
    for version in added:
        by_commit[version.commit].append(version)
    above = {(new.commit, path) for new in added for path in _one_folder_up(new.path)}
    vacated: dict[Commit, list[Version]] = defaultdict(list)
    for version in branch.changes(by_commit, "--diff-filter=DM"):
        # A file may move into a folder, such as v1/, while a new one takes its name.
        if not version.blob or (version.commit, version.path) in above:
            vacated[version.commit].append(version)
    to_read = {commit: _to_read(by_commit[commit], old) for commit, old in vacated.items()}
    branch.clone.fetch(blob for paths in to_read.values() for blob in paths)
    for commit, candidates in vacated.items():
        paths = to_read[commit]
        blobs = [blob for blob in paths if blob not in branch.clone.missing]
        samples: dict[str, set[Shingle]] = defaultdict(set)
        for blob, data in zip(blobs, branch.repository.blobs(blobs), strict=True):
            samples[blob] = _sample(data or b"", paths[blob])
        gone = [old for old in candidates if not is_alike(samples[old.blob], samples[old.old_blob])]
        yield from _pairs(by_commit[commit], gone, samples)


def _one_folder_up(path: str) -> Iterator[str]:
    """The path without each of its folders in turn: `v1/a.md` and `docs/a.md` of `docs/v1/a.md`."""
    steps = path.split("/")
    return ("/".join(steps[:place] + steps[place + 1 :]) for place in range(len(steps) - 1))


def _to_read(added: list[Version], vacated: list[Version]) -> dict[str, str]:
    """The blobs whose text must be compared, with their paths. A plain move needs no reading."""
    deleted = {old.old_blob for old in vacated if not old.blob}
    edited = {new.blob: new.path for new in added if new.blob not in deleted}
    kinds = set(map(_kind, edited.values()))
    same_kind = [old for old in vacated if _kind(old.path) in kinds][: limits.RENAMED_FILES]
    earlier = {blob: old.path for old in same_kind for blob in (old.old_blob, old.blob) if blob}
    return earlier | edited if earlier else {}


def _kind(path: str) -> str:
    """A file's extension, but one name for all markup, since `a.rst` may become `a.md`."""
    return "markup" if prose.is_markup(path) else posixpath.splitext(path)[1]


def _pairs(
    added: list[Version], gone: list[Version], sample_of: dict[str, set[Shingle]]
) -> Iterator[tuple[Version, Version]]:
    """Each added file with the gone file that is most like it. The likest path breaks a tie."""
    by_blob: dict[str, list[Version]] = defaultdict(list)
    for old in gone:
        by_blob[old.old_blob].append(old)
    samples = Samples({old: sample_of[old.old_blob] for old in gone})
    for new in added:
        shared = samples.shared_with(sample_of[new.blob])
        most = max(shared.values(), default=0)
        nearest = by_blob.get(new.blob) or [
            old
            for old, count in shared.items()
            if count == most and is_alike(sample_of[new.blob], sample_of[old.old_blob])
        ]
        if nearest:
            yield new, max(nearest, key=lambda old: (_likeness(old.path, new.path), old.path))


def _likeness(path: str, other: str) -> float:
    return SequenceMatcher(None, path, other).quick_ratio()


def _sample(data: bytes, path: str) -> set[Shingle]:
    return sample(all_shingles(words(prose.split(prose.decoded(data), path).body)))
