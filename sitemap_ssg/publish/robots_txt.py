"""Our `Sitemap:` lines in a robots.txt."""

import re
from collections.abc import Collection, Sequence

from sitemap_ssg.base import urls

_SITEMAP_LINE = re.compile(rb"(\xef\xbb\xbf)?[ \t]*sitemap[ \t]*:[ \t]*([^\s#]*)", re.I)


def with_sitemap_lines(
    robots_txt: bytes, wanted: Sequence[str], our_names: Collection[str]
) -> bytes:
    """Name the `wanted` URLs, in place of other lines for `our_names`. Every other byte stays."""
    newline = b"\r\n" if b"\r\n" in robots_txt else b"\n"
    lines = robots_txt.splitlines(keepends=True)
    found = [_SITEMAP_LINE.match(line) for line in lines]
    named = [match[2].decode(errors="replace") if match else "" for match in found]
    missing = [url.encode() for url in wanted if url not in named]
    result = []
    for line, match, url in zip(lines, found, named, strict=True):
        if not match or url in wanted or not _is_ours(url, urls.folder_of(wanted[0]), our_names):
            result.append(line)
        elif missing:
            result.append(line[: match.start(2)] + missing.pop(0) + line[match.end(2) :])
    if missing and result and not result[-1].endswith((b"\n", b"\r")):
        result.append(newline)
    return b"".join(result + [b"Sitemap: " + url + newline for url in missing])


def _is_ours(written: str, folder: str, our_names: Collection[str]) -> bool:
    """Whether a line names our file, perhaps with the wrong scheme or at a preview's address."""
    url = urls.resolve(folder, written)
    if url is None or urls.file_name(url) not in our_names:
        return False
    place = re.compile(r"^\w+://(www\.)?")
    return urls.is_loopback(url) or place.sub("", urls.folder_of(url)) == place.sub("", folder)
