"""Publish a run: the sitemap's files and all that goes with them, in one transaction."""

from operator import attrgetter
from pathlib import Path

from msgspec import structs

from sitemap_ssg.base import urls
from sitemap_ssg.disk.streams import print_bytes
from sitemap_ssg.errors import (
    InvalidValueError,
    NothingToListError,
    SettingsError,
    SitemapError,
    file_errors,
)
from sitemap_ssg.jobs import notify
from sitemap_ssg.model.entry import Entry
from sitemap_ssg.publish.file_set import FileSet, packed
from sitemap_ssg.publish.foreign_index import check_replaceable
from sitemap_ssg.publish.layout import Layout
from sitemap_ssg.publish.report import Report
from sitemap_ssg.publish.robots_txt import with_sitemap_lines
from sitemap_ssg.publish.run import Run
from sitemap_ssg.publish.transaction import Transaction, transaction
from sitemap_ssg.settings import Settings
from sitemap_ssg.sitemaps.common import Frame, render_text
from sitemap_ssg.sitemaps.existing import Existing
from sitemap_ssg.sitemaps.formats import format_of
from sitemap_ssg.sitemaps.mark import Mark
from sitemap_ssg.sitemaps.names import Names, mark_of, whole_set


def check_ready(settings: Settings) -> None:
    """Refuse settings that could only fail at the end, before any work is done."""
    if settings.ping or settings.indexnow_key_file:
        notify.indexnow_key()
    if settings.report and not settings.report.lower().endswith((".json", ".html", ".htm")):
        raise SettingsError(f"the report {settings.report} must be named .json or .html")
    if settings.output == "-" and (
        settings.ping or settings.update_robots or settings.indexnow_key_file or settings.style
    ):
        raise SettingsError(
            "ping, update_robots, indexnow_key_file and style need a file to be written, not -o -"
        )
    files = [
        Path(name).resolve() for name in (settings.output, settings.report, settings.state) if name
    ]
    if len(set(files)) < len(files):
        raise SettingsError("output, report and state must be three different files")


def names_a_folder(output: str | None) -> bool:
    return output is not None and (output.endswith(("/", "\\")) or Path(output).is_dir())


def names_for(settings: Settings, folder: Path | None = None, stem: str = "sitemap") -> Names:
    """Where the sitemap goes: `output`, or by default into `folder`."""
    named = Path(settings.output) if settings.output and settings.output != "-" else None
    if named and names_a_folder(settings.output):
        folder, named = named, None
    by_name = format_of(named.name) if named else None
    format = settings.format or (by_name.name if by_name else "xml")
    path = named or (folder or Path()) / f"{stem}.{format}"
    return Names(
        path.with_name(path.name + ".gz") if settings.compress and path.suffix != ".gz" else path,
        format,
    )


def write(run: Run, settings: Settings) -> Report:
    check_ready(settings)
    return _Writing(run, settings).run()


