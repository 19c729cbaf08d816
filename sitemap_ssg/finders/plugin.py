"""A site that a generator has just built, described by its plugin."""

import os
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from msgspec import structs

from sitemap_ssg.base import paths, urls
from sitemap_ssg.base.datafile import lower_keys
from sitemap_ssg.disk.files import is_document, is_page, read_robots, walk
from sitemap_ssg.extract.files import read_html
from sitemap_ssg.finders import base_url
from sitemap_ssg.inputs import Inputs
from sitemap_ssg.model.content import Content
from sitemap_ssg.model.page import Objection, Page, PluginFacts, SourceFacts
from sitemap_ssg.model.plugin import Host, HostPage
from sitemap_ssg.model.reasons import Reason
from sitemap_ssg.model.site import BASE_SETTING, Site
from sitemap_ssg.settings import Settings


def read(
    host: Host, written: Iterable[HostPage], inputs: Inputs, last_resort: base_url.BaseGuess | None
) -> Site:
    """Every page in the output, with what the generator and its own HTML say of it."""
    settings = inputs.settings
    described = {_posix(page.path): page for page in written}
    files = [file.path for file in walk(host.folder)] if host.folder.is_dir() else ()
    by_path = {path: HostPage(path=path) for path in files if path not in described} | described
    candidates = {
        path: page
        for path, page in by_path.items()
        if _is_candidate(path, page, host.folder, settings)
    }
    stale = {path for path in candidates if path not in described and _is_older(path, host)}
    html = [path for path in candidates if not (is_document(path) or path in stale)]
    folder = os.path.abspath(host.folder)
    jobs = [(paths.file_in(folder, path), inputs.wanted) for path in html]
    contents = dict(zip(html, inputs.loader.read(read_html, jobs), strict=True))
    if host.canonical_base:
        contents = {path: _rebased(path, content, host) for path, content in contents.items()}
    robots_txt = read_robots(host.folder / "robots.txt")
    own_base = urls.as_base(host.base_url) if urls.is_web(host.base_url) else None
    if settings.base_url:
        base, base_from = settings.base_url, BASE_SETTING
    elif own_base:
        base, base_from = own_base, host.base_from
    else:
        base, base_from = _base_from_files(host, robots_txt, last_resort)
    here = os.getcwd()
    pages = [
        _page(path, candidates[path], contents.get(path, Content()), base, here, path in stale)
        # Of two files at one address the first is listed, so stale files go last.
        for path in sorted(candidates, key=lambda path: (path in stale, path))
    ]
    return Site(
        base_url=base,
        base_from=base_from,
        kind=f"a {host.name} build",
        pages=pages,
        aliases=(own_base,) if own_base else (),
        robots_txt=robots_txt,
        files=frozenset(files),
        zone=host.zone,
        folder=host.folder,
        project=host.project,
        web_folders=(host.folder, *host.published),
        robots_file=host.folder / "robots.txt",
        plugin=host.name,
        menu=host.menu,
    )


def _posix(path: str) -> str:
    path = paths.slashed(path)
    return PurePosixPath(path).as_posix() if "./" in path else path  # `PurePosixPath` is slow.


def _is_candidate(path: str, page: HostPage, folder: Path, settings: Settings) -> bool:
    # A page's name may have no extension, and another plugin may have kept it from being saved.
    is_bare_page = bool(page.metadata) and urls.has_no_extension(path)
    is_wanted = is_page(path, settings.page_extensions) or is_document(path) or is_bare_page
    is_hidden = "/." in "/" + path
    return is_wanted and not is_hidden and os.path.isfile(os.path.join(folder, path))


def _is_older(path: str, host: Host) -> bool:
    """Whether a file may be left from an earlier build, as it is not known to be newer."""
    if host.started is None:
        return True
    status = (host.folder / path).stat()
    return max(status.st_mtime, status.st_ctime) < host.started  # A copy may keep its mtime.


def _rebased(path: str, content: Content, host: Host) -> Content:
    """The content, with a canonical link to the page itself moved below the site's base URL."""
    rest = content.canonical.removeprefix(host.canonical_base.rstrip("/") + "/")
    if content.canonical and urls.without_index(path) in urls.spellings(urls.decoded(rest)):
        return structs.replace(content, canonical=f"{host.base_url.rstrip('/')}/{rest}")
    return content


def _base_from_files(
    host: Host, robots_txt: bytes, last_resort: base_url.BaseGuess | None
) -> tuple[str, str]:
    found = []
    # With a base such as `/docs/` the site is in a folder, so a guess at its host is not enough.
    if not host.base_url.strip("/"):
        found = [base_url.from_robots(robots_txt), base_url.from_cname(host.folder), last_resort]
    return base_url.first_base(
        found, f"no sitemap was written, since {host.base_from} does not give the site's address"
    )


def _page(
    path: str, page: HostPage, content: Content, base: str, here: str, is_stale: bool
) -> Page:
    url = urls.served_at(base, path, page.url)
    objection: Objection | None = (Reason.DRAFT, page.draft) if page.draft else page.left_out
    if page.url and urls.is_web(page.url) and urls.below(base, page.url) is None:
        url = urls.normalise(page.url) or url
        objection = objection or (Reason.OFF_SITE, "published elsewhere")
    translations = page.translations and {
        code: _posix(other) for code, other in page.translations.items()
    }
    return Page(
        url=url,
        label=(paths.path_in(here, page.source) or page.source) if page.source else path,
        content=content,
        path=path,
        is_document=is_document(path),
        objection=objection,
        source=SourceFacts(
            page.source or "", metadata=lower_keys(page.metadata), path=_posix(page.source_name)
        ),
        plugin=PluginFacts(
            dependencies=page.dependencies,
            translations=translations,
            default_priority=page.default_priority,
            default_changefreq=page.default_changefreq,
            is_stale=is_stale,
        ),
        members=tuple(map(_posix, page.members)),
    )
