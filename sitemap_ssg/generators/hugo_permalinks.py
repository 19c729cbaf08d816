"""The placeholders of Hugo's `permalinks`."""

import re
from typing import TYPE_CHECKING, Any

from sitemap_ssg.disk.files import File
from sitemap_ssg.generators.base import MONTHS, WEEKDAYS, CannotFollowError

if TYPE_CHECKING:
    from sitemap_ssg.generators.hugo import Hugo

_DATE_TOKENS = {
    "year": "%Y",
    "month": "%m",
    "day": "%d",
    "weekday": "%w",
    "2006": "%Y",
    "06": "%y",
    "01": "%m",
    "02": "%d",
}


class Tokens:
    """The values of `:year`, `:slug` and the like for one page."""

    def __init__(
        self, site: "Hugo", file: File, metadata: dict[str, Any], stem: str, sections: list[str]
    ) -> None:
        self._site, self._file, self._metadata, self._stem = site, file, metadata, stem
        self._sections = site.as_section(max(sections, default="")).strip("/").split("/")

    def value(self, found: re.Match[str]) -> str:
        """What the placeholder that was found stands for."""
        token = found[0][1:]
        slug = str(self._metadata.get("slug") or "").strip("-")
        title = self._metadata.get("title", "")
        texts = {
            "title": title,
            "slug": slug or title,
            "section": self._sections[0],
            "sections": "/".join(self._sections),
        }
        texts |= dict.fromkeys(("filename", "contentbasename"), self._stem)
        texts |= dict.fromkeys(("slugorfilename", "slugorcontentbasename"), slug or self._stem)
        texts["sections[last]"] = self._sections[-1]
        if token in texts:
            return self._site.sanitised(str(texts[token]))
        if token not in (*_DATE_TOKENS, "monthname", "weekdayname", "yearday"):
            raise CannotFollowError(f"permalinks holds :{token}")
        if re.search(
            ":git|:filemodtime", str(self._site.setting("frontmatter", {}).get("date")).lower()
        ):
            raise CannotFollowError("frontmatter takes the date in a URL from git or the disk")
        when = self._site.moment(self._site.dates(self._metadata)["date"], self._file)
        names = {
            "monthname": MONTHS[when.month - 1],
            "weekdayname": WEEKDAYS[when.weekday()],
            "yearday": when.timetuple().tm_yday,
        }
        return str(names[token]) if token in names else when.strftime(_DATE_TOKENS[token])
