"""Reads the sources of a built folder: by their generator's rules, or as plain front matter."""

import os
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from sitemap_ssg import generators
from sitemap_ssg.disk.files import work_tree
from sitemap_ssg.errors import SitemapError
from sitemap_ssg.extract.markdown import Dialect, read_header
from sitemap_ssg.generators.base import CannotFollowError, Generator, Source
from sitemap_ssg.inputs import Inputs
from sitemap_ssg.model.site import Site

_ANY_DIALECT = Dialect(has_key_lines=True)


def by_url_rules(site: Site, folder: Path, inputs: Inputs) -> list[Source]:
    """The sources as the project's generator places them, if we can follow its rules.

    An error fails the run only if the user named the project. Otherwise it is just a note.
    """
    try:
        generator = inputs.generator if inputs.settings.sources else _project_around(folder)
        if generator is None:
            return []
        site.zone = generator.zone
        sources = generator.all_sources(inputs.loader)
    except CannotFollowError:
        return []
    except Exception as error:
        if inputs.settings.sources:
            raise
        inputs.log.note(f"matched pages to sources without their generator's rules: {error}")
        return []
    writes_drafts = any(
        profile.drafts for profile in generators.PROFILES if profile.url_rules is type(generator)
    )
    # Any other generator builds a draft only when it is asked to, and then it is meant as a page.
    return sources if writes_drafts else [replace(source, objection=None) for source in sources]


def _project_around(built: Path) -> Generator | None:
    """The generator of the nearest project above a built folder, within the same work tree."""
    built = built.resolve()
    top = work_tree(built)
    folders = (folder for folder in built.parents if top and folder.is_relative_to(top))
    return next(filter(None, map(generators.configured_in, folders)), None)


def front_matter(file: str) -> dict[str, Any] | SitemapError:
    """The front matter of a source whose generator is not known, or what is wrong with it."""
    if not os.path.isfile(file):  # It is deleted, or is a link to a pipe, which would have no end.
        return {}
    try:
        return read_header((file, _ANY_DIALECT)).metadata
    except SitemapError as error:
        return SitemapError(str(error))
