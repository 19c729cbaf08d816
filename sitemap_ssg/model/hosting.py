"""What a web host does with a request: its spellings, redirects, rewrites and headers.

Every `path` is a percent-encoded URL path from the host's root, with its leading slash.
"""

import re

from msgspec import Struct, structs

from sitemap_ssg.base import urls
from sitemap_ssg.model.host_rules import HeaderRule, IgnoreRule, Route, RuleList
from sitemap_ssg.model.host_spellings import Spellings

_PLACEHOLDER = re.compile(r"[:$](\w+)(?:[*+]|\?(?=/|$))?")
_PASSED_OVER = ("password", "role", "unknown")
"""After a rule with one of these actions, a later rule may still redirect or rewrite."""


class Redirect(Struct, frozen=True):
    """What a host answers instead of serving a path."""

    target: str
    """Where the redirect leads; empty if the answer is an error, such as 404."""
    rule: str
    """Where the rule stands, such as `_redirects:3`."""
    is_sure: bool
    """Every possible host would answer so, and no rule that we could not read comes first."""
    status: int


class WebHostRules(Struct, frozen=True):
    """How one host would serve the site."""

    spellings: Spellings = Spellings()
    routes: RuleList[Route] = RuleList()
    header_rules: RuleList[HeaderRule] = RuleList()
    ignore_rules: RuleList[IgnoreRule] = RuleList()
    uploaded_as: str = "/"
    """The path that the built folder has for the `ignore_rules`."""

    def spelling(self, file_path: str, path: str) -> str:
        """As `Hosting.spelling`, for this host."""
        served, stem = self.spellings.served(file_path, path), file_path.removesuffix(".html")
        if served != path and path in [stem + ending for ending in self.spellings.not_found]:
            target = self.rewrite(path, takes_catch_all=True) or ""
            if urls.decoded(target.partition("?")[0]) == urls.decoded(file_path):
                return path
        return served

    def redirect(self, path: str, has_file: bool) -> Redirect | None:
        """As `Hosting.redirect`, for this host."""
        is_sure = True
        for route, groups in self.routes.matching(path):
            if route.action in _PASSED_OVER:
                is_sure &= route.action != "unknown"
                continue
            is_not_found_page = route.action == "error" and route.is_catch_all
            gives_way = not route.beats_files and (has_file or is_not_found_page)
            if route.action == "rewrite" or gives_way:
                return None
            if has_file and (route.is_doubtful or not all(map(groups.get, route.needs))):
                continue
            return Redirect(_filled(route.target, groups), route.rule, is_sure, route.status)
        return None

    def rewrite(self, path: str, *, takes_catch_all: bool = False) -> str | None:
        """As `Hosting.rewrite`, for this host."""
        for route, groups in self.routes.matching(path):
            if route.action == "rewrite":
                target = _filled(route.target, groups)
                # A rule that sends every path to the same file says nothing about this path.
                counts = not route.is_catch_all or (takes_catch_all and target != route.target)
                return target if counts and target else None
            if route.action not in _PASSED_OVER:
                break
        return None

    def closed_by(self, path: str, file_path: str) -> str | None:
        """As `Hosting.closed_by`, for this host."""
        for address, actions in ((path, ("password", "role")), (file_path, ("password",))):
            for route, _ in self.routes.matching(address):
                if route.action not in actions:
                    break
                if route.beats_files and not route.is_doubtful:
                    return route.rule
        # Owners name a page as its links do, so `/pay` is meant to close `pay.html` too.
        for route, _ in self.routes.matching(file_path.removesuffix(".html")):
            if route.action == "password" and route.only_path:
                return route.rule
        return None

    def ignored_by(self, file: str) -> str | None:
        """As `Hosting.ignored_by`, for this host."""
        if not self.ignore_rules:
            return None
        path = urls.quote_path(self.uploaded_as + file)
        folders = [path[: slash.end()] for slash in re.finditer("(?<=.)/", path)]
        # As in a .gitignore, the last rule decides, and nothing comes back from an ignored folder.
        for part in [*folders, path]:
            rules = [rule for rule, _ in self.ignore_rules.matching(part)]
            if rules and rules[-1].is_ignored:
                return rules[-1].rule
        return None

    def headers(self, path: str) -> list[tuple[str, str]]:
        """As `Hosting.headers`, for this host."""
        sent: list[tuple[str, str]] = []
        for rule, groups in self.header_rules.matching(path):
            if rule.removes:
                sent = [header for header in sent if header[0] not in rule.removes]
            sent += [(name, _filled(value, groups)) for name, value in rule.adds]
        return sent


