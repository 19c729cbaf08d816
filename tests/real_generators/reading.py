"""Read any sitemap with lxml alone. No schema is applied, since generators' files may break it."""

from typing import NamedTuple

from lxml import etree

from support import BASE


class Entry(NamedTuple):
    day: str | None
    links: dict[str, str]


def entries(path):
    """A sitemap's entries, by address below the site's root."""
    found = {}
    # Hugo may write a blank line before the XML declaration, which lxml would refuse.
    for url in etree.fromstring(path.read_bytes().lstrip()).iterfind("{*}url"):
        lastmod = url.findtext("{*}lastmod")
        tags = url.iterfind("{*}link")
        links = {tag.get("hreflang"): tag.get("href").removeprefix(BASE) for tag in tags}
        address = url.findtext("{*}loc").strip().removeprefix(BASE)
        found[address] = Entry(lastmod[:10] if lastmod else None, links)
    return found


def generators_entries(project, built):
    """The entries of every sitemap that the generator wrote."""
    found = {}
    for name in project.sitemaps:
        listed = entries(built / project.output / name)
        assert listed, f"{name} lists no page"
        found |= listed
    return found
