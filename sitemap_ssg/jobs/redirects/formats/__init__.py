"""The formats in which redirects are written. To add one, write its module and list it here."""

from fnmatch import fnmatch
from pathlib import Path

from sitemap_ssg.errors import SettingsError
from sitemap_ssg.jobs.redirects.formats.base import FileFormat
from sitemap_ssg.jobs.redirects.formats.mkdocs import MkDocsRedirects
from sitemap_ssg.jobs.redirects.formats.netlify import Netlify
from sitemap_ssg.jobs.redirects.formats.nginx import Nginx
from sitemap_ssg.jobs.redirects.formats.table import Csv
from sitemap_ssg.jobs.redirects.formats.vercel import Vercel
from sitemap_ssg.model.hosting import Hosting

FILE_FORMATS: dict[str, type[FileFormat]] = {
    "netlify": Netlify,
    "vercel": Vercel,
    "nginx": Nginx,
    "mkdocs": MkDocsRedirects,
    "csv": Csv,
}
_BY_NAME = {
    "_redirects": "netlify",
    "*vercel*.json": "vercel",
    "*.conf": "nginx",
    "*docs*.y*ml": "mkdocs",
    "*.csv": "csv",
}
_UNSUPPORTED_FILES = ("*.toml", "firebase.json", ".htaccess", "_headers")


def of_host(hosting: Hosting) -> str:
    """The format that the site's host reads, and otherwise CSV."""
    if hosting.name == "vercel":
        return "vercel"
    if hosting.name in ("firebase", "github"):
        return "csv"
    # With no name, there are candidates if the site has a `_redirects` or a `_headers`.
    return "netlify" if hosting.candidates else "csv"


def of_file(file: Path, chosen: str | None) -> str | None:
    """The `chosen` format, or the one that the file's name tells. The two must agree."""
    name = file.name.lower()
    if any(fnmatch(name, pattern) for pattern in _UNSUPPORTED_FILES):
        raise SettingsError(f"no format of redirects is that of {file}; name another file")
    told = next((_BY_NAME[pattern] for pattern in _BY_NAME if fnmatch(name, pattern)), None)
    if told and chosen not in (None, told):
        raise SettingsError(f"{file} is named like a file of the format {told}, and not {chosen}")
    return chosen or told