class Hosting(Struct, frozen=True):
    """The site's web host. If several hosts are possible, only their common answer is sure."""

    name: str = ""
    """Empty if the host is not known."""
    told_by: str = ""
    """The file, variable or setting that gave the name."""
    candidates: tuple[WebHostRules, ...] = ()

    def spelling(self, file_path: str, path: str) -> str:
        """`path`, unless the host redirects or lacks that spelling of the page at `file_path`."""
        if not self.name:
            return path
        answers = {host.spelling(file_path, path) for host in self.candidates}
        return answers.pop() if len(answers) == 1 else path

    def hiding_no_file(self, configs: tuple[str, ...]) -> "Hosting":
        """A copy in which no rule from the files named in `configs` wins over a built file."""

        def yielding(route: Route) -> Route:
            is_from_config = route.rule.startswith(configs)
            return structs.replace(route, beats_files=False) if is_from_config else route

        hosts = tuple(
            structs.replace(host, routes=host.routes.changed(yielding)) for host in self.candidates
        )
        return structs.replace(self, candidates=hosts)

    def redirected_paths(self) -> set[str]:
        """The paths that a redirect names one by one, with no wildcard."""
        routes = (route for host in self.candidates for route in host.routes)
        return {route.only_path for route in routes if route.action == "redirect"} - {""}

    def lacks_spelling(self, file: str, path: str) -> bool:
        """Whether the host answers 404 for `path`, as `/b` or `/b/` for the file `b.html`."""
        omits_html = urls.without_index(file).endswith(".html") and not path.endswith(".html")
        if not (self.name and omits_html):
            return False
        ending = "/" if path.endswith("/") else ""
        return all(
            (host.spellings.file == (".html",) or ending in host.spellings.not_found)
            and not host.routes.matching(path)
            for host in self.candidates
        )

    def redirect(self, path: str, *, has_file: bool = True) -> Redirect | None:
        """What the host does instead of serving the path; None if it serves it or has no rule."""
        answers = [host.redirect(path, has_file) for host in self.candidates]
        first = next(filter(None, answers), None)
        if first is None:
            return None
        is_sure = all(each and each.is_sure and each.target == first.target for each in answers)
        return Redirect(first.target, first.rule, is_sure, first.status)

    def headers(self, path: str) -> list[tuple[str, str]]:
        """The `x-robots-tag`, `link` and `refresh` headers that the path is sent with."""
        first, *others = [host.headers(path) for host in self.candidates] or [[]]
        for other in map(set, others):
            first = [header for header in first if header in other]
        return first

    def rewrite(self, path: str, *, takes_catch_all: bool = False) -> str | None:
        """The path or URL whose content the host serves for a path that has no file.

        A rule for every path counts only with `takes_catch_all`, and only if its target varies.
        A possible host that would skip the rule is not asked, as the rule is for the real host.
        """
        answers = {host.rewrite(path, takes_catch_all=takes_catch_all) for host in self.candidates}
        answers.discard(None)
        return answers.pop() if len(answers) == 1 else None

    def closed_by(self, path: str, file_path: str) -> str | None:
        """The rule by which only visitors who have signed in see the page at `path`.

        A private page must not be published on a guess. So one possible host is enough, and a
        password counts even if it covers only the `file_path`, with or without `.html`.
        """
        rules = (host.closed_by(path, file_path) for host in self.candidates)
        return next(filter(None, rules), None)

    def ignored_by(self, file: str) -> str | None:
        """The rule that keeps a file of the built folder from being uploaded."""
        rules = [host.ignored_by(file) for host in self.candidates]
        return rules[0] if rules and all(rules) else None


def _filled(text: str, groups: dict[str, str]) -> str:
    return _PLACEHOLDER.sub(lambda name: groups.get(name[1], name[0]), text)
