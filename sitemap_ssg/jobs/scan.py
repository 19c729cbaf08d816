"""A sitemap from a folder: build output, or a source tree."""

import os
from pathlib import Path
from typing import Unpack

from sitemap_ssg import generators
from sitemap_ssg.base.log import Progress
from sitemap_ssg.base.memory import collector_paused
from sitemap_ssg.disk.files import require_folder, walk
from sitemap_ssg.disk.loader import Loader
from sitemap_ssg.errors import SettingsError
from sitemap_ssg.evidence.hosting.detect import production_url
from sitemap_ssg.finders import build, source_tree
from sitemap_ssg.inputs import Inputs
from sitemap_ssg.jobs.pipeline import judge
from sitemap_ssg.jobs.sitemap import Sitemap, sitemap_of
from sitemap_ssg.model.site import Site
from sitemap_ssg.settings import Settings
from sitemap_ssg.settings.jobs import settings_for
from sitemap_ssg.settings.keywords import ScanDirKeywords


def scan_dir(
    path: str | os.PathLike[str],
    base_url: str | None = None,
    *,
    progress: Progress | None = None,
    settings: Settings | None = None,
    **options: Unpack[ScanDirKeywords],
) -> Sitemap:
    """Scan a built site or its sources. `progress` is called as pages are read."""
    settings = settings_for("scan_dir", {"base_url": base_url, **options}, settings)
    return scan_with(Loader(progress), Path(path), settings)


def scan_with(loader: Loader, folder: Path, settings: Settings) -> Sitemap:
    """As `scan_dir`, with a loader that may remember the files of an earlier scan."""
    inputs = Inputs(settings, loader, folder=folder)
    with collector_paused():
        return sitemap_of(judge(read_folder(folder, inputs), inputs), settings)


def read_folder(folder: Path, inputs: Inputs) -> Site:
    """The pages of build output or of a source tree, whichever the folder is."""
    settings = inputs.settings
    require_folder(folder)
    generator = None if settings.kind == "build" else generators.configured_in(folder)
    if generator is None:
        files = walk(folder)
        is_build = settings.kind == "build" if settings.kind else not build.is_markdown_only(files)
        if is_build:
            return build.read(folder, files, inputs, production_url())
        generator = generators.owning(folder) or generators.plain_markdown(folder)
    if settings.sources:
        raise SettingsError(
            f"sources is for build output, and {generator.root} is a source tree; see --kind"
        )
    return source_tree.read(generator, inputs, production_url())
