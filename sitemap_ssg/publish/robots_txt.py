"""Our `Sitemap:` lines in a robots.txt."""

import re
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from sitemap_ssg.base import urls
from sitemap_ssg.errors import SettingsError, file_errors
from sitemap_ssg.publish.run import Run
from sitemap_ssg.publish.transaction import Write
from sitemap_ssg.sitemaps.names import Names
from sitemap_ssg.web.robots_txt import Robots

_SITEMAP_LINE = re.compile(rb"(\xef\xbb\xbf)?[ \t]*sitemap[ \t]*:[ \t]*([^\s#]*)", re.I)
_SCHEME_AND_WWW = re.compile(r"^\w+://(www\.)?")


def steps(
    run: Run, names: Names, folder_url: str | None, wanted: list[str], our_files: list[Path]
) -> Iterator[Write]:
    """Make robots.txt name the `wanted` URLs, and none of the other files of our sitemap."""
    if folder_url is None:
        raise SettingsError(
            "robots.txt must name the sitemap's full address; give its folder with --base-url"
        )
    if names.format == "html":
        raise SettingsError(
            "robots.txt cannot name an HTML sitemap, since search engines do not read one"
        )
    path = run.site.robots_file or names.folder / "robots.txt"
    with file_errors("read", path):
        old = path.read_bytes() if path.is_file() else b"User-agent: *\nDisallow:\n\n"
    gone = [name for name in (names.main, names.index) if not (names.folder / name).exists()]
    plain = {name.removesuffix(".gz") for name in (*(file.name for file in our_files), *gone)}
    new = with_sitemap_lines(old, wanted, plain | {name + ".gz" for name in plain})
    if new != old:
        run.log.note(f"updated the Sitemap: lines of {path}")
        yield Write(path, new)


def warn_if_out_of_scope(run: Run, folder_url: str, sitemaps: list[str]) -> None:
    """Warn if the sitemap lists URLs outside its folder, and robots.txt does not name it."""
    named = {urls.resolve(run.site.base_url, url) for url in Robots(run.site.robots_txt).sitemaps}
    if named.issuperset(sitemaps):
        return
    if not all(url.startswith(folder_url) for url in run.outcome.entries):
        run.log.warn(
            f"a sitemap in {folder_url} counts only for the URLs below that; write it at the "
            "site's root, or name it in robots.txt with --update-robots",
        )


def with_sitemap_lines(
    robots_txt: bytes, wanted: Sequence[str], our_names: Collection[str]
) -> bytes:
    """Make the lines for `our_names` name just the `wanted` URLs. Every other byte stays."""
    newline = b"\r\n" if b"\r\n" in robots_txt else b"\n"
    lines = robots_txt.splitlines(keepends=True)
    matches = [_SITEMAP_LINE.match(line) for line in lines]
    named = [match[2].decode(errors="replace") if match else "" for match in matches]
    missing = [url.encode() for url in wanted if url not in named]
    result = []
    for line, match, url in zip(lines, matches, named, strict=True):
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
    is_in_folder = _SCHEME_AND_WWW.sub("", urls.folder_of(url)) == _SCHEME_AND_WWW.sub("", folder)
    return is_in_folder or urls.is_loopback(url)
