"""What a run did, for people and for programs."""

from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any

from msgspec import structs

from sitemap_ssg.base import dates, paths
from sitemap_ssg.base.findings import Finding
from sitemap_ssg.base.log import Log, count, some, tally
from sitemap_ssg.model.diff import Diff
from sitemap_ssg.model.entry import Entry
from sitemap_ssg.model.reasons import Skipped
from sitemap_ssg.publish.orphans import orphans_of
from sitemap_ssg.publish.run import Run


class Report:
    """The result of `Sitemap.write`."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self.files: list[Path] = []
        """The sitemap's files, whether or not they had to be rewritten."""
        self.submit: list[str] = []
        """The addresses of the sitemaps to give to search engines."""
        self.llms_txt: Path | None = None
        """Our llms.txt, if the settings ask for one and no other tool's llms.txt is in the way."""
        self.llms_full: Path | None = None
        """Our llms-full.txt, on the same conditions."""
        self.removed: list[Path] = []
        """The files of an earlier sitemap that are no longer needed."""
        self.touched: list[Path] = []
        """Every file that was written or removed."""
        self.changes: Diff | None = None
        """How a scan or a crawl differs from the sitemap that it replaced."""
        self.dates_before: dict[str, date | None] = {}
        """By URL: the earlier date of each page that has `changed`."""
        self.left_to: str = ""
        """Why nothing was written, if a plugin's sitemap was left in place."""
        self.notified: str = ""
        """IndexNow's answer."""
        self.error: str = ""
        """Why the run failed. Only a saved report shows it, since `write` raises on a failure."""
        self.log: Log = run.log
        """The warnings and notes about the sitemap that is described."""

    @property
    def findings(self) -> list[Finding]:
        """The warnings that have a code. `check` finds the same in the site's pages."""
        return self.log.findings

    @property
    def changed(self) -> bool:
        """Whether any of the sitemap's files was written or removed."""
        return bool(self.removed) or not set(self.files).isdisjoint(self.touched)

    def summary(self) -> list[str]:
        """The lines that the command prints."""
        also = [f"Also    {paths.short(path)}" for path in (self.llms_txt, self.llms_full) if path]
        if self.left_to:
            return [f"Left as it is: {self.left_to}", *also]
        site, hosting, skipped = self._run.site, self._run.site.hosting, self._run.outcome.skipped
        # The last file written is the index or the main file, so it is named first.
        names = some([paths.short(path) for path in (*self.files[-1:], *self.files[:-1])], 4)
        to_submit = [] if self._run.news_stays_inline else self.submit
        changes = self.changes if self.changed else None
        lines = {
            "Read": site.kind,
            "Base": f"{site.base_url} (from {site.base_from})" if site.base_from else "",
            "Host": f"{hosting.name} (from {hosting.told_by})" if hosting.name else "",
            "Listed": self._listed(),
            "Skipped": f"{len(skipped):,} ({self._run.tally_of_reasons()})" if skipped else "",
            "Dated": self._dated(),
            "Changed": _changed(changes) if changes else "",
            "Removed": tally(gone.fate for gone in changes.fates or ()) if changes else "",
            "Wrote": names if self.changed else "",
            "Kept": f"{names} (unchanged)" if names and not self.changed else "",
            "Submit": ", ".join(url for url in to_submit if not url.endswith(".html")),
            "Sent": self.notified,
        }
        return [f"{label:<8}{text}" for label, text in lines.items() if text] + also

    def _listed(self) -> str:
        entries = self._run.outcome.entries.values()
        extended = [entry for entry in entries if entry.images or entry.videos or entry.alternates]
        extras = {
            "image": sum(len(entry.images) for entry in extended),
            "video": sum(len(entry.videos) for entry in extended),
            "translated page": len([entry for entry in extended if entry.alternates]),
        }
        counted = ", ".join(count(number, noun) for noun, number in extras.items() if number)
        return count(len(entries), "URL") + (f", with {counted}" if counted else "")

    def _dated(self) -> str:
        entries = self._run.outcome.entries.values()
        dated = (entry for entry in entries if entry.lastmod)
        dated_by = [self._run.provenance(entry).lastmod_from or "" for entry in dated]
        advice = f" ({self._run.way_to_ask} says why)" if self._run.site.pages else ""
        detail = f" ({tally(dated_by)})" if dated_by else advice
        return f"{len(dated_by):,} of {len(entries):,}{detail}"

    def to_dict(self) -> dict[str, Any]:
        """What the JSON report holds."""
        made = dates.source_date_epoch() or datetime.now(UTC).replace(microsecond=0)
        return {
            "made": dates.to_text(made),
            "status": self._status(),
            "cause": self.error or self.left_to or None,
            "base_url": self._run.site.base_url or None,
            "files": [str(path) for path in self.files],
            "submit": self.submit,
            "llms_txt": self.llms_txt and str(self.llms_txt),
            "llms_full": self.llms_full and str(self.llms_full),
            "listed": list(map(self._listed_row, self._run.sorted_entries())),
            "skipped": list(map(self._skipped_row, self._run.sorted_skipped())),
            "reasons": {
                reason: structs.asdict(explanation) | {"verdict": explanation.verdict}
                for reason, explanation in self._run.explanations().items()
            },
            "orphans": orphans_of(self._run),
            "changes": _changes_as_dict(self.changes, self.dates_before) if self.changes else None,
            "findings": list(map(_finding_as_dict, self.findings)),
            "warnings": self._run.log.warnings,
            "notes": self._run.log.notes,
            "messages": self._run.log.in_full(),
        }

    def _listed_row(self, entry: Entry) -> dict[str, object]:
        provenance = self._run.provenance(entry)
        return {
            "url": entry.url,
            "source": provenance.label,
            "lastmod": entry.lastmod and dates.to_text(entry.lastmod),
            "lastmod_from": provenance.lastmod_from,
            "lastmod_why": provenance.lastmod_why,
            "title": entry.title,
            **({"linked": False} if provenance.is_orphan else {}),
            **self._files_of(entry),
        }

    def _skipped_row(self, skipped: Skipped) -> dict[str, object]:
        return {
            "url": skipped.url,
            "source": skipped.source,
            "reason": str(skipped.reason),
            "detail": skipped.detail,
            "title": self._run.page(skipped).content.title,
            **self._files_of(skipped),
        }

    def _status(self) -> str:
        if self.error:
            return "failed"
        if self.left_to:
            return "left"
        return "written" if self.files else "printed"

    def _files_of(self, item: Entry | Skipped) -> dict[str, str]:
        """The page's built file and source file, except for the one that `source` already names."""
        page = self._run.page(item)
        source_file = "" if page.source.is_output else paths.short(page.source.file)
        files = {"built_file": page.path, "source_file": source_file}
        return {key: file for key, file in files.items() if file and not file.endswith(page.label)}


