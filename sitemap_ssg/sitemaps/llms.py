"""llms.txt: a site's pages by section, in Markdown, for language models. See llmstxt.org."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from msgspec import structs

from sitemap_ssg.base import urls
from sitemap_ssg.base.majority import least_majority
from sitemap_ssg.model.entry import Entry
from sitemap_ssg.model.menu import MenuItem
from sitemap_ssg.sitemaps.common import Frame, legal
from sitemap_ssg.sitemaps.llms_sections import OPTIONAL, PageLink, Sections, distinct
from sitemap_ssg.sitemaps.mark import Mark, find_mark
from sitemap_ssg.sitemaps.one_language import in_home_language

NAME, FULL_NAME = "llms.txt", "llms-full.txt"

_TITLE_LENGTH, _DESCRIPTION_LENGTH = 200, 500
_REFERENCE = r"&(?=#?\w+;)"
# Only characters that Markdown would act on are escaped, since most readers see the raw file.
_MARKUP = re.compile(rf"[\\`*~<]|(?<![^\W_])_|_(?![^\W_])|{_REFERENCE}|#(?=#*$)|^[-+#>=]")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])")
# The usual readers of llms.txt end a link at the first bracket, even an escaped one.
_BRACKETS = str.maketrans({"[": "&#91;", "]": "&#93;"})


class Contents:
    """A site's name and summary, and the pages in its home page's language, by section."""

    def __init__(
        self,
        entries: Sequence[Entry],
        frame: Frame,
        descriptions: Mapping[str, str],
        *,
        home: str = "",
        menu: Sequence[MenuItem] = (),
        by_path: Mapping[str, Entry] | None = None,
    ) -> None:
        """`descriptions` are by URL. `by_path` has the entries that the menu's paths stand for."""
        self.mark = Mark(frame.mark.plugin)
        home = home or _page_at(frame.site_url, entries)
        entries = in_home_language(entries, frame, home)
        if not _page_at(frame.site_url, entries):  # The site may be all in a folder such as `en/`.
            folder = urls.common_folder([entry.url for entry in entries]) or ""
            if own := _page_at(folder, entries):
                frame, home = structs.replace(frame, site_url=folder), own
        arranged = Sections(entries, frame)
        self.name = arranged.site_name
        self.sections = arranged.by_menu(menu, by_path or {}) or arranged.by_folder()
        texts = {page.url: descriptions[page.url] for page in entries if page.url in descriptions}
        # Themes give every page with no description of its own that of the site.
        uses, most = Counter(texts.values()), least_majority(len(entries), at_least=2)
        common = next((text for text, number in uses.items() if number >= most), "")
        self.summary = texts.get(home, common)
        self.notes = {
            url: text for url, text in texts.items() if text not in (self.summary, common)
        }

    @property
    def links(self) -> list[PageLink]:
        """The links of all sections, in order."""
        return [link for section in self.sections for link in section.links]


def _page_at(folder: str, entries: Sequence[Entry]) -> str:
    return next((entry.url for entry in entries if urls.without_index(entry.url) == folder), "")


def render(contents: Contents, copies: Mapping[str, str]) -> bytes:
    """The bytes of llms.txt. `copies` maps a page's URL to the URL of its Markdown copy."""

    def item(link: PageLink) -> str:
        notes = _text(contents.notes.get(link.url, ""), _DESCRIPTION_LENGTH)
        target = _target(copies.get(link.url, link.url))
        return f"- [{_text(link.title)}]({target})" + (f": {notes}" if notes else "")

    blocks, sections = _opening(contents), contents.sections
    headings = distinct(
        [_text(section.title) or _text(section.links[0].url) for section in sections],
        [_text(section.folder) for section in sections],
    )
    for heading, section in zip(headings, sections, strict=True):
        blocks.append(f"## {OPTIONAL if section.is_optional else heading}")
        blocks.append("\n".join(map(item, section.links)))
    return ("\n\n".join(blocks) + "\n").encode()


def render_full(contents: Contents, texts: Mapping[str, str]) -> bytes:
    """llms-full.txt. `texts` has each page's Markdown, by URL."""
    blocks = _opening(contents)
    for link in contents.links:
        heading, text = f"# {_text(link.title)}", texts.get(link.url, "")
        if text.startswith("# "):
            heading, _, text = text.partition("\n")
        blocks += filter(None, ["---", heading, f"Source: <{link.url}>", text.strip("\n")])
    return ("\n\n".join(blocks) + "\n").encode(errors="replace")


def _opening(contents: Contents) -> list[str]:
    blocks = [f"# {_text(contents.name)}"]
    if quote := _LIST_NUMBER.sub(r"\1\\\2", _text(contents.summary, _DESCRIPTION_LENGTH)):
        blocks.append(f"> {quote}")
    # The comment stands here, since the name must come first and a list must come last.
    return [*blocks, f"<!-- {contents.mark} -->"]


def _target(url: str) -> str:
    return re.sub(_REFERENCE, r"\\&", url).replace("(", "%28").replace(")", "%29")


def mark_in(start: bytes) -> Mark | None:
    """Our comment, if the file has it on a line of its own and before its first section."""
    lines = start.partition(b"\n## ")[0].splitlines()
    marks = (find_mark(line) for line in lines if line.startswith(b"<!--"))
    return next(filter(None, marks), None)


def _text(text: str, most: int = _TITLE_LENGTH) -> str:
    """The text as one line of at most `most` characters, escaped for Markdown."""
    line = " ".join(legal(text).split())
    line = line if len(line) <= most else line[:most].rstrip() + "\N{HORIZONTAL ELLIPSIS}"
    return _MARKUP.sub(r"\\\g<0>", line).translate(_BRACKETS)
