"""The files that a source names, as an include, an import or a shortcode does."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from sitemap_ssg.base import paths
from sitemap_ssg.extract import prose

# Where a plain word may be a name: in a template's tag, or in a line that gives an order.
_ORDER = re.compile(
    r"\{[{%!][^{}]*+\}|^[ \t#]*(?:-+8<-+|:::|\.\. +[\w:-]+::|```\{|<[A-Z]|<<<|import |from ).*"
    r"|@include.*|include::.*",
    re.M,
)
_LINK = re.compile(
    r"""\]\([^()\n]*+\)|\]: .*|href=["'][^"'\n]*+|://\S++"""
    r"|\{[{%][<%\s-]*+(?:ref|relref|link|post_url|extends)\s[^{}]*+"
)
_NAME = re.compile(r"[\w-]++(?:[./][\w-]++)*+")
_MOST_STEPS = 12  # No real name needs more to be told from others, and the work is their square.

Steps = tuple[str, ...]


def takes_text_in(body: str) -> bool:
    """Whether a source has an include, a template's tag or a directive."""
    return _ORDER.search(body) is not None


class NamedFiles:
    """Files by their names. A name is the end of a path, with or without its extension."""

    def __init__(self, files: Iterable[str], root: str, pages_sources: set[str]) -> None:
        self._pages_sources = pages_sources
        self._files: dict[str, list[tuple[Steps, str]]] = defaultdict(list)
        self._packages: dict[str, list[str]] = defaultdict(list)
        for file in files:
            stem = _steps(os.path.splitext(file.removeprefix(root))[0])
            self._files[stem[-1]].append((stem, file))
            for folder in () if prose.is_prose(file) else set(stem[:-1]):
                self._packages[folder].append(file)
        self._ending_in, self._named = cache(self._endings), cache(self._longest)

    def named_in(self, text: str, file: str) -> set[str]:
        """What the `text` of a `file` names. A link's target is no name, nor is a layout."""
        text = _LINK.sub(" ", text)
        ordered = set(_NAME.findall(" ".join(_ORDER.findall(text))))
        # An order may go on over several lines, but there only a path is sure to be a name.
        paths = {name for name in _NAME.findall(text) if "." in name or "/" in name}
        found = {one for name in ordered for one in self._in_package(name)}
        names = ordered | paths if prose.is_prose(file) else ordered
        return found.union(*map(self._named, names))

    def _in_package(self, name: str) -> list[str]:
        """The code or data in the folders of `tea.brew.run`, or in that of `src/tea`."""
        steps = _steps(name)
        if "/" in name:
            return self._packages.get(steps[-1], [])
        return [file for step in {steps[0], steps[-1]} for file in self._packages.get(step, ())]

    def _longest(self, name: str) -> list[str]:
        """The files whose paths end in the most steps of the name, such as `site.data.options`."""
        steps = _steps(name)[-_MOST_STEPS:]
        for length in range(len(steps), 0, -1):
            stretches = (steps[start : start + length] for start in range(len(steps) - length + 1))
            # The last step may be an extension, which tells files of one stem apart.
            if found := [
                file
                for stretch in stretches
                for last in set(stretch[-2:])
                for file in self._ending_in(last).get(stretch, ())
            ]:
                return found
        return []

    def _endings(self, last: str) -> dict[Steps, list[str]]:
        found = defaultdict(list)
        for stem, file in self._files.get(last, ()):
            for start in range(len(stem)):
                # One word is too often a page's name by chance.
                if start < len(stem) - 1 or file not in self._pages_sources:
                    found[stem[start:]].append(file)
                found[(*stem[start:], file.rpartition(".")[2].lower())].append(file)
        return found


def _steps(name: str) -> Steps:
    """`_data` is `data` to a template, and a private module's names are public elsewhere."""
    return tuple(step.lstrip("_") for step in re.split(r"[./\\]", paths.folded(name)))