class CheckReport(Report):
    """The report of `check`, which writes no sitemap and also has findings about its files."""

    def __init__(self, run: Run, target: str, findings: list[Finding]) -> None:
        log = Log()  # The run's own log still has the findings that `ignore` took out.
        for finding in findings:
            if finding.severity == "warning":
                for place in finding.places:
                    log.find(finding.code, place, finding.cause)
        super().__init__(structs.replace(run, log=log))
        self._target, self._findings = target, findings

    @property
    def findings(self) -> list[Finding]:
        """The findings that the command prints."""
        return self._findings

    def to_dict(self) -> dict[str, Any]:
        """What the JSON report holds."""
        return super().to_dict() | {"status": "checked", "cause": self._target}


def _changed(changes: Diff) -> str:
    return (
        f"{count(len(changes.added), 'URL')} added, {len(changes.removed):,} removed; "
        f"{count(len(changes.dates_gained), 'date')} gained, "
        f"{len(changes.dates_dropped):,} dropped, {len(changes.dates_moved):,} moved"
    )


def _finding_as_dict(finding: Finding) -> dict[str, object]:
    meaning, _, mend = finding.advice.partition(". ")
    return finding.to_dict() | {"meaning": f"{meaning}.", "mend": mend, "detail": finding.detail}


def _changes_as_dict(changes: Diff, dates_before: dict[str, date | None]) -> dict[str, Any]:
    return {
        "added": changes.added,
        "removed": changes.removed,
        "dates_gained": changes.dates_gained,
        "dates_dropped": changes.dates_dropped,
        "dates_moved": changes.dates_moved,
        "dates_before": {url: dates.to_text(old) for url, old in dates_before.items() if old},
        "fates": [fate.to_dict() for fate in changes.fates or ()],
        "problems": [fate.url for fate in changes.problems],
        "losses": [fate.url for fate in changes.losses],
    }
