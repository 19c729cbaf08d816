"""What a run did, for people and for programs."""

import json
import re
from collections import Counter
from pathlib import Path
from typing import Any

from sitemap_ssg.base import dates
from sitemap_ssg.base.log import count, some
from sitemap_ssg.publish.run import Run


class Report:
    """The result of `Sitemap.write`."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self.files: list[Path] = []
        """The sitemap's files, whether or not they had to be rewritten."""
        self.submit: list[str] = []
        """What to give to search engines."""
        self.changed = False
        self.touched: list[Path] = []
        """Every file that was written or removed."""
        self.left_to = ""
        """Why nothing was written, if a plugin's sitemap was left in place."""
        self.notified = ""
        """IndexNow's answer."""

    def summary(self) -> list[str]:
        if self.left_to:
            return [f"Left as it is: {self.left_to}"]
        site, outcome = self._run.site, self._run.outcome
        entries = outcome.entries.values()
        extended = [
            entry
            for entry in entries
            if entry.lastmod or entry.images or entry.videos or entry.alternates
        ]
        origins = Counter(
            self._run.provenance(entry).lastmod_from or "" for entry in extended if entry.lastmod
        )
        extras = {
            "image": sum(len(entry.images) for entry in extended),
            "video": sum(len(entry.videos) for entry in extended),
            "translated page": sum(bool(entry.alternates) for entry in extended),
        }
        with_extras = ", ".join(count(number, noun) for noun, number in extras.items() if number)
        names = [
            _short(path) for path in (*self.files[-1:], *self.files[:-1])
        ]  # The last leads to the rest.
        lines = {
            "Read": site.kind,
            "Base": site.base_from and f"{site.base_url} (from {site.base_from})",
            "Listed": count(len(entries), "URL") + (f", with {with_extras}" if with_extras else ""),
            "Skipped": outcome.skipped and f"{len(outcome.skipped):,} ({self._reasons()})",
            "Dated": f"{origins.total():,} of {len(entries):,}"
            + (f" ({_tally(origins)})" if origins else self._dating_advice()),
            "Wrote" if self.changed else "Kept": names
            and some(names, 4) + ("" if self.changed else " (unchanged)"),
            "Submit": not self._run.news_stays_inline
            and ", ".join(url for url in self.submit if not url.endswith(".html")),
            "Sent": self.notified,
        }
        return [f"{label:<8}{text}" for label, text in lines.items() if text]

    def _dating_advice(self) -> str:
        site = self._run.site
        if self._run.outcome.state:
            return " (the state file dates each page at its next change)"
        has_sources = (
            site.plugin or not site.folder or not all(page.file_is_output for page in site.pages)
        )
        return "" if has_sources else " (--sources DIR or --state FILE gives true dates)"

    def _reasons(self) -> str:
        return _tally(Counter(str(skipped.reason) for skipped in self._run.outcome.skipped))

    def why_empty(self) -> str:
        if not self._run.outcome.skipped:
            return (
                f"found no pages in {self._run.site.folder or self._run.site.kind or 'the sitemap'}"
            )
        return f"every page was skipped ({self._reasons()}); -v says why for each"

    def to_dict(self) -> dict[str, Any]:
        listed = [
            {
                "url": entry.url,
                "source": (origin := self._run.provenance(entry)).source,
                "lastmod": entry.lastmod and dates.to_text(entry.lastmod),
                "lastmod_from": origin.lastmod_from,
                "title": entry.title,
            }
            for entry in self._run.sorted_entries()
        ]
        return {
            "base_url": self._run.site.base_url or None,
            "files": [str(path) for path in self.files],
            "listed": listed,
            "skipped": [
                {
                    "url": one.url,
                    "source": one.source,
                    "reason": str(one.reason),
                    "detail": one.detail,
                }
                for one in self._run.sorted_skipped()
            ],
            "warnings": self._run.log.warnings,
            "notes": self._run.log.notes,
        }

    def to_json(self) -> bytes:
        return (
            json.dumps(self.to_dict(), indent=2, ensure_ascii=False).encode(errors="replace")
            + b"\n"
        )

    def to_html(self) -> bytes:
        """One page that needs nothing else. Its script puts the data into the page as text only."""
        data = re.sub("<", r"\\u003c", json.dumps(self.to_dict(), separators=(",", ":")))
        return (
            Path(__file__)
            .with_name("report.html")
            .read_bytes()
            .replace(b"REPORT_DATA", data.encode())
        )


def _short(path: Path) -> str:
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def _tally(counts: Counter[str]) -> str:
    return ", ".join(
        f"{number:,} {name}"
        for name, number in sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))
    )
