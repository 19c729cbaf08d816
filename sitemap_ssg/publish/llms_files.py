"""llms.txt and llms-full.txt as steps of a plan."""

import os
from collections.abc import Collection, Iterator
from functools import cached_property
from pathlib import Path

from msgspec import structs

from sitemap_ssg.base import urls
from sitemap_ssg.model.entry import Entry
from sitemap_ssg.model.page_index import PageIndex
from sitemap_ssg.publish.report import Report
from sitemap_ssg.publish.run import Run
from sitemap_ssg.publish.transaction import Step, Write
from sitemap_ssg.settings import Settings
from sitemap_ssg.sitemaps import llms
from sitemap_ssg.sitemaps.common import Frame
from sitemap_ssg.sitemaps.names import read_start


class LlmsFiles:
    """The files for language models that one run writes into `folder`."""

    def __init__(self, run: Run, frame: Frame, folder: Path, sitemaps: Collection[Path]) -> None:
        self._run, self._frame, self._folder, self._sitemaps = run, frame, folder, sitemaps

    def steps(self, settings: Settings, report: Report) -> Iterator[Step]:
        """Write those that the settings ask for, and name them in the report."""
        if settings.llms_txt and (path := self._free(llms.NAME, "llms_txt", report)):
            report.llms_txt = path
            yield Write(path, llms.render(self._contents, self._markdown_copies()))
        if settings.llms_full and (path := self._free(llms.FULL_NAME, "llms_full", report)):
            from sitemap_ssg.publish.page_texts import page_texts

            texts = page_texts(self._run, (link.url for link in self._contents.links))
            report.llms_full = path
            yield Write(path, llms.render_full(self._contents, texts))

    def _free(self, name: str, setting: str, report: Report) -> Path | None:
        """The path of that file, unless a file that must stay is there."""
        path = self._folder / name
        exists = os.path.lexists(path)
        mark = llms.mark_in(read_start(path)) if exists else None
        if mark and mark.plugin and report.left_to:
            # The file stays with the plugin's sitemap, since only a plugin knows the navigation.
            self._run.log.note(f"left {path} as it is, since the {mark.plugin} plugin wrote it")
            return None
        if path in self._sitemaps or (exists and not mark):
            problem = f"left {path} as it is, since it is not ours; remove it, or drop {setting}"
            self._run.log.warn(problem, always=True)
            return None
        return path

    @cached_property
    def _by_path(self) -> dict[str, Entry]:
        """The listed pages that have a file."""
        run = self._run
        return {path: entry for entry in run.sorted_entries() if (path := run.page(entry).path)}

    @cached_property
    def _contents(self) -> llms.Contents:
        run = self._run
        return llms.Contents(
            run.sorted_entries(),
            structs.replace(self._frame, languages=run.languages()),
            run.descriptions(),
            home=self._home(),
            menu=run.site.menu,
            by_path=self._by_path,
        )

    def _home(self) -> str:
        """The URL of the listed page that visitors come to first. A root may lead on to `en/`."""
        run, base = self._run, self._frame.site_url
        pages = PageIndex(run.site)
        if (position := pages.position(base)) is None:
            return ""
        root = run.site.pages[position]
        targets = root.content.refresh, root.content.canonical, base
        wanted = [pages.position(urls.resolve(base, one) or "") for one in targets if one]
        listed = {pages.position(url): url for url in run.outcome.entries}
        return next((listed[one] for one in wanted if one is not None and one in listed), "")

    def _markdown_copies(self) -> dict[str, str]:
        """By a page's URL: that of its Markdown copy, where the built site has one."""
        site, copies = self._run.site, {}
        for path, entry in self._by_path.items():
            if self._run.page(entry).is_document:
                continue
            names = [f"{path}.md", f"{os.path.splitext(path)[0]}.md"]
            folder = urls.without_index(path).removesuffix("/")
            if folder not in ("", path) and f"{folder}.html" not in site.files:
                names.append(f"{folder}.md")
            if name := next(filter(site.files.__contains__, names), None):
                copies[entry.url] = site.base_url + urls.quote_path(name)
        return copies
