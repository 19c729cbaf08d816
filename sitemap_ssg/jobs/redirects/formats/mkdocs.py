"""The `redirect_maps` of the mkdocs-redirects plugin, which names pages by their sources."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from yaml import MappingNode, ScalarNode, SequenceNode, YAMLError

from sitemap_ssg import generators
from sitemap_ssg.base import urls
from sitemap_ssg.base.datafile import DataError, as_list, as_mapping, from_yaml
from sitemap_ssg.errors import SitemapError
from sitemap_ssg.generators.mkdocs import MkDocs, url_of_source
from sitemap_ssg.jobs.redirects.formats import yaml_text
from sitemap_ssg.jobs.redirects.formats.base import FileFormat, Standing, ending_in_a_line_break
from sitemap_ssg.jobs.redirects.formats.stubs import StubFormat
from sitemap_ssg.model.move import Move

_PLUGIN, _MAPS = "redirects", "redirect_maps"
_NO_MARKDOWN = (
    "mkdocs-redirects warns of an old address that no Markdown file could have, which fails "
    "`mkdocs build --strict`; `-f html -o docs` needs no plugin"
)


class MkDocsRedirects(StubFormat, FileFormat):
    """Names a target by its source file if the MkDocs project is found, and else by its URL."""

    def standing(self, text: str) -> Iterator[Standing]:
        """The plugin's map in a mkdocs.yml."""
        for old, new in _maps(text).items():
            target = str(new) if urls.is_web(new) else self._address(str(new).partition("#")[0])
            yield Standing(re.escape(self._address(str(old)).rstrip("/")) + "/?", target)

    def added(self, text: str, moves: Sequence[Move]) -> str:
        """The config with the moves in the plugin's map. The plugin is added if it is missing."""
        rules = {self._old_source(move.url): self._target(move.to) for move in moves}
        for old in rules:
            if not old.endswith(".md"):
                self.log.warn(_NO_MARKDOWN, old)
        if not text.strip():
            return "plugins:\n" + yaml_text.dumped([{_PLUGIN: {_MAPS: rules}}], 2)
        wanted = _maps(text) | rules
        with suppress(DataError, YAMLError):
            if _maps(result := _with_rules(text, rules)) == wanted:
                return result
        raise DataError("its plugins cannot be added to safely; leave out -o, and paste the rules")

    @cached_property
    def _is_flat(self) -> bool:
        """Whether `use_directory_urls` is off, which the built pages show."""
        files = [page.path for page in self.build.listed_pages().values() if not page.is_document]
        in_folders = sum(file.endswith("/index.html") for file in files)
        return sum(urls.without_index(file) == file for file in files) > in_folders

    @cached_property
    def _sources(self) -> dict[str, str]:
        """By the address of each page: its source's path below docs_dir."""
        inputs, built = self.build.inputs, (self.site.folder or Path()).resolve()
        with suppress(SitemapError):
            projects = map(generators.configured_in, (built.parent, Path.cwd()))
            project = inputs.generator or next(filter(None, projects), None)
            if isinstance(project, MkDocs):
                sources = project.all_sources(inputs.loader)
                return {_key(source.url): source.path for source in sources if source.rendering}
        return {}

    def _target(self, url: str) -> str:
        source = self._sources.get(_key(self.below_base(url)), "#")
        return url if "#" in source else source  # The plugin reads `#` as a fragment.

    def _old_source(self, url: str) -> str:
        """A source that MkDocs would build to the stub's file; or else that file."""
        file = self.file_of(url)
        address = urls.without_index(file)
        names = (address.rstrip("/").removesuffix(".html") + ".md", address + "index.md")
        fitting = (name for name in names if _key(url_of_source(name, self._is_flat)) == address)
        return next(fitting, file)

    def _address(self, source: str) -> str:
        is_markdown = source.endswith(".md")
        path = url_of_source(source, self._is_flat) if is_markdown else urls.quote_path(source)
        return self.site.on_host(urls.without_index(path))


def _key(path: str) -> str:
    return urls.without_index(urls.decoded(path))


def _maps(text: str) -> dict[str, Any]:
    config = from_yaml(text, foreign=True) or {}
    if not isinstance(config, dict):
        raise DataError("it is no config of MkDocs")
    plugins = map(as_mapping, as_list(config.get("plugins")))
    options = next((as_mapping(plugin[_PLUGIN]) for plugin in plugins if _PLUGIN in plugin), {})
    return as_mapping(options.get(_MAPS))


def _with_rules(text: str, rules: dict[str, str]) -> str:
    """The config with `rules` added, and `plugins`, `redirects` or its map if they are missing."""
    root, plugin = yaml_text.compose(text), {_PLUGIN: {_MAPS: rules}}
    plugins = yaml_text.member(root, "plugins")
    if plugins is None or isinstance(plugins, ScalarNode):
        if yaml_text.member(root, "INHERIT"):
            raise DataError("a list of plugins here would replace the inherited one")
        # A config with no list of plugins has search, and must keep it.
        if plugins:
            return yaml_text.extended(text, plugins, ["search", plugin])
        listed = yaml_text.dumped(["search", plugin], 2)
        return f"{ending_in_a_line_break(text)}plugins:\n{listed}"
    items = plugins.value if isinstance(plugins, SequenceNode) else [plugins]
    for item in items:
        if isinstance(item, ScalarNode) and item.value == _PLUGIN:
            end = item.end_mark.index
            return _with_rules(f"{text[:end]}:{text[end:]}", rules)
        if options := yaml_text.member(item, _PLUGIN):
            if maps := yaml_text.member(options, _MAPS):
                return yaml_text.extended(text, maps, rules)
            return yaml_text.extended(text, options, {_MAPS: rules})
    is_mapping = isinstance(plugins, MappingNode)
    return yaml_text.extended(text, plugins, plugin if is_mapping else [plugin])
