"""How a plugin describes the build of its generator."""

from collections.abc import Mapping
from datetime import UTC, tzinfo
from pathlib import Path
from typing import Any

from msgspec import Struct, field

from sitemap_ssg.model.menu import MenuItem
from sitemap_ssg.model.reasons import Reason


class Host(Struct, frozen=True, kw_only=True):
    """A site generator that has finished a build."""

    name: str
    folder: Path
    """Where it wrote the site."""
    base_url: str = ""
    base_from: str
    """The name of its setting for the site's address."""
    canonical_base: str = ""
    """The address that it starts each page's canonical link with, if that is not `base_url`."""
    project: Path
    """The folder of its config file."""
    zone: tzinfo = UTC
    """For times that name none."""
    published: tuple[Path, ...] = ()
    """Source folders whose files it copies into the site."""
    own_sitemap: Path | None = None
    """A sitemap that it always writes. That gets our entries too, wherever ours goes."""
    menu: tuple[MenuItem, ...] = ()
    """Its navigation, which llms.txt follows."""
    started: float | None = None
    """The `time.time()` at which the build began. A file with no `HostPage` counts if newer."""


class HostPage(Struct, frozen=True, kw_only=True):
    """What a site generator knows of one file that it wrote, and the HTML does not say."""

    path: str
    """The file, relative to the output folder."""
    url: str | None = None
    """Its address relative to the site's, if the generator declares one."""
    source: str | None = None
    """The path of the file that it was made from."""
    source_name: str = ""
    """That file below the content folder, for globs to match."""
    dependencies: tuple[str, ...] = ()
    """The paths of other files that it read for the page: includes, or modules with docstrings."""
    metadata: Mapping[str, Any] = field(default_factory=dict)
    """Front matter or its equivalent: dates, `sitemap`, `priority`, `changefreq`."""
    draft: str = ""
    """If the generator treats the page as draft or hidden: its word for that."""
    left_out: tuple[Reason, str] | None = None
    """Any other reason against it that only the generator knows, with the detail."""
    members: tuple[str, ...] = ()
    """For a listing: the `path` of each page on it."""
    translations: Mapping[str, str] | None = None
    """The `path` of each real translation by language, the page's own included."""
    default_priority: float | None = None
    default_changefreq: str | None = None
