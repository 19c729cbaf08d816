"""llms.txt: a site's pages by section, in Markdown, for language models. See llmstxt.org."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from sitemap_ssg.base import urls
from sitemap_ssg.model.entry import Entry
from sitemap_ssg.sitemaps import contents
from sitemap_ssg.sitemaps.common import Frame, legal
from sitemap_ssg.sitemaps.mark import Mark

NAME = "llms.txt"

_COMMENT = f"<!-- {Mark()} -->"
_TITLE_LENGTH, _DESCRIPTION_LENGTH = 200, 500
_REFERENCE = r"&(?=#?\w+;)"
# Only what Markdown would act on, since most readers see the file as it is.
_MARKUP = re.compile(rf"[\\`*~<]|(?<![^\W_])_|_(?![^\W_])|{_REFERENCE}|#(?=#*$)|^[-+#>=]")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])")
# The usual readers of llms.txt end a link at the first bracket, even an escaped one.
_BRACKETS = str.maketrans({"[": "&#91;", "]": "&#93;"})


def render(entries: Sequence[Entry], frame: Frame, descriptions: Mapping[str, str]) -> bytes:
    """`descriptions` are by URL."""
    titles, base = contents.Titles(entries, frame), frame.site_url
    uses = Counter(descriptions.values())
    # Themes give every page with no description of its own that of the site.
    common = next((text for text, number in uses.items() if number > max(len(entries) / 2, 1)), "")
    home = (text for url, text in descriptions.items() if urls.without_index(url) == base)
    summary = next(home, common)

    def title(entry: Entry) -> str:
        path = contents.segments(entry.url, base, 0)
        return titles.of(entry) or (urls.decoded(path[0]) if path else titles.site)

    def item(entry: Entry) -> str:
        url = re.sub(_REFERENCE, r"\\&", entry.url).replace("(", "%28").replace(")", "%29")
        about = descriptions.get(entry.url, "")
        notes = "" if about in (summary, common) else _text(about, _DESCRIPTION_LENGTH)
        return f"- [{_text(title(entry))}]({url})" + (f": {notes}" if notes else "")

    def depth(entry: Entry) -> int:
        return len(contents.segments(entry.url, base, 1))

    blocks = [f"# {_text(titles.site)}"]
    if quote := _LIST_NUMBER.sub(r"\1\\\2", _text(summary, _DESCRIPTION_LENGTH)):
        blocks.append(f"> {quote}")
    blocks.append(_COMMENT)  # Here, since the name must come first and a list must come last.
    for folder, members in sorted(contents.by_section(entries, base).items()):
        members.sort(key=lambda entry: (depth(entry), contents.natural(title(entry))))
        heading = title(members[0]) if depth(members[0]) == 1 else folder
        if heading.lower() == "optional":  # That heading would tell readers to skip these.
            heading += " (section)"
        blocks += [f"## {_text(heading) if folder else 'Pages'}", "\n".join(map(item, members))]
    return ("\n\n".join(blocks) + "\n").encode()


def is_ours(start: bytes) -> bool:
    """Whether a file has our comment, on a line of its own and before its first section."""
    return _COMMENT.encode() in start.partition(b"\n## ")[0].splitlines()


def _text(text: str, most: int = _TITLE_LENGTH) -> str:
    """One line that Markdown shows as it is written."""
    line = " ".join(legal(text).split())
    line = line if len(line) <= most else line[:most].rstrip() + "\N{HORIZONTAL ELLIPSIS}"
    return _MARKUP.sub(r"\\\g<0>", line).translate(_BRACKETS)
