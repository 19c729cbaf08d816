"""How each generator turns a source file into a URL. To add one, subclass `Generator` and add a row here."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sitemap_ssg.generators.base import Generator

# Each class by its config files. Its module has its name in lower case, and is imported only if one is there.
GENERATORS = {
    "MkDocs": ("zensical.toml", "properdocs.yml", "mkdocs.yml", "mkdocs.yaml"),
    "Pelican": ("publishconf.py", "pelicanconf.py"),
    "Hugo": tuple(
        f"{folder}{stem}.{suffix}"
        for folder in ("", "config/_default/")
        for stem in ("hugo", "config")
        for suffix in ("toml", "yaml", "yml", "json")
    ),
    "Jekyll": ("_config.yml", "_config.yaml", "_config.toml"),
}


def _class(name: str) -> "type[Generator]":
    generator: type[Generator] = getattr(import_module(f"{__name__}.{name.lower()}"), name)
    return generator


def configured_in(folder: Path) -> "Generator | None":
    """The generator whose config is in `folder`."""
    for name, configs in GENERATORS.items():
        for config in (folder / config for config in configs):
            if config.is_file() and _class(name).claims(folder, config):
                return _class(name)(folder, config)
    return None


def owning(folder: Path) -> "Generator | None":
    """The generator whose project, or whose content folder, this is."""
    if generator := configured_in(folder):
        return generator
    parent = configured_in(folder.resolve().parent)
    return parent if parent and parent.content.resolve() == folder.resolve() else None


def plain_markdown(folder: Path) -> "Generator":
    return _class("MkDocs")(folder, None)
