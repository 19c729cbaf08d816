"""Find the file on disk for a sitemap that a local index names by its URL."""

import os
import re
from itertools import takewhile
from pathlib import Path

from sitemap_ssg.base import urls
from sitemap_ssg.errors import SitemapError
from sitemap_ssg.sitemaps import manifest
from sitemap_ssg.sitemaps.formats import format_of

_STEM_BYTES = 150
_RESERVED_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.I)


class Beside:
    """Looks for an index's children in and below the folder of the first sitemap."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._ways = folder, manifest.Manifest.of(folder).ways
        self._names = {way: name for name, ways in self._ways.items() for way in ways}
        self._unplaced = {
            Path(name).stem.lower(): name for name, ways in self._ways.items() if not ways
        }
        """The files that an older manifest names with no ways, by stem: extensions may differ."""

    def starts(self, *, or_unplaced: bool) -> list[str]:
        """The files that a fetch began with. `or_unplaced` adds an older manifest's files."""
        return [
            os.path.normpath(self._folder / name)
            for name, ways in self._ways.items()
            if manifest.START in ways or (or_unplaced and not ways)
        ]

    def noted(self, index: str, child: str) -> str | None:
        """The file that a fetch saved for this child, if its manifest knows the child."""
        name = self._names.get(manifest.way(os.path.basename(index), child))
        if name == manifest.NONE:
            raise SitemapError("the fetch did not save it")
        return name and os.path.normpath(self._folder / name)

    def guessed(self, index: str, url: str, reached: dict[str, str]) -> str:
        """The file whose name fits the child's URL. `reached` has the URL of each file read."""
        as_fetched = output_filename(url, keep_context=True)
        stems = (Path(name).stem.lower() for name in manifest.numbered(as_fetched))
        for stem in takewhile(self._unplaced.__contains__, stems):
            location = os.path.normpath(self._folder / self._unplaced[stem])
            if reached.get(location, url) == url:
                return location
        parts = [urls.decoded(part) for part in url.partition("?")[0].split("/")[3:]]
        is_safe = not any(re.search(r"[/\\:\0]", part) or part in ("", "..") for part in parts)
        tails = ["/".join(parts[start:]) for start in range(len(parts))]
        # The bare name comes last, since a file in any folder of the site may have it.
        names = [*tails[:-1], as_fetched, *tails[-1:]]
        if not is_safe or "?" in url:
            names = [as_fetched]
        for path in (Path(index).parent / name for name in names):
            if os.path.isfile(path):
                return os.path.normpath(path)
        raise SitemapError(f"its file is not beside {index}")


def output_filename(url: str, format: str | None = None, *, keep_context: bool = False) -> str:
    """The name under which `fetch` saves a sitemap: the remote name, made safe on any system.

    With `keep_context`, /blog/sitemap.xml?page=2 is sitemap-blog-page-2.xml.
    """
    path, _, query = (urls.normalise(url) or urls.normalise(f"https://{url}") or "").partition("?")
    *folders, name = urls.decoded(path).split("/")[3:] or [""]
    name = name.removesuffix(".gz")
    known = format_of(name)
    extension = known.name if known and known.name != "html" else "xml"
    stem = (name.rpartition(".")[0] if "." in name[1:] else name) or "sitemap"
    if keep_context:
        stem = "-".join([stem, *folders, urls.decoded(query)])
    stem = re.sub(r"[^\w.]+", "-", stem, flags=0 if name.isprintable() else re.ASCII)
    stem = stem.encode(errors="ignore")[:_STEM_BYTES].decode(errors="ignore").strip(".-")
    if _RESERVED_ON_WINDOWS.match(stem):
        stem = f"sitemap-{stem}"
    return f"{stem or 'sitemap'}.{format or extension}"
