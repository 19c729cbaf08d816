"""The placeholders of Hugo's `permalinks`, such as `:year` and `:slug`."""

from datetime import datetime
from typing import Any

from sitemap_ssg.generators.base import MONTHS, WEEKDAYS

_DATE_FORMATS = {
    "year": "%Y",
    "month": "%m",
    "day": "%d",
    "weekday": "%w",
    "2006": "%Y",
    "06": "%y",
    "01": "%m",
    "02": "%d",
}
DATE_TOKENS = (*_DATE_FORMATS, "monthname", "weekdayname", "yearday")


def text_tokens(metadata: dict[str, Any], stem: str, sections: list[str]) -> dict[str, object]:
    """What each placeholder for text stands for, before Hugo makes it fit for a URL."""
    slug = str(metadata.get("slug") or "").strip("-")
    title = metadata.get("title", "")
    return {
        "title": title,
        "slug": slug or title,
        "section": sections[0],
        "sections": "/".join(sections),
        "sections[last]": sections[-1],
        "filename": stem,
        "contentbasename": stem,
        "slugorfilename": slug or stem,
        "slugorcontentbasename": slug or stem,
    }


def date_token(token: str, when: datetime) -> str:
    """What one of the `DATE_TOKENS` stands for."""
    names = {
        "monthname": MONTHS[when.month - 1],
        "weekdayname": WEEKDAYS[when.weekday()],
        "yearday": str(when.timetuple().tm_yday),
    }
    return names[token] if token in names else when.strftime(_DATE_FORMATS[token])
