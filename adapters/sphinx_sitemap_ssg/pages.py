"""Sphinx's documents and other files as the core's pages."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml
from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.util.matching import get_matching_files

from sitemap_ssg import HostPage
from sphinx_sitemap_ssg import sphinx_sitemap

_FIELD_WITH_SUBSTITUTION = re.compile(r"^:([\w-]+):.*\|\w+\|", re.M)


def rendered_page(app: Sphinx, builder: StandaloneHTMLBuilder, name: str) -> HostPage:
    """The page of a document, or one that Sphinx or an extension renders from a template alone."""
    env, link = app.env, builder.get_target_uri(name)
    is_document = name in env.found_docs
    source = Path(env.doc2path(name))
    has_source = is_document and source.is_file()  # sphinx-autoapi deletes those that it made.
    return HostPage(
        path=Path(builder.get_outfilename(name)).relative_to(app.outdir).as_posix(),
        url=link,
        source=str(source) if has_source else None,
        source_name=str(env.doc2path(name, base=False)) if is_document else "",
        dependencies=tuple(str(app.srcdir / one) for one in env.dependencies.get(name, ())),
        metadata=_front_matter(env.metadata.get(name, {}), source) if has_source else {},
        left_out=sphinx_sitemap.exclusion(app.config, link),
    )


def copied_pages(app: Sphinx) -> Iterator[HostPage]:
    """The files of `html_extra_path`. Sphinx does not write again those that are unchanged."""
    for extra in (Path(app.confdir, one) for one in app.config.html_extra_path):
        if extra.is_file():
            yield HostPage(path=extra.name, source=str(extra), source_name=extra.name)
        for name in get_matching_files(extra, exclude_patterns=app.config.exclude_patterns):
            yield HostPage(path=name, source=str(extra / name), source_name=name)


def _front_matter(fields: dict[str, Any], source: Path) -> dict[str, Any]:
    if not fields:
        return {}
    # Sphinx has already turned `:date: |today|` into the day of the build.
    computed = _FIELD_WITH_SUBSTITUTION.findall(source.read_text("utf-8", "replace").lower())
    return {key: _as_typed(value) for key, value in fields.items() if key.lower() not in computed}


def _as_typed(value: Any) -> Any:
    """Sphinx keeps every field as text, and MyST writes a table there as JSON."""
    if isinstance(value, str) and value.startswith("{"):
        with suppress(yaml.YAMLError, RecursionError):
            return yaml.load(value, yaml.BaseLoader)
    return value
