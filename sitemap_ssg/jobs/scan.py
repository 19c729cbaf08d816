"""A sitemap from a folder: build output, or a source tree."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec import structs

from sitemap_ssg import generators
from sitemap_ssg.base.log import Log, Progress
from sitemap_ssg.disk.files import require_folder, walk
from sitemap_ssg.disk.loader import Loader
from sitemap_ssg.errors import SettingsError
from sitemap_ssg.evidence import existing as previous
from sitemap_ssg.jobs.sitemap import Sitemap
from sitemap_ssg.model.site import Site
from sitemap_ssg.policy.decide import decide
from sitemap_ssg.publish.run import Run
from sitemap_ssg.settings import Settings, parse_settings
from sitemap_ssg.sources import build as directory

if TYPE_CHECKING:
    from sitemap_ssg.generators.base import Generator


def scan_dir(
    path: str | os.PathLike[str],
    base_url: str | None = None,
    *,
    progress: Progress | None = None,
    settings: Settings | None = None,
    **options: Any,
) -> Sitemap:
    """Scan a built site or its sources. Takes any setting as a keyword."""
    return scan_with(
        Loader(progress),
        Path(path),
        parse_settings({"base_url": base_url, **options}, over=settings),
    )


def scan_with(loader: Loader, folder: Path, settings: Settings) -> Sitemap:
    log, settings = Log(), with_priority_by_depth(settings)
    site = read_folder(folder, settings, loader, log)
    return Sitemap.of(Run(site, decide(site, settings, log), log), settings)


def with_priority_by_depth(settings: Settings) -> Settings:
    return structs.replace(settings, priority=True) if settings.priority is None else settings


def read_folder(folder: Path, settings: Settings, loader: Loader, log: Log) -> Site:
    require_folder(folder)
    if settings.kind != "build" and (generator := generators.configured_in(folder)):
        return _read_sources(generator, settings, loader, log)
    files = walk(folder)
    if settings.kind == "source" or (settings.kind is None and directory.is_markdown_only(files)):
        return _read_sources(
            generators.owning(folder) or generators.plain_markdown(folder), settings, loader, log
        )
    if not settings.sources:
        return directory.scan(
            folder, files, previous.in_folder(folder), (None, ""), settings, loader, log
        )

    from sitemap_ssg.sources import source_tree

    sources = Path(settings.sources)
    require_folder(sources)
    generator = generators.owning(sources)
    configured = source_tree.configured_base(generator) if generator else (None, "")
    site = directory.scan(
        folder, files, previous.in_folder(folder), configured, settings, loader, log
    )
    source_tree.attach(site, sources, generator, loader, log)
    return site


def _read_sources(generator: "Generator", settings: Settings, loader: Loader, log: Log) -> Site:
    from sitemap_ssg.sources import source_tree

    if settings.sources:
        raise SettingsError(
            f"sources is for build output, and {generator.root} is a source tree; see --kind"
        )
    return source_tree.scan(generator, settings, loader, log)
