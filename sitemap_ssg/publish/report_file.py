"""A report as a file: JSON, or one HTML page that needs nothing else."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sitemap_ssg.base.credentials import redact
from sitemap_ssg.errors import SitemapError
from sitemap_ssg.model.site import Site
from sitemap_ssg.publish.report import Report
from sitemap_ssg.publish.run import Run
from sitemap_ssg.publish.transaction import Write, commit
from sitemap_ssg.settings import Settings
from sitemap_ssg.sitemaps.mark import find_mark

_TEMPLATE = Path(__file__).with_name("report.html")


def step(report: Report, path: Path) -> Write:
    """The step that writes the report, as JSON or HTML according to the name of the file."""
    if path.suffix.lower() == ".json":
        text = json.dumps(report.to_dict(), indent=2, ensure_ascii=False)
        return Write(path, text.encode(errors="replace") + b"\n")
    # Escaping `<` keeps the data from closing its <script>. The page shows it only as text.
    data = json.dumps(report.to_dict(), separators=(",", ":")).replace("<", r"\u003c")
    script = _TEMPLATE.with_suffix(".js").read_bytes()
    page = _TEMPLATE.read_bytes().replace(b"REPORT_SCRIPT", script)
    return Write(path, page.replace(b"REPORT_DATA", data.encode()))


@contextmanager
def replaced_on_failure(settings: Settings) -> Iterator[None]:
    """If the block fails, replace an earlier run's report with one that states the failure.

    The path has not been checked for safety yet, so only a file that is our report is replaced.
    """
    try:
        yield
    except SitemapError as error:
        if settings.report and _is_a_report(path := Path(settings.report)):
            report = Report(Run(Site(base_url=settings.base_url or "")))
            report.error = redact(str(error))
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
