"""Pages that send their visitors on, for a host that takes no rules."""

import os
import posixpath
import re
from collections.abc import Iterator, Sequence
from html import escape
from pathlib import Path

from sitemap_ssg.base import paths, urls
from sitemap_ssg.jobs.redirects.formats.base import Format, on_host
from sitemap_ssg.model.move import Move
from sitemap_ssg.publish.transaction import Write, holds

_LONGEST_NAME = 230  # File systems take 255 bytes, and a file is staged under a longer name.
_OTHER_FILE = re.compile(r"\.(php|aspx?|jsp|xml|txt|json|png|jpe?g|gif|svg|webp|zip)$", re.I)
_STUB = """\
<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<title>Moved</title>
<link rel="canonical" href="{href}">
<meta http-equiv="refresh" content="0; url={href}">
</head>
<body>
<p>This page <a href="{href}">has moved</a>.</p>
<script>location.replace(document.links[0].href + location.search + location.hash)</script>
</body>
</html>
"""


class StubFormat(Format):
    """A format that puts a stub, which is a page that redirects, at each old address."""

    def file_of(self, url: str) -> str:
        """The stub's path below the built site."""
        path = urls.decoded(self.below_base(url))
        is_file = path.lower().endswith(urls.PAGE_SUFFIXES)
        return path if is_file else posixpath.join(path, "index.html")

    def obstacle(self, move: Move) -> str | None:
        """Why the move can have no stub: it needs a free, plain name that is served as HTML."""
        path, file = self.below_base(move.url), self.file_of(move.url)
        names = file.split("/")
        if _OTHER_FILE.search(path) or path.lower().endswith(urls.DOCUMENT_SUFFIXES):
            return "a host would not serve a stub of that name as a page"
        if "%2F" in path or not all(map(_is_plain_name, names)):
            return "no file can have its path"
        # A host looks for `a` in both a.html and a/index.html, and a stub must be neither.
        bare = self.site.base_url + urls.styled(path, "bare")
        if file in self.site.files or bare in self.build.outcome.entries:
            return "its stub would shadow a live page"
        return None


class Stubs(StubFormat):
    """Each stub keeps the visitor's query and fragment, where scripts run."""

    def steps(self, folder: Path, moves: Sequence[Move]) -> Iterator[tuple[Move, Write]]:
        """A stub for each move whose file is not there, in the `folder` that is the site's root."""
        taken: set[str] = set()
        for move in moves:
            file = self.file_of(move.url)
            path, data = folder / file, _stub(move)
            parents = (folder / parent for parent in Path(file).parents[:-1])
            if file in taken:  # `a/` and `a/index.html` were both published.
                continue
            if os.path.lexists(path) or any(up.is_symlink() or up.is_file() for up in parents):
                if not holds(path, data):
                    self.log.warn("wrote no stub where a file or a link is in the way", str(path))
                continue
            taken.add(file)
            yield move, Write(path, data)


def _is_plain_name(name: str) -> bool:
    is_special = not name or name.startswith(".") or "\\" in name or paths.is_refused_name(name)
    return name.isprintable() and not is_special and len(name.encode()) <= _LONGEST_NAME


def _stub(move: Move) -> bytes:
    """The stub's HTML. Its links name no host, so they work in a preview and on a new domain."""
    old, href = on_host(move.url), on_host(move.to)
    # A host may or may not add a slash to `a`, so nothing can be relative to that.
    if old.lower().endswith(("/", *urls.PAGE_SUFFIXES)):
        folder, name = posixpath.split(href)
        href = f"{posixpath.relpath(folder, posixpath.dirname(old))}/{name}"
        href = href if href.startswith(".") else f"./{href}"  # Or `a:b/` would be a scheme.
    return _STUB.format(href=escape(href)).encode()
