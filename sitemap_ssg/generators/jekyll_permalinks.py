"""The styles and placeholders of Jekyll's `permalink`."""

import re
import unicodedata
from collections.abc import Callable
from datetime import datetime
from typing import Any

from sitemap_ssg.base.datafile import as_list
from sitemap_ssg.generators.base import MONTHS, CannotFollowError

STYLES = {
    "date": "/:categories/:year/:month/:day/:title:output_ext",
    "pretty": "/:categories/:year/:month/:day/:title/",
    "ordinal": "/:categories/:year/:y_day/:title:output_ext",
    "none": "/:categories/:title:output_ext",
}
_DATE_TOKENS = {
    "year": "%Y",
    "month": "%m",
    "day": "%d",
    "hour": "%H",
    "minute": "%M",
    "second": "%S",
    "short_year": "%y",
    "y_day": "%j",
}
POST_FOLDER = re.compile(r"(.*/)?_(posts|drafts)/")


def token_value(name: str, texts: dict[str, str], date: Callable[[], datetime]) -> str:
    """What `:name` stands for. The date is worked out only if it is needed."""
    if name.endswith("_"):  # As in `:year_:month`.
        return token_value(name[:-1], texts, date) + "_"
    if name in texts:
        return texts[name].replace("%", "%25")
    if name in _DATE_TOKENS:
        return date().strftime(_DATE_TOKENS[name])
    if name in ("i_month", "i_day"):
        return str(getattr(date(), name[2:]))
    if name in ("short_month", "long_month"):
        month = MONTHS[date().month - 1]
        return month[:3] if name == "short_month" else month
    raise CannotFollowError(f"a permalink holds :{name}")


def categories_of(path: str, metadata: dict[str, Any]) -> list[str]:
    """A post's categories, from the folders above `_posts` and from its front matter."""
    match = POST_FOLDER.match(path)
    names = (match[1] or "").split("/") if match else []
    written = metadata.get("categories")
    names += [
        *(written.split() if isinstance(written, str) else as_list(written)),
        *as_list(metadata.get("category")),
    ]
    return list(dict.fromkeys(str(name).lower() for name in names if name))


def slugified(text: str, keep: str = "") -> str:
    """The text's words, joined by hyphens. A word has letters, digits and characters to `keep`."""

    def is_kept(letter: str) -> bool:
        return letter.isalnum() or letter in keep or unicodedata.category(letter)[0] == "M"

    letters = (letter if is_kept(letter) else " " for letter in text)
    return "-".join("".join(letters).split())
