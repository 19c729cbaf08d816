"""Where a sitemap goes: its files' names, and the address of their folder."""

import os
from contextlib import suppress
from pathlib import Path

from sitemap_ssg.base import urls
from sitemap_ssg.errors import SettingsError, SitemapError, file_errors
from sitemap_ssg.publish.run import Run
from sitemap_ssg.settings import Settings
from sitemap_ssg.settings.secrets import indexnow_key
from sitemap_ssg.sitemaps.names import Names

_NEED_FILES = "ping update_robots indexnow_key_file style split_by llms_txt llms_full".split()


def check_ready(settings: Settings) -> None:
    """Refuse settings that could only fail at the end, before any work is done."""
    if settings.ping or settings.indexnow_key_file:
        indexnow_key()
    if settings.report and not settings.report.lower().endswith((".json", ".html", ".htm")):
        raise SettingsError(f"the report {settings.report} must be named .json or .html")
    if settings.output == "-":
        for name in _NEED_FILES:
            if getattr(settings, name) != getattr(Settings(), name):
                raise SettingsError(f"{name} needs a file to be written, not -o -")
    files = named_files(settings)
    for file in files:
        with file_errors("write", file), suppress(FileNotFoundError, NotADirectoryError):
            file.stat()  # Raises for a loop of symlinks.
    if len({file.resolve() for file in files}) < len(files):
        raise SettingsError("output, report and state must be three different files")


def named_files(settings: Settings) -> list[Path]:
    """The local paths that the user gave for the sitemap, the report and the state."""
    names = (settings.output, settings.report, settings.state)
    return [Path(name) for name in names if name and not urls.is_web(name)]


def output_inside(folder: Path, settings: Settings) -> Path | None:
    """The file that the `output` setting names, if it exists and is inside `folder`."""
    path = Path(settings.output or "")
    return path if path.is_file() and path.resolve().is_relative_to(folder.resolve()) else None


def addresses_of(run: Run, names: Names, settings: Settings) -> tuple[str, str | None]:
    """The URL of the site's home, and that of the output's folder if it can be told."""
    base = run.site.base_url
    if settings.base_url and not run.site.pages:
        base = settings.base_url
    if not base:
        common = urls.common_folder(run.outcome.entries)
        root = urls.origin(min(run.outcome.entries, default="")) + "/"
        # A sitemap may list only URLs below its folder. If they share no folder, it is at the root.
        return common or root, root if common == root else None
    return base, base + urls.quote_path(names.subfolder(run.site.folder))


def check_report_is_safe(run: Run, names: Names, settings: Settings) -> None:
    """Refuse a report that would be published, or would replace an input."""
    if not settings.report:
        return
    report = Path(settings.report).resolve()
    for folder in run.site.web_folders:
        check_report_is_outside(folder, report)
    # A crawl or a list has no built folder, but its sitemap may be written into one.
    if not run.site.folder and settings.output != "-" and is_web_root(names.folder):
        check_report_is_outside(names.folder, report)
    if settings.output != "-" and str(report) == os.path.realpath(names.path(names.main)):
        raise SettingsError(
            f"the report would replace the sitemap {settings.report}; give it another name"
        )
    if report in (path.resolve() for path in run.input_files):
        raise SettingsError(
            f"the report would replace the input {settings.report}; give it another name"
        )


def check_report_is_outside(published: Path, report: Path) -> None:
    """Refuse a report inside a folder whose files end up on the web."""
    if report.resolve().is_relative_to(published.resolve()):
        raise SettingsError(
            f"the report names drafts, and in {published} it would be published; put it elsewhere"
        )


def is_web_root(folder: Path) -> bool:
    """Whether a folder that was not named as a site looks like one."""
    return (folder / "index.html").is_file()


def state_file(run: Run, names: Names, settings: Settings) -> Path | None:
    """Where to write the state. A state read from the live site goes into the built site."""
    if run.site.state_path:
        site = run.site.folder or names.folder
        path = site / run.site.state_path
        if not Path(os.path.realpath(path.parent)).is_relative_to(site.resolve()):
            raise SitemapError(f"cannot write {path}: a symlink leads out of the site from there")
        return path
    return Path(settings.state) if settings.state and run.outcome.state else None
