"""All that is particular to one generator or theme."""

from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path

from msgspec import Struct

from sitemap_ssg.generators.base import Generator
from sitemap_ssg.model.content import Content


class Profile(Struct, frozen=True, kw_only=True):
    """How to recognise a generator or a theme, and what follows from it."""

    name: str

    meta_word: str = ""
    """What its pages say in `<meta name="generator">`, in lower case."""
    script_id: str = ""
    """The id of a script that its pages hold, even where a site drops that tag."""
    signs: tuple[str, ...] = ()
    """Files and folders that it writes at the root of a site."""
    signs_needed: int = 1
    """How many of the `signs` a folder needs to count as its output."""
    sure_sign: str = ""
    """A file that is enough by itself to mark a folder as its output."""
    is_often_nested: bool = False
    """Its output may be any folder of another site, so a page that names it shows no root."""

    theme_parts: str = ""
    """A CSS selector for what it puts beside the text in a page's main element."""
    reads_sitemap: bool = False
    """Its script reads sitemap.xml in the browser, and needs a flat list of its own pages."""
    drafts: str = ""
    """A regex for the start of the paths, below the site's root, to which it writes drafts."""
    machinery: str = ""
    """A regex like `drafts`, for its indexes, search forms and other pages with no content."""

    link_to_source: str = ""
    """A regex for the spellings, all of one meaning, that start a link to a source file."""
    placeholders: tuple[str, ...] = ()
    """The origins that it writes into pages where it was not told the site's address."""
    script_word: str = ""
    """A word that marks the pages for `read_scripts`, in <html>'s id or near a script's start."""
    read_scripts: Callable[[Content], Content] | None = None
    """Adds to a page's facts what its scripts would do. It leaves other generators' pages alone."""

    has_server: Callable[[Path], bool] | None = None
    """Tells by what lies beside a built folder whether a server goes with it."""

    configs: tuple[str, ...] = ()
    """The possible names of its config file, in order of precedence."""
    url_rules: type[Generator] | None = None
    """How it turns sources into URLs, and which dialect of front matter it reads."""

    def roots(self, paths: Iterable[str]) -> set[str]:
        """The folders that this generator made, by the `paths` of a site's files and folders."""
        weights = dict.fromkeys(self.signs, 1)
        if self.sure_sign:
            weights[self.sure_sign] = self.signs_needed
        scores: Counter[str] = Counter()
        for path in paths:
            for sign, weight in weights.items():
                if f"/{path}".endswith(f"/{sign}"):
                    scores[path.removesuffix(sign)] += weight
        return {folder for folder, score in scores.items() if score >= self.signs_needed}

    def made_page(self, content: Content) -> bool:
        """Whether a page says that this generator or theme made it."""
        is_named = bool(self.meta_word) and self.meta_word in content.generator
        return is_named or self.script_id in content.script_ids
