"""The links in the llms.txt of a built folder."""

from sitemap_ssg import limits
from sitemap_ssg.errors import SitemapError, file_errors
from sitemap_ssg.inputs import Inputs
from sitemap_ssg.model.site import Site
from sitemap_ssg.sitemaps import llms
from sitemap_ssg.sitemaps.llms_links import links_in


def add(site: Site, inputs: Inputs) -> None:
    """Give the site its `llms_links`, unless this run is about to write the file anew."""
    if site.folder is None or not (path := site.folder / llms.NAME).is_file():
        return
    try:
        with file_errors("read", path), path.open("rb") as file:
            data = file.read(limits.LLMS_BYTES)
    except SitemapError as error:
        inputs.log.note(f"{error}, so its links were not judged")
        return
    if not (inputs.settings.llms_txt and llms.mark_in(data)):
        site.llms_links = links_in(data)
