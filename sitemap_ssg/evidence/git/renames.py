"""Whether a file that a commit added is one that it took away under another name.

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
        by_blob: dict[str, set[Shingle]] = defaultdict(set)
        for blob, data in zip(blobs, branch.repository.blobs(blobs), strict=True):
            by_blob[blob] = _sample(data or b"", paths[blob])
        gone = [one for one in old if not is_alike(by_blob[one.blob], by_blob[one.old_blob])]
        yield from _pairs(by_commit[commit], gone, by_blob)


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
    added: list[Version], gone: list[Version], sample_of: dict[str, set[Shingle]]
) -> Iterator[tuple[Version, Version]]:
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
