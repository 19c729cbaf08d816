"""MkDocs' navigation as the core's menu."""

from collections.abc import Iterable
from typing import Any

from markupsafe import Markup

from sitemap_ssg import MenuItem


def menu_of(items: Iterable[Any]) -> tuple[MenuItem, ...]:
    """The items as a menu. Call it after the build, when pages untitled in `nav` have titles."""
    return tuple(
        MenuItem(
            Markup(item.title or "").striptags(),  # Themes write a title as HTML.
            item.file.dest_uri if item.is_page else "",
            menu_of(item.children or ()),
        )
        for item in items
    )
