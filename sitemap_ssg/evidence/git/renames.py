"""Whether a file that a commit added is one that it deleted under another name.

git's own test compares lines, and so misses a file that was moved and rewrapped at once.
"""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from difflib import SequenceMatcher
from zlib import crc32

from sitemap_ssg.evidence.git.lineage import Lineages, Version
from sitemap_ssg.evidence.git.repository import Repository
from sitemap_ssg.extract import prose
from sitemap_ssg.extract.shingles import Shingle, shingles, words

_MOST_COMPARED = 5000
_RUNS_COMPARED = 200


def follow_renames(added: Collection[Version], lineages: Lineages, repository: Repository) -> None:
    """Give each version that was only renamed the history of its earlier name."""
    by_commit: dict[str, list[Version]] = defaultdict(list)
    for version in added:
        by_commit[version.commit.name].append(version)
    commits = (versions[0].commit for versions in by_commit.values())
    deleted = {
        name: {path: edit.old_blob for path, edit in edits.items()}
        for name, edits in lineages.edits(commits, "--diff-filter=D").items()
        if edits
    }
    compared = {name: _comparable(by_commit[name], files) for name, files in deleted.items()}
    repository.fetch_missing(blob for files in compared.values() for blob in files.values())
    starts = [
        (version.commit.parents[0], path, version.parents)
        for name, files in deleted.items()
        for version, path in _pairs(by_commit[name], files, compared[name], repository)
    ]
    if starts:
        lineages.follow(starts)


def _comparable(added: list[Version], deleted: dict[str, str]) -> dict[str, str]:
    """The deleted files to read: those of a kind with an added one that was not just moved."""
    moved = set(deleted.values())
    suffixes = {posixpath.splitext(one.path)[1] for one in added if one.blob not in moved}
    if suffixes.intersection(prose.MARKUP_SUFFIXES):
        suffixes.update(prose.MARKUP_SUFFIXES)
    alike = [item for item in deleted.items() if posixpath.splitext(item[0])[1] in suffixes]
    return dict(alike[:_MOST_COMPARED])


def _pairs(
    added: list[Version], deleted: dict[str, str], compared: dict[str, str], repository: Repository
) -> Iterator[tuple[Version, str]]:
    by_blob: dict[str, list[str]] = defaultdict(list)
    for path, blob in deleted.items():
        by_blob[blob].append(path)
    holders: dict[Shingle, list[str]] = defaultdict(list)
    sizes = {}
    for path, blob in compared.items():
        sizes[path] = len(sample := _sample(repository.blob(blob), path))
        for run in sample:
            holders[run].append(path)
    for version in added:
        paths = by_blob.get(version.blob)
        if paths is None:
            sample = _sample(repository.blob(version.blob), version.path)
            shared = Counter(path for run in sample for path in holders.get(run, ()))
            most = max(shared.values(), default=0)
            paths = [
                path
                for path, count in shared.items()
                if count == most and count * 2 > max(len(sample), sizes[path])
            ]
        if paths:
            yield (
                version,
                max(
                    sorted(paths),
                    key=lambda path: SequenceMatcher(None, path, version.path).quick_ratio(),
                ),
            )


def _sample(data: bytes, path: str) -> list[Shingle]:
    """Some of a text's runs, chosen so that two like texts choose mostly the same ones."""
    text = words(prose.split(prose.decoded(data), path).body)
    # A text of under four words is one run.
    found = set(shingles(text + [b""] * (4 - len(text)))) if text else set()
    return sorted(found, key=lambda run: crc32(b" ".join(run)))[:_RUNS_COMPARED]
