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


def host_pages(
    app: Sphinx, builder: StandaloneHTMLBuilder, templated: set[str]
) -> Iterator[HostPage]:
    """Every page, in Sphinx's order of writing: its index replaces a document named `genindex`."""
    yield from _copied_pages(app)
    for name in app.env.found_docs:
        yield _page(app, builder, name, **_from_source(app, name))
    for name in templated:
        yield _page(app, builder, name)


def _page(app: Sphinx, builder: StandaloneHTMLBuilder, name: str, **more: Any) -> HostPage:
    link = builder.get_target_uri(name)
    return HostPage(
        path=Path(builder.get_outfilename(name)).relative_to(app.outdir).as_posix(),
        url=link,
        left_out=sphinx_sitemap.exclusion(app.config, link),
        **more,
    )


def _from_source(app: Sphinx, name: str) -> dict[str, Any]:
    env, source = app.env, Path(app.env.doc2path(name))
    is_there = source.is_file()  # sphinx-autoapi deletes the sources that it made.
    return {
        "source": str(source) if is_there else None,
        "source_name": str(env.doc2path(name, base=False)),
        "dependencies": tuple(str(app.srcdir / path) for path in env.dependencies.get(name, ())),
        "metadata": _front_matter(env.metadata.get(name, {}), source) if is_there else {},
    }


def _copied_pages(app: Sphinx) -> Iterator[HostPage]:
    """The files of `html_extra_path`, including unchanged ones that Sphinx did not copy again."""
    for extra in (Path(app.confdir, path) for path in app.config.html_extra_path):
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
    """A field's value, with a table parsed. Sphinx keeps fields as text, and MyST writes JSON."""
    if isinstance(value, str) and value.startswith("{"):
        with suppress(yaml.YAMLError, RecursionError):
            return yaml.load(value, yaml.BaseLoader)
    return value
