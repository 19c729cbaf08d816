"""The main content of listed pages as Markdown with absolute links, for llms-full.txt."""

from collections.abc import Iterable
from pathlib import Path
from urllib.parse import urljoin

from msgspec import Struct

from sitemap_ssg import generators
from sitemap_ssg.base import urls
from sitemap_ssg.disk import workers
from sitemap_ssg.errors import SettingsError, file_errors
from sitemap_ssg.extract.as_markdown import as_markdown
from sitemap_ssg.publish.run import Run


class _Job(Struct, frozen=True):
    url: str
    file: str
    html: str
    """In a crawl, which has no `file`: the HTML of the page's main content."""
    links_from: str
    base: str
    aliases: tuple[str, ...]

    def absolute(self, href: str) -> str:
        """The absolute URL of a link. Unlike a URL in a sitemap, it keeps its fragment."""
        if href.startswith("#"):
            return self.url + href
        try:
            url = urljoin(self.links_from, href.strip())
        except ValueError:
            return href
        below = (urls.below(alias, url) for alias in (self.base, *self.aliases))
        return next((self.base + path for path in below if path is not None), url)


def page_texts(run: Run, wanted: Iterable[str]) -> dict[str, str]:
    """The Markdown of the `wanted` pages by URL, except for documents and unread pages."""
    site, jobs = run.site, []
    if not (site.folder or any(page.content.main_html for page in site.pages)):
        raise SettingsError(
            "llms_full needs the pages' HTML; give it to a scan of the built site, or to a crawl"
        )
    for url in wanted:
        page = run.page(run.outcome.entries[url])
        is_on_disk = page.path in site.files and not (page.is_document or page.content.unreadable)
        file = str(site.folder / page.path) if site.folder and is_on_disk else ""
        # Relative links start from the file's own address, whatever the style of the listed URL.
        address = urls.of_file(site.base_url, page.path) if file else page.url
        if file or page.content.main_html:
            start = urls.resolve(address, page.content.base_href) or address
            jobs.append(_Job(url, file, page.content.main_html, start, site.base_url, site.aliases))
    return dict(zip((job.url for job in jobs), workers.spread(_convert, jobs), strict=True))


def _convert(job: _Job) -> str:
    with file_errors("read", job.file):
        html = Path(job.file).read_bytes() if job.file else job.html
    return as_markdown(html, generators.THEME_PARTS, job.absolute)
