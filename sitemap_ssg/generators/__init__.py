"""One profile for each generator or theme. To add one, write its module and list it here."""

from pathlib import Path

from sitemap_ssg.generators import (
    api_docs,
    docsify,
    frameworks,
    hugo,
    jekyll,
    material,
    mkdocs,
    pelican,
    sphinx,
)
from sitemap_ssg.generators.base import Generator
from sitemap_ssg.model.content import Content

PROFILES = (
    mkdocs.PROFILE,
    material.MATERIAL,
    material.ZENSICAL,
    pelican.PROFILE,
    hugo.PROFILE,
    jekyll.PROFILE,
    sphinx.PROFILE,
    api_docs.RUSTDOC,
    api_docs.JAVADOC,
    api_docs.DOXYGEN,
    docsify.PROFILE,
    frameworks.GATSBY,
    frameworks.NEXT,
    frameworks.ASTRO,
    frameworks.NUXT,
    frameworks.SVELTEKIT,
    frameworks.ADAPTER,
)
THEME_PARTS = tuple(profile.theme_parts for profile in PROFILES if profile.theme_parts)
"""These are cut from every page, so that it reads the same whether its theme is known or not."""
LINKS_TO_SOURCES = tuple(filter(None, (profile.link_to_source for profile in PROFILES)))
PLACEHOLDERS = frozenset(origin for profile in PROFILES for origin in profile.placeholders)
SCRIPT_WORDS = tuple(profile.script_word for profile in PROFILES if profile.script_word)


def with_scripts_read(content: Content) -> Content:
    """A page's facts, with what its scripts would do, as far as a profile can tell."""
    if not (content.scripts or content.root_id):
        return content
    for profile in PROFILES:
        if profile.read_scripts:
            content = profile.read_scripts(content)
    return content


def configured_in(folder: Path) -> Generator | None:
    """The generator whose config is in `folder`."""
    for profile in PROFILES:
        for config in (folder / name for name in profile.configs):
            if profile.url_rules and config.is_file() and profile.url_rules.claims(folder, config):
                return profile.url_rules(folder, config)
    return None


def owning(folder: Path) -> Generator | None:
    """The generator whose project, or whose content folder, this is."""
    if generator := configured_in(folder):
        return generator
    parent = configured_in(folder.resolve().parent)
    return parent if parent and parent.content.resolve() == folder.resolve() else None


def plain_markdown(folder: Path) -> Generator:
    """The rules for a folder of Markdown with no config, which are MkDocs' defaults."""
    return mkdocs.MkDocs(folder, None)
