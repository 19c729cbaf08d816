"""Which web host serves the site, and what its config files say."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from sitemap_ssg.base import urls
from sitemap_ssg.base.datafile import is_true
from sitemap_ssg.base.log import Log
from sitemap_ssg.errors import SettingsError
from sitemap_ssg.evidence.hosting import cloudflare, github, gitlab, json_hosts, netlify
from sitemap_ssg.evidence.hosting.reading import SiteFolders
from sitemap_ssg.model.host_spellings import Spellings
from sitemap_ssg.model.hosting import Hosting, WebHostRules


class _WebHost(Struct, frozen=True):
    sign: Callable[[SiteFolders], str]
    """Names the file that shows that this host serves the site, if there is one."""
    read: Callable[[SiteFolders], list[WebHostRules]]
    variables: tuple[str, ...] = ()
    """Environment variables that only the host's own builds set.

    GitHub and GitLab have none, since their CI deploys to any host.
    """
    domain: str = ""
    """The host serves every site below this domain."""


# Vercel and Firebase have no domain here, since only their config tells how they spell addresses.
_WEB_HOSTS = {
    "netlify": _WebHost(netlify.sign, netlify.read, ("NETLIFY",), "netlify.app"),
    "cloudflare": _WebHost(
        cloudflare.sign, cloudflare.read, ("CF_PAGES", "WORKERS_CI"), "pages.dev"
    ),
    "vercel": _WebHost(json_hosts.vercel_sign, json_hosts.read_vercel, ("VERCEL",)),
    "firebase": _WebHost(json_hosts.firebase_sign, json_hosts.read_firebase),
    "github": _WebHost(github.sign, github.read, domain="github.io"),
    "gitlab": _WebHost(gitlab.sign, gitlab.read, domain="gitlab.io"),
}


def read_hosting(
    built: Path, projects: Sequence[Path], base_url: str, named: str | None, log: Log
) -> Hosting:
    """The host of the site in `built`. What is wrong in a host's files goes to the log.

    `projects` are the folders that may hold its config, nearest first. `named` is the `hosting`
    setting: a host's name, "none" to read nothing, or None to find out.
    """
    if named == "none":
        return Hosting()
    site = SiteFolders(built.resolve(), [project.resolve() for project in projects], base_url, log)
    signs = {named: "the hosting setting"} if named else _by_variables()
    signs = signs or _by_domain(site) or _by_files(site)
    candidates = tuple(rules for name in signs for rules in _WEB_HOSTS[name].read(site))
    if len(signs) == 1:
        [(name, told_by)] = signs.items()
        return Hosting(name, told_by, candidates)
    if signs:
        log.note(
            f"there are signs of several web hosts ({', '.join(signs.values())}), so only rules "
            "that they agree on are applied; name yours with the hosting setting"
        )
    elif site.published("_redirects") or site.published("_headers"):
        # Cloudflare may not be the host, so its notes on skipped rules go to an unread log.
        [on_netlify], [on_cloudflare] = (
            netlify.read(site),
            cloudflare.read(replace(site, log=Log())),
        )
        # GitLab reads no `_headers`, so a site that has the file means it for one of the others.
        on_gitlab = gitlab.redirects(site, Spellings())
        on_gitlab = replace(on_gitlab, header_rules=on_netlify.header_rules)
        candidates = (on_netlify, on_cloudflare, on_gitlab)
    return Hosting(candidates=candidates)


def production_url() -> tuple[str, str] | None:
    """The base URL that a host's build gives, and its variable. Never a preview's address.

    `CI_PAGES_URL` is wrong if the site has a custom domain, which no variable tells; a caller
    that takes it should say so.
    """
    env = os.environ
    if is_true(env.get("NETLIFY")):
        variable = "URL"
    elif is_true(env.get("VERCEL")):
        variable = "VERCEL_PROJECT_PRODUCTION_URL"
    elif is_true(env.get("READTHEDOCS")) and env.get("READTHEDOCS_VERSION_TYPE") != "external":
        variable = "READTHEDOCS_CANONICAL_URL"
    elif _deploys_gitlab_pages():
        variable = "CI_PAGES_URL"
    else:
        return None
    try:
        url = urls.as_base(urls.with_scheme(env.get(variable, "")))
    except SettingsError:
        return None
    return None if urls.is_loopback(url) else (url, variable)  # As under `netlify dev`.


def _by_variables() -> dict[str, str]:
    return {
        name: variable
        for name, host in _WEB_HOSTS.items()
        for variable in host.variables
        if is_true(os.environ.get(variable))
    }


def _by_domain(site: SiteFolders) -> dict[str, str]:
    """The host that the base URL names. Another host's files may be for previews, or stale."""
    return {
        name: host.sign(site) or "the base URL"
        for name, host in _WEB_HOSTS.items()
        if host.domain and urls.origin(site.base_url).endswith("." + host.domain)
    }


def _by_files(site: SiteFolders) -> dict[str, str]:
    return {name: sign for name, host in _WEB_HOSTS.items() if (sign := host.sign(site))}


def _deploys_gitlab_pages() -> bool:
    """Whether this is a GitLab job on the default branch of a project that uses Pages.

    `CI_PAGES_URL` alone proves nothing. Every job has it, and on a branch it may be a preview's.
    """
    branch = os.environ.get("CI_COMMIT_BRANCH")
    if not branch or branch != os.environ.get("CI_DEFAULT_BRANCH"):
        return False
    project = SiteFolders(Path(os.environ.get("CI_PROJECT_DIR", ".")), (), "", Log())
    return os.environ.get("CI_JOB_NAME") == "pages" or bool(gitlab.sign(project))
