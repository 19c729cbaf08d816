"""Which URLs belong to a crawl, and under which address they are published."""

import re
from collections import Counter

from sitemap_ssg import limits
from sitemap_ssg.base import urls
from sitemap_ssg.settings import Settings


class Scope:
    """Pages are known by their path below the crawl's folder."""

    def __init__(self, typed: str, reached: str, settings: Settings) -> None:
        """`reached` is where the URL that the user `typed` redirects to."""
        self._settings = settings
        self.folder = _folder(typed, reached)
        """Where pages are fetched from."""
        self._within = ""
        if reached.partition("?")[0] + "/" == self.folder and not settings.base_url:
            # The server gives /docs and perhaps not /docs/, so paths must start above it.
            self.folder = urls.folder_of(reached)
            self._within = reached.partition("?")[0].removeprefix(self.folder) + "/"
        base = settings.base_url or self.folder
        self.base = re.sub("^https?", settings.scheme, base) if settings.scheme else base
        self.aliases = (self.folder, urls.origin(typed) + self.folder[len(urls.origin(reached)) :])
        self.is_preview = urls.below(self.folder, self.base) != ""
        self._folders = sorted({self.base, *self.aliases}, key=len, reverse=True)
        self._queries: Counter[str] = Counter()

    def path_of(self, url: str) -> str | None:
        """None for a URL outside the crawl. Spellings that are surely one page give one path."""
        for folder in self._folders:
            if (below := urls.below(folder, url)) is not None:
                path, mark, query = urls.without_tracking(below).partition("?")
                if not (path + "/").startswith(self._within):
                    return None
                return urls.without_index(path) + (
                    mark + query if self._settings.query != "strip" else ""
                )
        return None

    def is_never_a_page(self, path: str) -> bool:
        name = path.partition("?")[0].rpartition("/")[2].lower()
        return "." in name and name.rpartition(".")[2] in self._settings.skip_extensions

    def exclusion(self, path: str) -> str | None:
        if "?" in path and (self._settings.query == "skip" or self._settings.html_only):
            return "it has a query"
        name = path.rpartition("/")[2]
        if (
            self._settings.html_only
            and "." in name
            and not name.lower().endswith(urls.PAGE_SUFFIXES)
        ):
            return "html_only is set"
        return None

    def endlessness(self, path: str, clicks: int) -> str | None:
        """Why this URL seems part of a space with no end, such as a calendar. Ask once for each URL."""
        plain, _, query = path.partition("?")
        if clicks > limits.CRAWL_CLICKS and not self._settings.max_depth:
            return f"more than {limits.CRAWL_CLICKS:,} clicks from the start"
        if (
            plain.count("/")
            >= limits.CRAWL_REPEATED_SEGMENTS
            < max(Counter(plain.split("/")).values())
        ):
            return f"a path segment repeated more than {limits.CRAWL_REPEATED_SEGMENTS} times"
        if query:
            self._queries[plain] += 1
            if self._queries[plain] > limits.CRAWL_QUERIES_PER_PATH:
                return f"more than {limits.CRAWL_QUERIES_PER_PATH:,} queries on one path"
        return None


def _folder(typed: str, reached: str) -> str:
    """The folder that was typed, on the host that answers; unless the site has moved out of it."""
    moved = urls.origin(reached) + _as_folder(typed)[len(urls.origin(typed)) :]
    if (
        reached.partition("?")[0]
        == urls.origin(reached) + typed[len(urls.origin(typed)) :].partition("?")[0] + "/"
    ):
        return reached.partition("?")[0]
    return (
        moved if urls.below(moved, reached.partition("?")[0]) is not None else _as_folder(reached)
    )


def _as_folder(url: str) -> str:
    """`/docs` is a folder, and `/docs/start.html` is in one."""
    path = url.partition("?")[0]
    return urls.folder_of(path) if "." in path.rpartition("/")[2] else path.rstrip("/") + "/"
