"""The sections of llms.txt: those of the site's navigation, or else its top folders."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import count, groupby

from msgspec import Struct, structs

from sitemap_ssg.base import urls
from sitemap_ssg.model.entry import Entry
from sitemap_ssg.model.menu import MenuItem
from sitemap_ssg.sitemaps import contents
from sitemap_ssg.sitemaps.common import Frame

OPTIONAL = "Optional"
"""The format's own heading, for links that a reader may skip."""
_FIRST_PAGES, _LATER_PAGES = "Pages", "More pages"


class PageLink(Struct, frozen=True):
    """A page in a section."""

    title: str
    url: str
    group: str = ""
    """The title of the menu's group that holds the page."""


class Section(Struct):
    """A heading and its pages."""

    title: str
    links: list[PageLink]
    folder: str = ""
    is_optional: bool = False


class Sections:
    """Arranges the listed pages. The `site_url` of the frame is the home page's folder."""

    def __init__(self, entries: Sequence[Entry], frame: Frame) -> None:
        self._entries, self._base = entries, frame.site_url
        self._titles = contents.Titles(entries, frame)
        self.site_name = self._titles.site

    def by_folder(self) -> list[Section]:
        """A section for each top folder, titled by that folder's own page if it has one."""
        sections = []
        for folder, members in sorted(contents.by_section(self._entries, self._base).items()):
            links = sorted(map(self._link, members), key=self._order)
            title = links[0].title if self._depth(links[0].url) == 1 else folder
            sections.append(Section(title if folder else _FIRST_PAGES, links, folder))
        return sections

    def by_menu(self, menu: Sequence[MenuItem], by_path: Mapping[str, Entry]) -> list[Section]:
        """A section for each top group of the menu, in order; empty if it has no listed page."""
        unplaced = {entry.url: entry for entry in self._entries}

        def links_of(item: MenuItem, group: str) -> Iterator[PageLink]:
            if (entry := by_path.get(item.path)) and unplaced.pop(entry.url, None):
                yield PageLink(item.title or self._link(entry).title, entry.url, group)
            for child in item.children:
                yield from links_of(child, item.title or group)

        tops = [(item, links) for item in menu if (links := list(links_of(item, "")))]
        if not tops:
            return []
        for url in [url for url in unplaced if not self._depth(url)]:
            tops.insert(0, (MenuItem(), [self._link(unplaced.pop(url))]))
        sections: list[Section] = []
        for is_group, run in groupby(tops, lambda top: bool(top[0].children)):
            if is_group:
                for item, own in run:
                    sections.append(Section(item.title or own[0].title, _with_distinct_titles(own)))
            else:
                links = [own[0] for _, own in run]
                later = links[0].title if len(links) == 1 else _LATER_PAGES
                sections.append(Section(later if sections else _FIRST_PAGES, links))
        not_in_menu = sorted(map(self._link, unplaced.values()), key=self._order)
        rest = self._add_to_sections(not_in_menu, sections)
        return [*sections, Section(OPTIONAL, rest, is_optional=True)] if rest else sections

    def _add_to_sections(self, links: list[PageLink], sections: list[Section]) -> list[PageLink]:
        """Add each page to the section that has its nearest parent, and return the other pages."""
        owners = {
            self._segments(link.url): section for section in sections for link in section.links
        }
        rest: list[PageLink] = []
        for link in links:
            segments = self._segments(link.url)
            above = (owners.get(segments[:end]) for end in range(len(segments) - 1, 0, -1))
            owner = next(filter(None, above), None)
            (owner.links if owner else rest).append(link)
        return rest

    def _link(self, entry: Entry) -> PageLink:
        path = contents.segments(entry.url, self._base, 0)
        fallback = urls.decoded(path[0]) if path else self.site_name
        return PageLink(self._titles.of(entry) or fallback, entry.url)

    def _segments(self, url: str) -> tuple[str, ...]:
        return tuple(contents.segments(url, self._base, -1))

    def _depth(self, url: str) -> int:
        return len(contents.segments(url, self._base, 1))

    def _order(self, link: PageLink) -> tuple[int, str]:
        return self._depth(link.url), contents.natural(link.title)


def _with_distinct_titles(links: list[PageLink]) -> list[PageLink]:
    """The links, with the group before any repeated title, as in `Guide: Overview`."""
    uses = Counter(link.title for link in links)
    return [
        structs.replace(link, title=f"{link.group}: {link.title}")
        if uses[link.title] > 1 and link.group not in ("", link.title)
        else link
        for link in links
    ]


def distinct(headings: Sequence[str], hints: Sequence[str]) -> list[str]:
    """The headings, made unique by a hint or a number. Parsers keep one section of each name."""
    taken, numbers, names = {OPTIONAL.casefold()}, count(2), []
    for heading, hint in zip(headings, hints, strict=True):
        name = heading
        if name.casefold() in taken and hint and hint.casefold() != heading.casefold():
            name = f"{heading} ({hint})"
        if name.casefold() == OPTIONAL.casefold():
            name = f"{heading} (section)"
        while name.casefold() in taken:
            name = f"{heading} ({next(numbers)})"
        taken.add(name.casefold())
        names.append(name)
    return names
