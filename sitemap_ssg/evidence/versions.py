"""Which of the versions that mike has deployed side by side is the current one."""

from pathlib import Path

from msgspec import structs

from sitemap_ssg import limits
from sitemap_ssg.base import datafile, urls
from sitemap_ssg.base.datafile import as_list, as_mapping
from sitemap_ssg.base.log import Log
from sitemap_ssg.disk.files import in_folder
from sitemap_ssg.errors import SitemapError
from sitemap_ssg.inputs import Inputs
from sitemap_ssg.model.page import Page
from sitemap_ssg.model.site import Site

_LIST = "versions.json"
_NAMES_OF_THE_CURRENT = ("latest", "stable")


def add(site: Site, inputs: Inputs) -> None:
    """Mark the pages of the old versions, and those under the current version's alias."""
    lists = sorted(path for path in site.files if f"/{path}".endswith(f"/{_LIST}"))
    if not (site.folder and lists):
        return
    pages = {page.path: page for page in site.pages}
    paths = sorted(pages)
    for file in lists:
        folder = file.removesuffix(_LIST)
        if versions := _versions(site.folder / file, inputs.log):
            below = [pages[path] for path in in_folder(paths, folder)]
            _mark(below, folder, versions, site.base_url)


def _versions(file: Path, log: Log) -> dict[str, list[str]]:
    """Each version's folder, with its aliases. Empty for another program's versions.json."""
    try:
        items = map(as_mapping, as_list(datafile.load(file, limit=limits.VERSIONS_BYTES)))
    except SitemapError as error:
        log.warn(f"{error}; so no version counts as old")
        return {}
    return {
        item["version"]: [alias for alias in as_list(item["aliases"]) if isinstance(alias, str)]
        for item in items
        if isinstance(item.get("version"), str) and "aliases" in item
    }


def _mark(pages: list[Page], folder: str, versions: dict[str, list[str]], base: str) -> None:
    """Mark the pages of `folder`. The current version is `latest`, `stable` or the default."""
    version_of = {
        name: version for version, aliases in versions.items() for name in (*aliases, version)
    }

    def name_of(path: str) -> str:
        """The version or alias in whose folder the path lies."""
        return path.removeprefix(folder).partition("/")[0] if path.startswith(folder) else ""

    # mike's index.html redirects to the default version.
    root = next((page for page in pages if page.path == folder + "index.html"), None)
    target = urls.resolve(root.url, root.content.refresh) if root and root.content.refresh else None
    default = name_of(urls.decoded(urls.below(base, target or "") or ""))
    names = (*_NAMES_OF_THE_CURRENT, default)
    present = {name_of(page.path) for page in pages}
    current = next((version_of[name] for name in names if version_of.get(name) in present), None)
    if current is None:
        return
    aliases = versions[current]
    main_alias = next((name for name in (*names, *aliases) if name in aliases), None)
    for page in pages:
        name = name_of(page.path)
        if version_of.get(name, current) != current:
            page.generator = structs.replace(page.generator, old_version=current)
        elif name == main_alias:
            page.generator = structs.replace(page.generator, is_alias=True)
