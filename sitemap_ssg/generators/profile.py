"""All that is particular to one generator or theme."""

from collections.abc import Callable, Collection

from msgspec import Struct

from sitemap_ssg.generators.base import Generator
from sitemap_ssg.model.page import Content


class Profile(Struct, frozen=True, kw_only=True):
    """How to recognise a generator or a theme, and what follows from it."""

    name: str

    meta_word: str = ""
    """What its pages say in `<meta name="generator">`, in lower case."""
    script_id: str = ""
    """The id of a script that its pages hold, even where a site drops that tag."""
    made_files: Callable[[Collection[str]], bool] | None = None
    """Tells by the paths in a built folder whether it made them."""

    theme_parts: str = ""
    """Selects what it puts beside the text in a page's main element."""
    reads_sitemap: bool = False
    """Its script reads sitemap.xml in the browser, and needs a flat list of its own pages."""
    drafts: str = ""
    """A regex for the start of the paths to which it writes drafts."""

    configs: tuple[str, ...] = ()
    """The names of its config file, the one that wins first."""
    url_rules: type[Generator] | None = None
    """How it turns sources into URLs, and which dialect of front matter it reads."""

    def made_page(self, content: Content) -> bool:
        """Whether a page says that this generator or theme made it."""
        is_named = bool(self.meta_word) and self.meta_word in content.generator
        return is_named or self.script_id in content.script_ids
