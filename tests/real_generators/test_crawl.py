"""A crawl of each built site, served by nginx, lists what `dir` lists."""

from processes import nginx
from sitemap_ssg import crawl
from support import BASE, listed, needs

# By project: what only `dir` lists, and what only the crawl does.
DIFFERENCES = {
    # Astro's own server makes this page, and nginx has only the files.
    "astro": ({"prices/"}, set()),
}


@needs("nginx")
def test_a_crawl_lists_what_dir_lists(project, built):
    with nginx(built / project.output) as url:
        crawled = set(listed(crawl(url, base_url=BASE)))
    # test_pages.py holds `dir` to exactly these.
    pages = set(project.pages)
    assert (pages - crawled, crawled - pages) == DIFFERENCES.get(project.name, (set(), set()))
