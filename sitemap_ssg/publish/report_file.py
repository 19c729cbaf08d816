"""A report as a file: JSON, or one HTML page that needs nothing else."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sitemap_ssg.base import urls
from sitemap_ssg.errors import SitemapError
from sitemap_ssg.model.site import Site
from sitemap_ssg.publish.report import Report
from sitemap_ssg.publish.run import Run
from sitemap_ssg.publish.transaction import Write, commit
from sitemap_ssg.settings import Settings
from sitemap_ssg.sitemaps.mark import find_mark

_TEMPLATE = Path(__file__).with_name("report.html")


def step(report: Report, path: Path) -> Write:
    """Write the report in the format that its name asks for."""
    if path.suffix.lower() == ".json":
        text = json.dumps(report.to_dict(), indent=2, ensure_ascii=False)
        return Write(path, text.encode(errors="replace") + b"\n")
    # With no `<` the data cannot end its element, and the script shows it as text only.
    data = json.dumps(report.to_dict(), separators=(",", ":")).replace("<", r"\u003c")
    script = _TEMPLATE.with_suffix(".js").read_bytes()
    page = _TEMPLATE.read_bytes().replace(b"REPORT_SCRIPT", script)
    return Write(path, page.replace(b"REPORT_DATA", data.encode()))


@contextmanager
def replaced_on_failure(settings: Settings) -> Iterator[None]:
    """Let no earlier report pass for that of a run which failed before it could make its own.

    The name has not been found safe yet, so nothing but a report of ours is replaced.
    """
    try:
        yield
    except SitemapError as error:
        if settings.report and _is_a_report(path := Path(settings.report)):
            report = Report(Run(Site(base_url=settings.base_url or "", base_from="", kind="")))
            report.error = urls.redact(str(error))
            with suppress(SitemapError):  # The run's own failure matters more.
                commit(path.parent, [step(report, path)], [path])
        raise


def _is_a_report(path: Path) -> bool:
    with suppress(OSError, ValueError, RecursionError):
        data = path.read_bytes() if path.is_file() else b""
        if find_mark(data) and data.startswith(b"<!DOCTYPE html>"):
            return b"<title>Sitemap report</title>" in data
        value = json.loads(data)
        return isinstance(value, dict) and value.keys() >= {"files", "listed", "skipped", "notes"}
    return False
