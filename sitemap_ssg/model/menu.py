"""A site's navigation, as its generator knows it."""

from msgspec import Struct


class MenuItem(Struct, frozen=True):
    """A page in a site's navigation, a group of pages, or a page with others below it."""

    title: str = ""
    """As plain text. Without one, the page's own title is taken."""
    path: str = ""
    """The page's file, relative to the output folder."""
    children: tuple["MenuItem", ...] = ()
