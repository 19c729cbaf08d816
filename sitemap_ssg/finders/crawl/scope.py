"""Which URLs belong to a crawl, and under which address they are published."""

import re
from collections import Counter

from sitemap_ssg import limits
from sitemap_ssg.base import urls
from sitemap_ssg.settings import Settings


class Scope:
    """The part of a site that a crawl covers. It knows a page by its path below `folder`."""

    def __init__(self, typed: str, reached: str, settings: Settings) -> None:
        """`reached` is where the URL that the user `typed` redirects to."""
        self._settings = settings
        self.folder = _folder(typed, reached)
        """The URL of the folder from which pages are fetched. It ends in a slash."""
        self._within = ""
        if reached.partition("?")[0] + "/" == self.folder and not settings.base_url:
            # The start page is /docs, with no final slash, and /docs/ may not exist. Count paths
            # from the folder above, so that /docs has one, and accept only those within it.
            self.folder = urls.folder_of(reached)
            self._within = reached.partition("?")[0].removeprefix(self.folder) + "/"
        self.root = self.folder + self._within
        """The folder that holds every page but the start page."""
        base = settings.base_url or self.folder
        self.base = re.sub("^https?", settings.scheme, base) if settings.scheme else base
        self.aliases = (self.folder, urls.origin(typed) + self.folder[len(urls.origin(reached)) :])
        self.is_preview = urls.below(self.folder, self.base) != ""
        self._folders = sorted({self.base, *self.aliases}, key=len, reverse=True)
        self._queries: Counter[str] = Counter()

    def path_of(self, url: str, *, is_pager: bool = False) -> str | None:
        """The URL's path, or None outside the crawl. Spellings of one page give one path.

        A pager keeps its query, even where the settings strip queries.
        """
        for folder in self._folders:
            if (below := urls.below(folder, url)) is not None:
                path, mark, query = urls.without_tracking(below).partition("?")
                if not (path + "/").startswith(self._within):
                    return None
                path = urls.without_index(path)
                is_stripped = self._settings.query == "strip" and not is_pager
                return path if is_stripped else path + mark + query
        return None

    def is_pager(self, path: str) -> bool:
        """Whether that path of the crawl is read only for its links."""
        return self._settings.query == "strip" and "?" in path

    def public(self, url: str) -> str:
        """A URL from a sitemap, at the site's public address; empty if it is no URL."""
        url = urls.resolve(self.base, url) or ""
        paths = (urls.below(folder, url) for folder in self._folders)
        return next((self.base + path for path in paths if path is not None), url)

    def is_never_a_page(self, path: str) -> bool:
        """Whether the path is not worth a request, as it ends in one of `skip_extensions`."""
        # Cloudflare puts such links into pages, and answers for them itself.
        if path.startswith("cdn-cgi/") and self.folder == urls.origin(self.folder) + "/":
            return True
        name = path.partition("?")[0].rpartition("/")[2].lower()
        return "." in name and name.rpartition(".")[2] in self._settings.skip_extensions

    def exclusion(self, path: str) -> str | None:
        """Why the `query` or `html_only` setting rules this path out, if either does."""
        if "?" in path and (self._settings.query == "skip" or self._settings.html_only):
            return "it has a query"
        name = path.rpartition("/")[2]
        has_other_suffix = "." in name and not name.lower().endswith(urls.PAGE_SUFFIXES)
        if self._settings.html_only and has_other_suffix:
            return "html_only is set"
        return None

    def endlessness(self, path: str, clicks: int) -> str | None:
        """Why this URL seems part of an endless set, such as a calendar's pages, if it does.

        Call it only once for each URL, because it counts the queries seen on each path.
        """
        plain, _, query = path.partition("?")
        if clicks > limits.CRAWL_CLICKS and not self._settings.max_depth:
            return f"more than {limits.CRAWL_CLICKS:,} clicks from the start"
        most = limits.CRAWL_REPEATED_SEGMENTS
        if plain.count("/") >= most and max(Counter(plain.split("/")).values()) > most:
            return f"a path segment repeated more than {most} times"
        if query:
            self._queries[plain] += 1
            if self._queries[plain] > limits.CRAWL_QUERIES_PER_PATH:
                return f"more than {limits.CRAWL_QUERIES_PER_PATH:,} queries on one path"
        return None


def bare(path: str) -> str:
    """A name for the page at `path` that is the same in every URL style."""
    return urls.styled(path, "bare")


def _folder(typed: str, reached: str) -> str:
    """The folder to crawl: the one that was typed, on the host that answered.

    If the redirect left that folder, it is the folder that the redirect reached.
    """
    host, path_start = urls.origin(reached), len(urls.origin(typed))
    landed = reached.partition("?")[0]
    # A server that adds a slash shows that the path is a folder, even if its name has a dot.
    if landed == host + typed[path_start:].partition("?")[0] + "/":
        return landed
    moved = host + _as_folder(typed)[path_start:]
    return moved if urls.below(moved, landed) is not None else _as_folder(reached)


def _as_folder(url: str) -> str:
    """The folder that a URL means: `/docs/` for both `/docs` and `/docs/start.html`."""
    path = url.partition("?")[0]
    return urls.folder_of(path) if "." in path.rpartition("/")[2] else path.rstrip("/") + "/"
