"""The files that a source names, as an include, an import or a shortcode does."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from sitemap_ssg.base import paths
from sitemap_ssg.extract import prose

# A directive, in which even a plain word may name a file: `{% include note %}`, `::: tea`,
# `.. include:: a.rst`, `<Chart />`, `import Tea from "./tea"` or `include::a.adoc[]`.
_DIRECTIVE = re.compile(
    r"\{[{%!][^{}]*+\}|^[ \t#]*(?:-+8<-+|:::|\.\. +[\w:-]+::|```\{|<[A-Z]|<<<|import |from ).*"
    r"|@include.*|include::.*",
    re.M,
)
# A link's target or a layout's name: `](a.md)`, `]: a.md`, `href="a.html`, `://example.com/a`,
# `{{< ref "a.md" >` or `{% extends "base.html" %`.
_LINK = re.compile(
    r"""\]\([^()\n]*+\)|\]: .*|href=["'][^"'\n]*+|://\S++"""
    r"|\{[{%][<%\s-]*+(?:ref|relref|link|post_url|extends)\s[^{}]*+"
)
# Words that dots or slashes join, or one word: `site.data.teas`, `docs/a.md` or `note`.
_NAME = re.compile(r"[\w-]++(?:[./][\w-]++)*+")
_MOST_STEPS = 12  # No real name needs more to be told from others, and the work is their square.

Steps = tuple[str, ...]
"""A name or a path, split at its dots and slashes: `("site", "data", "teas")`."""


def takes_text_in(body: str) -> bool:
    """Whether a source has an include, a template's tag or a directive."""
    return _DIRECTIVE.search(body) is not None


class NamedFiles:
    """Files by their names. A name is the end of a path, with or without its extension."""

    def __init__(self, files: Iterable[str], root: str, pages_sources: set[str]) -> None:
        self._pages_sources = pages_sources
        self._by_last_step: dict[str, list[tuple[Steps, str]]] = defaultdict(list)
        self._packages: dict[str, list[str]] = defaultdict(list)
        """For each folder's name, the code and data at any depth below such a folder."""
        for file in files:
            stem = _steps(os.path.splitext(file.removeprefix(root))[0])
            self._by_last_step[stem[-1]].append((stem, file))
            if not prose.is_prose(file):
                for folder in set(stem[:-1]):
                    self._packages[folder].append(file)
        self._ending_in, self._named = cache(self._endings), cache(self._longest)

    def named_in(self, text: str, file: str) -> set[str]:
        """The files that the `text` of a `file` names. Link targets and layouts do not count."""
        text = _LINK.sub(" ", text)
        names = set(_NAME.findall(" ".join(_DIRECTIVE.findall(text))))
        in_packages = {member for name in names for member in self._in_package(name)}
        if prose.is_prose(file):
            # A directive may go on over several lines, but there only a path is sure to be a name.
            names.update(name for name in _NAME.findall(text) if "." in name or "/" in name)
        return in_packages.union(*map(self._named, names))

    def _in_package(self, name: str) -> list[str]:
        """The code or data in the folders `tea` and `run` for `tea.run`, or `tea` for `src/tea`."""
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
            if files := [
                file
                for stretch in stretches
                for last in set(stretch[-2:])
                for file in self._ending_in(last).get(stretch, ())
            ]:
                return files
        return []

    def _endings(self, last: str) -> dict[Steps, list[str]]:
        """The files whose stems end in this step, under each name that could stand for them.

        `docs/tea.md` is under `docs/tea` and `tea`, each with and without the extension.
        """
        by_name = defaultdict(list)
        for stem, file in self._by_last_step.get(last, ()):
            for start in range(len(stem)):
                # One word is too often a page's name by chance.
                if start < len(stem) - 1 or file not in self._pages_sources:
                    by_name[stem[start:]].append(file)
                by_name[(*stem[start:], file.rpartition(".")[2].lower())].append(file)
        return by_name


def _steps(name: str) -> Steps:
    """The steps of a name, with case folded and without leading underscores.

    A template calls the folder `_data` just `data`, and `tea._brew` may be exported as `tea.brew`.
    """
    return tuple(step.lstrip("_") for step in re.split(r"[./\\]", paths.folded(name)))
