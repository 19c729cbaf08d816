"""Every file that a run writes or removes, in order. Planning changes nothing on disk."""

from collections.abc import Iterator
from operator import attrgetter
from pathlib import Path

from msgspec import structs

from sitemap_ssg.base import urls
from sitemap_ssg.errors import InvalidValueError, SettingsError
from sitemap_ssg.model.entry import Entry
from sitemap_ssg.model.published import Published
from sitemap_ssg.publish import destination, others, page_dates, report_file, robots_txt
from sitemap_ssg.publish.file_set import FileSet, packed
from sitemap_ssg.publish.layout import FileLayout
from sitemap_ssg.publish.llms_files import LlmsFiles
from sitemap_ssg.publish.report import Report
from sitemap_ssg.publish.run import Run
from sitemap_ssg.publish.transaction import Step, Write
from sitemap_ssg.settings import Settings
from sitemap_ssg.settings.secrets import indexnow_key
from sitemap_ssg.sitemaps.common import Frame, render_text
from sitemap_ssg.sitemaps.mark import Mark, address_token, page_token
from sitemap_ssg.sitemaps.names import mark_of, names_a_folder, names_for, whole_set
from sitemap_ssg.sitemaps.published import published_in


class Plan:
    """The steps that publish one run. The `report` is filled in as the steps are taken."""

    def __init__(self, run: Run, settings: Settings) -> None:
        self._run, self._settings = run, settings
        self.names = names_for(settings, run.site.folder, run.stem)
        destination.check_report_is_safe(run, self.names, settings)
        home, self.folder_url = destination.addresses_of(run, self.names, settings)
        self._subfolder = self.names.subfolder(run.site.folder)
        self.key_url = home if self._subfolder else self.folder_url
        """The folder of the IndexNow key, which covers only the URLs below it."""
        self._adopted = []
        if run.outcome.entries and settings.output != "-":
            self._adopted = others.indexes_to_adopt(run, self.names, self.folder_url)
        self.replaced = run.existing.replaced_by(self.names)
        if self._adopted and not self.replaced.path.is_file():
            self.replaced = self._adopted[0]
        self.report = Report(run)
        self.state_file = destination.state_file(run, self.names, settings)
        self._frame = _frame_for(run, settings, home, self.names.format)
        self._layout = FileLayout(self.names, self._frame, self.folder_url, settings, run.log)

    def printed(self) -> bytes:
        """The sitemap as the one file that goes to standard output."""
        entries = self._run.sorted_entries()
        is_text = self.names.format == "txt"  # In a pipe, a list has no reason to end at 50,000.
        data = render_text(entries, Frame(Mark())) if is_text else self._layout.single(entries)
        if data is None:
            raise SettingsError(
                "the sitemap needs several files, so it cannot go to standard output; "
                "name a file with -o"
            )
        return packed(self.names.path(self.names.main), data)

    def check_replaceable(self) -> None:
        """Raise if the sitemap would replace another tool's index, and pages would be lost."""
        for name in (self.names.main, self.names.main + ".gz"):
            existing = self._run.existing.at(self.names.folder / name)
            others.check_replaceable(existing, self._run, self.folder_url, self._extra_sitemaps())

    def published(self) -> Published:
        """The URLs and dates in the sitemap that this run replaces."""
        run, parts = self._run, self.replaced.parts
        if run.published and not parts:
            return run.published
        return published_in(parts, run.site, run.existing, self._extra_sitemaps())

    def everything(self) -> Iterator[Step]:
        """All steps: the sitemap's files, the files beside them, then the state and the report."""
        settings, names, run = self._settings, self.names, self._run
        entries, news = self._entries_and_news()
        extra_sitemaps = self._extra_sitemaps()
        if run.site.folder:
            self._note_other_host(entries)
        is_named = bool(settings.output) and not names_a_folder(settings.output)
        files = FileSet(names, is_named=is_named, force=settings.force, input_files=run.input_files)
        for name, data in self._layout.files(entries, run.outcome.themed, news, extra_sitemaps):
            if not any(names.path(name).name == index.path.name for index in self._adopted):
                yield from files.write(name, data)
        for index in self._adopted:
            yield from files.adopt(index.path.name, self._layout.adopted_index(extra_sitemaps))
        yield from files.remove_leftovers()
        if names.path(names.main) in files.removed:
            run.log.note(f"{names.main} is now split, and {names.index} names its parts")
        others.warn_of_other_sitemaps(run, files.written)
        self.report.files = files.written
        self.report.removed = files.removed
        yield from self._companions(self._layout.to_submit, [*files.written, *files.removed])
        yield from self.records(with_state=True)

    def beside_plugins(self) -> Iterator[Step]:
        """The steps for a run that leaves a plugin's sitemap in place and writes only the rest."""
        whole = whole_set(self.names)
        yield from self._companions([whole.name], [whole, self.names.path(self.names.main)])
        yield from self.records(with_state=False)

    def records(self, *, with_state: bool) -> Iterator[Step]:
        """Write the state and the report: last, so that they describe a sitemap that exists."""
        settings, report, state = self._settings, self.report, self._run.outcome.state
        if with_state and self.state_file and state:
            if self.state_file in report.files:
                raise SettingsError("output and state must be different files")
            yield Write(self.state_file, state.to_bytes())
        if settings.report:
            yield report_file.step(report, Path(settings.report))

    def _entries_and_news(self) -> tuple[list[Entry], list[Entry] | None]:
        """The entries for the sitemap, and those for the news file if there is to be one."""
        entries = self._run.sorted_entries()
        if self._run.news_stays_inline or self.names.format != "xml":
            return entries, None
        has_news = any(map(attrgetter("news"), self._run.outcome.entries.values()))
        if not (self._settings.news or has_news):
            return entries, None
        news = [Entry(entry.url, news=entry.news) for entry in self._run.fresh_news()]
        earlier = mark_of(self.names.path(self.names.part(1, "news")))
        if not news:
            self._run.log.note("no news article is from the last 48 hours")
        plain = [structs.replace(entry, news=None) if entry.news else entry for entry in entries]
        # A news file that we wrote before is emptied rather than removed.
        return plain, news if news or (earlier and earlier.part) else None

    def _extra_sitemaps(self) -> list[str]:
        try:
            return [urls.checked(url, self.folder_url) for url in self._settings.extra_sitemaps]
        except InvalidValueError as error:
            raise SettingsError(f"extra_sitemaps: {error}") from error

    def _note_other_host(self, entries: list[Entry]) -> None:
        """Add a note if the replaced sitemap is for a host that none of the entries is on."""
        listed = filter(None, (urls.normalise(entry.url) for entry in self.replaced.entries))
        host = urls.origin(next(listed, ""))
        if (
            host
            and not urls.is_bare_name(host)
            and not any(entry.url.startswith(host) for entry in entries)
        ):
            self._run.log.note(
                f"the sitemap that was here is for {host}; if that is right, correct the base URL"
            )

    def _companions(self, to_submit: list[str], our_files: list[Path]) -> Iterator[Step]:
        """Write what goes beside a sitemap: robots.txt, page dates, llms.txt and the key file."""
        self.report.submit = [(self.folder_url or "") + urls.quote_path(name) for name in to_submit]
        if self._settings.update_robots:
            yield from robots_txt.steps(
                self._run, self.names, self.folder_url, self.report.submit, our_files
            )
        elif self._subfolder and self.names.format != "html":
            robots_txt.warn_if_out_of_scope(self._run, self.folder_url or "", self.report.submit)
        if self._settings.page_dates and self._run.site.folder:
            style = self._settings.page_date_format
            yield from page_dates.steps(self._run, self._run.site.folder, style)
        llms_files = LlmsFiles(self._run, self._frame, self.names.folder, our_files)
        yield from llms_files.steps(self._settings, self.report)
        if self._settings.indexnow_key_file:
            key = indexnow_key()
            root = self._run.site.folder if self._subfolder else None
            yield Write((root or self.names.folder) / f"{key}.txt", key.encode())


def _frame_for(run: Run, settings: Settings, home: str, format: str) -> Frame:
    """What the files hold besides their entries, such as the mark that a later run reads."""
    site, outcome = run.site, run.outcome
    state_path = site.state_path if outcome.state else None
    mark = Mark(
        site.plugin,
        withheld=outcome.withheld,
        decided=site.decided_by if outcome.withheld else "",
        crawled=site.is_crawl,
        state=outcome.state is not None,
        published=page_token(state_path.as_posix()) if state_path else "",
        orphans=settings.orphans and bool(site.pages),
        added=_added_tokens(run) if site.plugin else frozenset(),
    )
    languages = run.languages() if format == "html" or settings.split_by == "language" else {}
    return Frame(mark, home, settings.pretty, taken=outcome.taken, languages=languages)


def _added_tokens(run: Run) -> frozenset[str]:
    """`check` and `diff` cannot read a plugin's options, and would take these URLs for missing."""
    added = (url for url, entry in run.outcome.entries.items() if not run.page(entry).path)
    return frozenset(address_token(url.removeprefix(run.site.base_url)) for url in added)
