"""MkDocs' files as the core's pages."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.utils import meta

from sitemap_ssg import HostPage, Reason

# The classes of Material's blog pages, each with the prefix of its options.
_VIEWS = {"Archive": "archive", "Category": "categories", "Profile": "authors_profiles"}
_OF_THE_THEME = Reason.UTILITY, "part of the theme"


def host_pages(files: Files, config: MkDocsConfig, language: str | None) -> Iterator[HostPage]:
    """Each file that the build writes. `language` is the one mkdocs-static-i18n is building."""
    for file in files:
        if not file.inclusion.is_included():
            continue
        source = None if file.generated_by else file.abs_src_path
        host_page = partial(
            HostPage, path=file.dest_uri, url=file.url, source=source, source_name=file.src_uri
        )
        if not file.is_documentation_page():
            yield host_page(left_out=_why_left_out(file, config))
        elif file.page:
            yield host_page(
                metadata=_front_matter(file),
                members=_posts(file.page, config),
                translations=_translations(file, language) if language else None,
            )


def template_pages(config: MkDocsConfig) -> Iterator[HostPage]:
    """Pages such as 404.html, which MkDocs renders from a template alone."""
    # A theme's search.html is empty until someone searches.
    return (
        HostPage(path=name, left_out=_OF_THE_THEME if name == "search.html" else None)
        for name in sorted(config.theme.static_templates)
    )


def _why_left_out(file: File, config: MkDocsConfig) -> tuple[Reason, str] | None:
    """Why a copied file is not a page of the site, if it is the theme's or is a template."""
    custom = config.theme.custom_dir
    folder = getattr(file, "src_dir", None)  # A plugin's own kind of file may lack it.
    if folder in config.theme.dirs:
        return None if folder == custom else _OF_THE_THEME
    # MkDocs copies a custom_dir that is inside docs_dir, like any other folder there.
    is_html = file.src_uri.endswith((".html", ".htm"))
    if is_html and custom and Path(config.docs_dir).resolve() in Path(custom).resolve().parents:
        is_template = Path(custom).resolve() in Path(file.abs_src_path or "").resolve().parents
        return (Reason.NOT_A_PAGE, "a template in custom_dir") if is_template else None
    return None


def _front_matter(file: File) -> dict[str, Any]:
    # Under `--dirty`, MkDocs does not read a page that has not changed, so read it here.
    if not file.page or file.page.markdown is None:
        return meta.get_data(file.content_string)[1]
    front_matter = dict(file.page.meta)
    if isinstance(front_matter.get("date"), dict):  # Material's blog has added midnight to days.
        written = meta.get_data(file.content_string)[1]
        front_matter["date"] = written.get("date", front_matter["date"])
    return front_matter


def _posts(page: Any, config: MkDocsConfig) -> tuple[str, ...]:
    """The posts on a page of Material's blog."""
    posts = getattr(page, "posts", ())
    if posts and page.pages:  # Each page of a paginated view holds the posts of all.
        # A site may have several blogs, and each knows its own posts.
        blog = next(
            plugin.config
            for plugin in config.plugins.values()
            if posts[0] in getattr(getattr(plugin, "blog", None), "posts", ())
        )
        view = _VIEWS.get(type(page).__name__)
        size = blog.get(f"{view}_pagination_per_page") or blog["pagination_per_page"]
        start = size * page.pages.index(page)
        posts = posts[start : start + size]
    return tuple(post.file.dest_uri for post in posts)


def _translations(file: File, language: str) -> dict[str, str]:
    """The path of each language's version of a page.

    mkdocs-static-i18n builds an untranslated page again under each language's folder. Such a copy
    does not count as a translation.
    """
    if getattr(file, "locale", None) != language:
        return {}
    versions: dict[str, Any] = getattr(file, "alternates", {}) | {language: file}
    return {code: other.dest_uri for code, other in versions.items() if other.locale == code}
