"""Entities that XML lacks, wrong encodings, and hosts in capitals."""

import pytest

from support import BASE, html, sitemap, urlset, write


@pytest.mark.parametrize("written", ["&Ouml;l", "a&ndash;b", "a?b&c;d"])
def test_an_entity_that_xml_lacks_gets_a_warning(written):
    write(".", {"s.xml": urlset(BASE, BASE + written)})
    result = sitemap("parse", "s.xml")
    assert result.stdout.split() == [BASE, BASE + written]
    assert "warning: XML has no entity" in result.stderr
    assert "s.xml:4" in result.stderr
    assert "XML has no entity" in sitemap("check", "s.xml", status=1).stdout


@pytest.mark.parametrize("written", ["?a=1&copy=2", "<![CDATA[&Ouml;]]>", "&amp;Ouml;", "&#214;"])
def test_what_is_no_entity_gets_none(written):
    write(".", {"s.xml": urlset(BASE + written)})
    assert "warning" not in sitemap("parse", "s.xml").stderr


@pytest.mark.parametrize(
    ("declared", "real"),
    [("utf-16", "utf-8"), ("UTF-32", "utf-8"), ("UTF-8", "latin-1"), ("none", "utf-8")],
)
def test_a_wrong_encoding_is_named(declared, real):
    write(".", {"s.xml": urlset(BASE + "Öl").replace("UTF-8", declared).encode(real)})
    said = sitemap("parse", "s.xml", status=1).stderr
    assert "cannot be read in its encoding" in said
    assert declared in said.partition(";")[0]


@pytest.mark.parametrize(
    ("host", "is_noted"),
    [
        ("HTTPS://EXAMPLE.com/", False),
        ("https://example.com:443/", False),
        ("https://a.org/", True),
    ],
)
def test_another_spelling_of_the_host_is_no_other_host(host, is_noted):
    write("site", {"index.html": html(), "sitemap.xml": urlset(host)})
    said = sitemap("dir", "site", "--base-url", BASE).stderr
    assert ("the sitemap that was here is for" in said) == is_noted
