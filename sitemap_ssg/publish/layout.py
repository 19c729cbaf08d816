"""How entries are shared out over files."""

from collections.abc import Iterator, Sequence
from operator import attrgetter
from pathlib import Path

from msgspec import structs

from sitemap_ssg import limits, sitemaps
from sitemap_ssg.base import dates, languages, urls
from sitemap_ssg.base.log import Log
from sitemap_ssg.errors import SettingsError, SitemapError
from sitemap_ssg.model.entry import Entry
from sitemap_ssg.settings import Settings
from sitemap_ssg.sitemaps.common import Frame
from sitemap_ssg.sitemaps.contents import by_section
from sitemap_ssg.sitemaps.formats import FORMATS
from sitemap_ssg.sitemaps.mark import Mark
from sitemap_ssg.sitemaps.names import Names, section_name
from sitemap_ssg.sitemaps.urlset import render_index

_RenderedFile = tuple[str, bytes]


class FileLayout:
    """Renders a sitemap's files, with each part before the index that names it."""

    def __init__(
        self, names: Names, frame: Frame, folder_url: str | None, settings: Settings, log: Log
    ) -> None:
        self._names, self._folder_url, self._settings = names, folder_url, settings
        self._format = FORMATS[names.format]
        self._frame, self._log = frame, log
        self._is_by_section = settings.split_by != "none" and self._format.splits
        if settings.xsl:
            self._frame = structs.replace(frame, stylesheet=("text/xsl", settings.xsl))
        elif settings.style:
            sheet = ("text/css", urls.quote_path(names.stylesheet))
            self._frame = structs.replace(frame, stylesheet=sheet)
        part_mark = Mark(frame.mark.plugin, names.format, published=frame.mark.published)
        self._part_frame = structs.replace(self._frame, mark=part_mark)
        self._parts: dict[str, Entry] = {}
        self.to_submit: list[str] = []

    def single(self, entries: Sequence[Entry]) -> bytes | None:
        """All entries as one file, if they fit."""
        if not self._format.splits:
            return self._format.render(entries, self._frame)
        if len(entries) > self._settings.max_urls_per_file:
            return None
        data = self._format.render(entries, self._frame)
        return data if len(data) <= limits.BYTES_PER_FILE else None

    def files(
        self,
        entries: list[Entry],
        themed: set[str],
        news: list[Entry] | None,
        extra_sitemaps: list[str],
    ) -> Iterator[_RenderedFile]:
        """The name and bytes of each file. `to_submit` is set once all have been taken.

        `themed` has the URLs that a theme's script looks for in the main file. `news` is None if no
        news file is wanted.
        """
        names, is_xml = self._names, self._names.format == "xml"
        if self._settings.style and is_xml:
            rules = Path(sitemaps.__file__).with_name("sitemap.css").read_bytes()
            yield names.stylesheet, f"/* {self._part_frame.mark} */\n".encode() + rules
        if news:
            yield from self._split(news, "news", most=limits.NEWS_PER_FILE)
        elif news is not None:
            yield names.part(1, "news"), self._format.render([], self._part_frame)
        of_theme = [entry for entry in entries if entry.url in themed] if is_xml and themed else []
        theme_file = self._for_theme(of_theme) if of_theme else None
        index: str | None
        if self._is_by_section:
            for section, members in sorted(self._sections(entries).items()):
                yield from self._split(members, section, is_section=True)
            if theme_file:  # The index does not name it, since the sections list its pages.
                yield names.main, theme_file
            index = names.main if is_xml and not theme_file else names.index
        elif theme_file:
            yield from self._split([entry for entry in entries if entry.url not in themed], "extra")
            yield self._recorded(names.main, theme_file, of_theme)
            index = names.index if len(self._parts) > 1 or extra_sitemaps else None
        elif not (extra_sitemaps and self._format.splits) and (data := self.single(entries)):
            yield self._recorded(names.main, data, ())
            index = None
        else:
            yield from self._split(entries)
            index = names.main if is_xml else names.index
        if index:
            frame = self._frame if index == names.main else self._part_frame
            yield index, self._index(extra_sitemaps, frame)
        to_submit = [index] if index else reversed(self._parts)
        self.to_submit = [names.path(name).name for name in to_submit]

    def adopted_index(self, extra_sitemaps: list[str]) -> bytes:
        """An index of the parts that `files` gave, to replace another tool's index."""
        mark = Mark(part=self._names.format, adopted=True)
        return self._index(extra_sitemaps, structs.replace(self._part_frame, mark=mark))

    def _for_theme(self, entries: list[Entry]) -> bytes | None:
        """The file for a theme's script, which reads no index and expects only its own pages."""
        data = self.single(entries)
        if data is None and self._names.main == "sitemap.xml":
            self._log.warn(
                f"the theme's {len(entries):,} pages are past max_urls_per_file or 50 MB, so "
                "sitemap.xml is an index; the theme cannot read one, and its instant navigation "
                "and version switch stop working",
                always=self._settings.max_urls_per_file < limits.URLS_PER_FILE,
            )
        return data

    def _sections(self, entries: list[Entry]) -> dict[str, list[Entry]]:
        """The entries by the section or language in their files' names, or by "" for none."""
        named: dict[str, list[Entry]] = {}
        for folder, members in by_section(entries, self._frame.site_url).items():
            language = languages.spelled(folder) if languages.is_language_folder(folder) else ""
            for entry in members:
                section = folder
                if self._settings.split_by == "language":
                    section = self._frame.languages.get(entry.url, language)
                named.setdefault(section and section_name(section), []).append(entry)
        return {name: sorted(members, key=attrgetter("url")) for name, members in named.items()}

    def _split(
        self,
        entries: list[Entry],
        role: str = "",
        *,
        most: int | None = None,
        is_section: bool = False,
    ) -> Iterator[_RenderedFile]:
        frame = _marked(self._part_frame, section=role if is_section else "")
        size = self._settings.max_urls_per_file
        size = min(size, most) if most else size
        start = number = 0
        while start < len(entries):
            part = entries[start : start + size]
            while len(data := self._format.render(part, frame)) > limits.BYTES_PER_FILE:
                if len(part) == 1:
                    raise SitemapError(
                        f"the entry for {part[0].url} alone is larger than a sitemap may be"
                    )
                part = part[: max(len(part) * limits.BYTES_PER_FILE // len(data), 1)]
            start, number = start + len(part), number + 1
            yield self._recorded(self._names.part(number, role), data, part)

    def _recorded(self, name: str, data: bytes, entries: Sequence[Entry]) -> _RenderedFile:
        lastmods = filter(None, map(attrgetter("lastmod"), entries))
        newest = max(lastmods, key=dates.instant, default=None)
        self._parts[name] = Entry(urls.quote_path(self._names.path(name).name), newest)
        return name, data

    def _index(self, extra_sitemaps: list[str], frame: Frame) -> bytes:
        if self._folder_url is None:
            raise SettingsError(
                "the sitemap needs an index, which names its parts by URL; "
                "give their folder with --base-url"
            )
        children = [
            structs.replace(part, url=self._folder_url + part.url) for part in self._parts.values()
        ]
        children += map(Entry, extra_sitemaps)
        if len(children) > limits.URLS_PER_FILE:
            raise SettingsError(
                f"an index holds at most {limits.URLS_PER_FILE:,} parts; raise --max-urls-per-file"
            )
        own = len(self._parts) if self._is_by_section else 0
        return render_index(children, _marked(frame, own=own))


def _marked(frame: Frame, **fields: object) -> Frame:
    return structs.replace(frame, mark=structs.replace(frame.mark, **fields))
