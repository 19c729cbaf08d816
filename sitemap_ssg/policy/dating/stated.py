"""The rules that date a page by what its source, its HTML, a sitemap or a server states."""

from sitemap_ssg.model import front_matter
from sitemap_ssg.model.page import Page
from sitemap_ssg.policy.dating.context import Dated, Dating, is_later
from sitemap_ssg.policy.dating.written import HEADERS, MODIFIED, unless_future


def in_source(page: Page, dating: Dating) -> Dated | None:
    """The date of modification in the page's front matter, or in HTML that is written by hand."""
    if page.source.metadata and (moment := dating.written.first(front_matter.modified(page), page)):
        return Dated(moment, "its source says so")
    return in_html(page, dating) if page.is_written_by_hand else None


def in_html(page: Page, dating: Dating) -> Dated | None:
    """The date of modification in the page's meta tags or its JSON-LD."""
    moment = dating.written.in_html(page, MODIFIED)
    published = moment and dating.written.published(page)
    # Templates repeat the publication date where they know no other.
    if moment is None or (published and not is_later(moment, published)):
        return None
    return Dated(moment, "its HTML says so")


def in_sitemap(page: Page, dating: Dating) -> Dated | None:
    """The date in the most trusted of the site's own sitemaps that has a true one."""
    for mention in page.sitemaps.mentions:
        moment = mention.entry.lastmod and unless_future(
            mention.entry.lastmod, mention.file, dating.log
        )
        if moment := dating.written.unless_clock(moment, page, mention.file, mention.written):
            return Dated(moment, f"{mention.file} says so")
    return None


def in_header(page: Page, dating: Dating) -> Dated | None:
    """The server's `Last-Modified`, unless that is the time of a deploy or a build."""
    moment = page.crawl.last_modified and unless_future(
        page.crawl.last_modified, page.label, dating.log
    )
    moment = dating.written.unless_deploy(moment, page)
    moment = dating.written.unless_clock(moment, page, HEADERS, page.content.written)
    return Dated(moment, "its Last-Modified header says so") if moment else None


def at_publication(page: Page, dating: Dating) -> Dated | None:
    """The date on which the page was first published."""
    moment = dating.written.published(page)
    return Dated(moment, "it was published then, and no later change is known") if moment else None
