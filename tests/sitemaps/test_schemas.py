"""The official schemas, to which `support.xml` holds every sitemap that a test reads."""

from datetime import UTC, datetime
from pathlib import Path

import pytest
from lxml import etree

from sitemap_ssg import News, Sitemap, Video
from support import BASE, needs_shared, xml

pytestmark = needs_shared


def write_every_extension():
    """Write sitemap.xml and sitemap-news.xml."""
    result = Sitemap(BASE)
    result.add(
        "tea/",
        lastmod="2024-03-01",
        images=["pot.png"],
        videos=[Video("pot.png", "Tea", "How to brew it", "tea.mp4", duration=90)],
        alternates={"en": "tea/", "fr": "fr/tea/"},
        news=News("The Times", "en", "Tea is back", datetime.now(UTC)),
    )
    result.write()


def test_every_extension_is_written_as_its_schema_says():
    write_every_extension()
    [page], [article] = xml("sitemap.xml"), xml("sitemap-news.xml")
    names = {etree.QName(child).localname for child in (*page, *article)}
    assert names == {"loc", "lastmod", "image", "video", "link", "news"}


@pytest.mark.parametrize(
    ("file", "parent"),
    [
        ("sitemap.xml", "url"),
        ("sitemap.xml", "image"),
        ("sitemap.xml", "video"),
        ("sitemap-news.xml", "news"),
    ],
)
def test_an_unknown_element_fails_validation(file, parent):
    write_every_extension()
    root = xml(file)
    element = root.find(f".//{{*}}{parent}")
    etree.SubElement(element, etree.QName(etree.QName(element).namespace, "colour"))
    Path(file).write_bytes(etree.tostring(root))
    with pytest.raises(etree.DocumentInvalid, match="colour"):
        xml(file)