class _Writing:
    def __init__(self, run: Run, settings: Settings) -> None:
        self._run, self._settings = run, settings
        self._site, self._outcome = run.site, run.outcome
        self._names = names_for(settings, run.site.folder, run.stem)
        self._report = Report(run)
        common = None if run.site.base_url else urls.common_folder(run.outcome.entries)
        self._base = (
            settings.base_url if settings.base_url and not run.site.pages else run.site.base_url
        )
        self._folder_url = self._published_at(common)
        withheld = run.outcome.withheld
        decided = run.site.decided_by if withheld else ""
        mark = Mark(plugin=run.site.plugin, withheld=withheld, decided=decided)
        home = self._base or common or urls.origin(min(run.outcome.entries, default="")) + "/"
        self._layout = Layout(
            self._names, Frame(mark, home, settings.pretty), self._folder_url, settings
        )

    def _published_at(self, common: str | None) -> str | None:
        """The address of the output's folder."""
        if (
            not self._base
        ):  # A sitemap may list only what is below it, so for URLs all over a host it is the root.
            return common if common and common.count("/") == 3 else None
        output, site = (
            self._names.folder.resolve(),
            self._site.folder and self._site.folder.resolve(),
        )
        if site and output != site and output.is_relative_to(site):
            return f"{self._base}{urls.quote_path(output.relative_to(site).as_posix())}/"
        return self._base

    def run(self) -> Report:
        self._check_report_is_safe()
        if plugin := self._plugin_to_leave():
            main = self._names.path(self._names.main)
            self._report.left_to = (
                f"the {plugin} plugin wrote {main} and knew more; --force replaces it"
            )
            self._write_beside_plugins()
        elif not self._outcome.entries:
            self._write_alone(with_state=False)
            raise NothingToListError(f"nothing to list: {self._report.why_empty()}")
        elif self._settings.output == "-":
            self._print()
            self._write_alone(with_state=True)
        else:
            self._write_files()
        return self._report

    def _plugin_to_leave(self) -> str:
        """The host whose plugin wrote the file that a scan of its folder would replace."""
        if (
            not self._site.folder
            or self._site.plugin
            or self._settings.force
            or self._settings.output == "-"
        ):
            return ""
        mark = mark_of(self._names.folder / self._names.main) or mark_of(
            self._names.path(self._names.main)
        )
        return mark.plugin if mark else ""

    def _entries(self) -> tuple[list[Entry], list[Entry] | None]:
        """The entries for the sitemap, and those for the news file if there is to be one."""
        entries = self._run.sorted_entries()
        if (
            self._run.news_stays_inline
            or self._names.format != "xml"
            or self._settings.output == "-"
        ):
            return entries, None
        if not (
            self._settings.news or any(map(attrgetter("news"), self._outcome.entries.values()))
        ):
            return entries, None
        news = [Entry(entry.url, news=entry.news) for entry in self._run.fresh_news()]
        earlier = mark_of(self._names.path(self._names.part(1, "news")))
        if not news:
            self._run.log.note("no news article is from the last 48 hours")
        plain = [structs.replace(entry, news=None) if entry.news else entry for entry in entries]
        return plain, news if news or (earlier and earlier.part) else None

    def _print(self) -> None:
        entries, _ = self._entries()
        is_text = self._names.format == "txt"  # In a pipe, a list has no reason to end at 50,000.
        data = render_text(entries, Frame(Mark())) if is_text else self._layout.single(entries)
        if data is None:
            raise SettingsError(
                "the sitemap needs several files, so it cannot go to standard output; name a file with -o"
            )
        print_bytes(packed(self._names.path(self._names.main), data))

    def _write_files(self) -> None:
        settings, names, report = self._settings, self._names, self._report
        entries, news = self._entries()
        foreign = self._extra_sitemaps()
        with transaction(names.folder) as changes:
            if not settings.force:
                for name in (names.main, names.main + ".gz"):
                    check_replaceable(
                        self._run.existing.at(names.folder / name),
                        self._run,
                        self._folder_url,
                        foreign,
                    )
            replaced = self._run.existing.replaced_by(names)
            if self._site.folder and (host := _other_host(replaced, entries)):
                self._run.log.note(
                    f"the sitemap that was here is for {host}; if that is right, correct the base URL"
                )
            before = replaced.entries if settings.ping else []
            files = FileSet(
                names,
                changes,
                is_named=bool(settings.output) and not names_a_folder(settings.output),
                force=settings.force,
                spare=self._run.inputs,
            )
            for name, data in self._layout.files(entries, self._outcome.themed, news, foreign):
                files.write(name, data)
            removed = files.remove_leftovers()
            if names.path(names.main) in removed:
                self._run.log.note(f"{names.main} is now split, and {names.index} names its parts")
            report.files, report.changed = files.written, files.changed or bool(removed)
            self._stage_companions(changes, self._layout.to_submit, [*files.written, *removed])
            self._stage_records(changes, with_state=True)
            report.touched = changes.paths
        if settings.ping:
            report.notified = notify.after_writing(before, entries, self._folder_url, settings)

    def _write_beside_plugins(self) -> None:
        if self._settings.ping or self._settings.state:
            raise SettingsError(
                f"{self._report.left_to}; ping and state belong in the plugin's options"
            )
        with transaction(self._names.folder) as changes:
            whole = whole_set(self._names)
            self._stage_companions(
                changes, [whole.name], [whole, self._names.path(self._names.main)]
            )
            self._stage_records(changes, with_state=False)
            self._report.touched = changes.paths

    def _stage_companions(
        self, changes: Transaction, to_submit: list[str], ours: list[Path]
    ) -> None:
        self._report.submit = [
            (self._folder_url or "") + urls.quote_path(name) for name in to_submit
        ]
        if self._settings.update_robots:
            self._update_robots(changes, ours)
        if self._settings.indexnow_key_file:
            key = notify.indexnow_key()
            with notify.key_hidden(key):
                changes.write(self._names.folder / f"{key}.txt", key.encode())

    def _extra_sitemaps(self) -> list[str]:
        try:
            return [urls.checked(url, self._folder_url) for url in self._settings.extra_sitemaps]
        except InvalidValueError as error:
            raise SettingsError(f"extra_sitemaps: {error}") from error

    def _update_robots(self, changes: Transaction, ours: list[Path]) -> None:
        if self._folder_url is None:
            raise SettingsError(
                "robots.txt must name the sitemap's full address; give its folder with --base-url"
            )
        if self._names.format == "html":
            raise SettingsError(
                "robots.txt cannot name an HTML sitemap, since search engines do not read one"
            )
        path = self._site.robots_file or self._names.folder / "robots.txt"
        with file_errors("read", path):
            old = path.read_bytes() if path.is_file() else b"User-agent: *\nDisallow:\n\n"
        gone = [
            name
            for name in (self._names.main, self._names.index)
            if not (self._names.folder / name).exists()
        ]
        plain = {name.removesuffix(".gz") for name in (*(file.name for file in ours), *gone)}
        if changes.write(
            path,
            with_sitemap_lines(old, self._report.submit, plain | {name + ".gz" for name in plain}),
        ):
            self._run.log.note(f"updated the Sitemap: lines of {path}")

    def _check_report_is_safe(self) -> None:
        if not self._settings.report:
            return
        report, beside = Path(self._settings.report).resolve(), self._names.folder
        is_web_root = (
            not self._site.folder
            and self._settings.output != "-"
            and (beside / "index.html").is_file()
        )
        for folder in (*self._site.published, *[beside] * is_web_root):
            if report.is_relative_to(folder.resolve()):
                raise SettingsError(
                    f"the report names drafts, and in {folder} it would be published; put it elsewhere"
                )
        if report in (path.resolve() for path in self._run.inputs):
            raise SettingsError(
                f"the report would replace the input {self._settings.report}; give it another name"
            )

    def _write_alone(self, *, with_state: bool) -> None:
        if path := self._settings.report or (with_state and self._settings.state):
            with transaction(Path(path).parent) as changes:
                self._stage_records(changes, with_state=with_state)
                self._report.touched = changes.paths

    def _stage_records(self, changes: Transaction, *, with_state: bool) -> None:
        """These come last, so that they never speak of a sitemap that was not written."""
        if with_state and self._settings.state and self._outcome.state:
            changes.write(Path(self._settings.state), self._outcome.state.to_bytes())
        if self._settings.report:
            path = Path(self._settings.report)
            if path in self._report.files:
                raise SitemapError(
                    f"the report would replace the sitemap {path}; give it another name"
                )
            changes.write(
                path,
                self._report.to_json()
                if path.suffix.lower() == ".json"
                else self._report.to_html(),
            )


def _other_host(replaced: Existing, entries: list[Entry]) -> str | None:
    """The host of the sitemap that is replaced, if none of `entries` is on it."""
    first = next((entry.url for entry in replaced.entries if urls.is_web(entry.url)), None)
    host = urls.origin(first) if first else None
    return host if host and not any(entry.url.startswith(host) for entry in entries) else None
