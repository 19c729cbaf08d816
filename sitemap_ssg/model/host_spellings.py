"""Which spellings of a page's address a web host serves: `/a.html`, `/a` or `/a/`."""

import re

from msgspec import Struct


class Spellings(Struct, frozen=True):
    """The endings that answer 200, with the ending that the host prefers first.

    A page's stem is its path without any ending: `/b` for `b.html`, and `/a` for `a/index.html`.
    """

    file: tuple[str, ...] = (".html", "", "/")
    """The endings for a file such as `b.html`."""
    folder: tuple[str, ...] = ("/", "", "/index.html")
    """The endings for a folder's page, such as `a/index.html`."""
    dot_means_file: bool = False
    """No slash is added to `/v1.2`, and it is taken off `/v1.2/`."""
    shadowed: frozenset[str] = frozenset()
    """Stems of files that a folder of the same name hides, unless `.html` is written."""
    not_found: tuple[str, ...] = ()
    """Endings for `b.html` that are neither served nor redirected, unless a rule does that."""

    def served(self, file_path: str, path: str) -> str:
        """`path` if the host serves the page at `file_path` there, or else the host's spelling."""
        if file_path.endswith("/"):
            stem, endings, possible = file_path[:-1], self.folder, _EVERY.folder
        elif file_path.endswith(".html"):
            stem, possible = file_path.removesuffix(".html"), _EVERY.file
            endings = (".html",) if stem in self.shadowed else self.file
        else:
            return path
        if path == "/" or path not in [stem + ending for ending in possible]:
            return path
        name = stem.rpartition("/")[2]
        if self.dot_means_file and "/" in endings and "." in name:
            loses_slash = re.search(r".\.\w+$", name)
            endings = ("", *endings[1:]) if loses_slash else (*endings, "")
        if path.removeprefix(stem) in endings:
            return path
        return (stem + endings[0]) or "/"


_EVERY = Spellings()
