"""GitLab Pages: `_redirects`, which never hides a file."""

import os
import re
from pathlib import Path

from sitemap_ssg.base import urls
from sitemap_ssg.evidence.hosting import plain_files, syntax
from sitemap_ssg.evidence.hosting.reading import RuleCollector, SiteFolders
from sitemap_ssg.model.host_spellings import Spellings
from sitemap_ssg.model.hosting import WebHostRules

_FILE = ".gitlab-ci.yml"
_STATUSES = (200, 301, 302)
# A job that is named `pages`, or has that keyword.
_PAGES_JOB = re.compile(r"(?m)^[ \t]*pages:(?![ \t]*false)")


def sign(site: SiteFolders) -> str:
    """What shows that GitLab Pages hosts the site, if anything does."""
    texts = (site.text(file) or "" for file in site.configs(_FILE))
    return _FILE if any(map(_PAGES_JOB.search, texts)) else ""


def read(site: SiteFolders) -> list[WebHostRules]:
    """How GitLab Pages would serve the site."""
    shadowed = frozenset(
        site.folder + urls.quote_path(Path(parent, name).relative_to(site.built).as_posix())
        for parent, folders, files in os.walk(site.built)
        for name in set(folders) & {file[:-5] for file in files if file.endswith(".html")}
    )
    return [redirects(site, Spellings(folder=("/", "/index.html"), shadowed=shadowed))]


def redirects(site: SiteFolders, spellings: Spellings) -> WebHostRules:
    """GitLab's reading of `_redirects`. Unlike `read`, this does not walk the built folder."""
    rules = RuleCollector(site)
    for where, rule in plain_files.redirects(rules):
        path = plain_files.own_path(rule.source, site)
        if path and rule.status in _STATUSES and not (rule.is_forced or rule.conditions):
            rules.add_route(path, syntax.segments, rule.route(where))
    return rules.finished(spellings)
