"""The settings that pick pages by their path: globs, regexes, depth and `rules`."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from sitemap_ssg.base import urls
from sitemap_ssg.base.log import some
from sitemap_ssg.errors import SettingsError
from sitemap_ssg.model.page import Objection
from sitemap_ssg.model.reasons import Reason
from sitemap_ssg.settings import Settings

Matcher = Callable[[list[str]], str | None]
"""Gives the glob that matches a page by any of its spellings, if one does."""


def _matcher(globs: Sequence[str]) -> Matcher:
    from pathspec import GitIgnoreSpec

    globs = [glob for glob in globs if glob]  # pathspec does not count the empty ones.
    try:
        spec = GitIgnoreSpec.from_lines(re.sub(r"^\./", "/", glob) for glob in globs)
    except (ValueError, re.error) as error:
        raise SettingsError(f"not a gitignore-style glob: {error}") from error

    def matching(spellings: list[str]) -> str | None:
        # The last glob decides, so that `!notes/keep.md` holds against `notes/*`.
        found = (one for one in map(spec.check_file, spellings) if one.index is not None)
        last = max(found, key=lambda one: one.index or 0, default=None)
        return globs[last.index or 0] if last and last.include else None

    return matching


def _spellings(path: str, file: str, source: str) -> list[str]:
    """The names by which a glob may mean a page: its URL's path, its file and its source."""
    plain = urls.decoded(path.partition("?")[0])
    file = file or (plain + "index.html" if plain[-1:] in ("", "/") else plain)
    return list(filter(None, dict.fromkeys((plain, file, source))))


class Selection:
    """Each method takes a URL's `path` below the base, and any `file` and `source` of its page."""

    def __init__(self, settings: Settings, *, ranks_by_depth: bool = False) -> None:
        """`ranks_by_depth` is what holds where the `priority` setting is not given."""
        self._settings = settings
        self._ranks_by_depth = ranks_by_depth if settings.priority is None else settings.priority
        self._include = _matcher(settings.include) if settings.include else None
        self._exclude = _matcher(settings.exclude) if settings.exclude else None
        self._allow_lost = _matcher(settings.allow_lost) if settings.allow_lost else None
        self._regexes = [re.compile(regex) for regex in settings.exclude_regex]
        self._rules = [(_matcher([rule.match]), rule) for rule in reversed(settings.rules)]

    def exclusion(self, path: str, file: str = "", source: str = "") -> str | None:
        """Why the settings exclude the page, if they do."""
        if self._exclude and (glob := self._exclude(_spellings(path, file, source))):
            return f"matches exclude {glob}"
        for regex in self._regexes:
            if regex.search("/" + urls.decoded(path)) or regex.search("/" + path):
                return f"matches exclude_regex {regex.pattern}"
        if self._include and not self._include(_spellings(path, file, source)):
            return f"matches no include ({some(self._settings.include)})"
        return None

    def allowed_loss(self, path: str) -> str | None:
        """The glob of `allow_lost` that matches the URL, in any of its spellings."""
        if self._allow_lost is None:
            return None
        plain = path.partition("?")[0]
        spelled = (name for one in urls.spellings(plain) for name in _spellings(one, "", ""))
        return self._allow_lost([urls.decoded(path), *spelled])

    def idle_excludes(self, left_out: list[tuple[str, str, str]]) -> Iterator[str]:
        """The globs that match none of these pages, and so are probably mistyped."""
        for glob in self._settings.exclude:
            spellings = (_spellings(*page) for page in left_out)
            if not glob.startswith("!") and not any(map(_matcher([glob]), spellings)):
                yield glob

    def past_limit(self, ranks: Iterable[tuple[int, str]]) -> dict[str, Objection]:
        """The URLs for which `max_urls` leaves no room. `ranks` has each page's depth and URL."""
        most = self._settings.max_urls
        dropped = sorted(ranks)[most:] if most else []
        return {url: (Reason.LIMIT, f"past max_urls {most}") for _, url in dropped}

    def ruled(self, path: str, file: str = "", source: str = "") -> tuple[float | None, str | None]:
        """The priority and the change frequency of the last matching rule that gives each."""
        if not self._rules:
            return None, None
        spellings = _spellings(path, file, source)
        rules = [rule for matches, rule in self._rules if matches(spellings)]
        priority = next((rule.priority for rule in rules if rule.priority is not None), None)
        return priority, next((rule.changefreq for rule in rules if rule.changefreq), None)

    def priority(self, depth: int, *given: float | None) -> float | None:
        """The first priority `given`, else the one for that depth, if the settings want it."""
        if self._settings.priority is False:
            return None
        for priority in given:
            if priority is not None:
                return priority
        return max(10 - 2 * depth, 1) / 10 if self._ranks_by_depth else None

    def restyled(self, path: str) -> str:
        """The path in the style that the settings ask for."""
        style = self._settings.url_style
        return path if style is None or style == "as-built" else urls.styled(path, style)
