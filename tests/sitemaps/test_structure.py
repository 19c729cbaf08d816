"""`check` refuses whatever the official schemas do, and finds no error in what Google reads."""

from copy import deepcopy
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from samples import A, B
from sitemap_ssg import check
from support import BASE, index, needs_shared, urlset, write, xml

URLSET = urlset(
    f"""<loc>{A}</loc><lastmod>2024-03-01T09:00:00+01:00</lastmod>
    <changefreq>daily</changefreq><priority>0.5</priority>
    <xhtml:link rel="alternate" hreflang="en-GB" href="{A}"/>
    <image:image><image:loc>{B}.png</image:loc><image:caption>Tea</image:caption>
      <image:geo_location>Cork</image:geo_location><image:title>Pot</image:title>
      <image:license>{B}</image:license></image:image>
    <video:video><video:thumbnail_loc>{B}.png</video:thumbnail_loc><video:title>Tea</video:title>
      <video:description>Brewing</video:description><video:content_loc>{B}.mp4</video:content_loc>
      <video:player_loc allow_embed="Yes" autoplay="ap=1">{B}</video:player_loc>
      <video:duration>90</video:duration><video:expiration_date>2999-01-01</video:expiration_date>
      <video:rating>4.5</video:rating>
      <video:content_segment_loc duration="9">{B}.ts</video:content_segment_loc>
      <video:view_count>7</video:view_count>
      <video:publication_date>2024-03-01T09:00:00</video:publication_date>
      <video:tag>tea</video:tag><video:tag>pot</video:tag><video:category>Food</video:category>
      <video:family_friendly>yes</video:family_friendly>
      <video:restriction relationship="allow">IE GB</video:restriction>
      <video:gallery_loc title="All">{B}</video:gallery_loc>
      <video:price currency="EUR" type="rent" resolution="HD">1.99</video:price>
      <video:requires_subscription>no</video:requires_subscription>
      <video:uploader info="{B}">Ann</video:uploader>
      <video:tvshow><video:show_title>Tea</video:show_title><video:video_type>clip</video:video_type>
        <video:episode_title>Pots</video:episode_title><video:season_number>1</video:season_number>
        <video:episode_number>2</video:episode_number>
        <video:premier_date>2024-03-01</video:premier_date></video:tvshow>
      <video:platform relationship="deny">web tv</video:platform><video:live>NO</video:live>
      <video:id type="url">{B}</video:id></video:video>
    <news:news><news:publication><news:name>Times</news:name><news:language>zh-tw</news:language>
      </news:publication><news:access>Subscription</news:access>
      <news:genres>Blog, OpEd</news:genres>
      <news:publication_date>{datetime.now(UTC):%Y-%m-%d}</news:publication_date>
      <news:title>Tea</news:title><news:keywords>tea</news:keywords>
      <news:stock_tickers>NYSE:T, BOM:5</news:stock_tickers></news:news>""",
    B,
).replace(
    '">\n<url>',
    '" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:schemaLocation="a b">'
    '<xhtml:script src="/style.js" defer=""/><url>',
)
INDEX = index(BASE + "part.xml").replace("</loc>", "</loc><lastmod>2024-03-01</lastmod>")
FILES = [etree.XML(text.encode()) for text in (URLSET, INDEX)]
NAMES = sorted({etree.QName(one).localname for root in FILES for one in root.iter()})
NAMESPACES = [None, "urn:other", *FILES[0].nsmap.values()]
KEYS = [*sorted({key for one in FILES[0].iter() for key in one.attrib}), "media", "{urn:other}a"]
VALUES = [
    *"x 0 -1 1.5 6 1e-1 0,5 50% 1_0 \u0661 nan 28801 true Daily en_GB eng ie A_B:C".split(),
    *"2024 2024-03 2024-02-30 2024-03-01T09:00Z 2024-03-01T09:00:00+15:00 20240301".split(),
    *(A + end for end in ("%zz", "?a[]=1", "#a#b", " b", "x" * 2048)),
    *("", " ", "\xa0", "x" * 101, "x" * 257, "http://a.b/", "HTTP://example.com/a", "://"),
]


def changed(text, random):
    text, at = text or "", random.randrange(len(text or "") + 1)
    edits = [f" {text}\n", text + "\xa0", text.upper(), text.title(), text * 33]
    edits += [text[:at] + text[at + 1 :], text[:at] + random.choice(" 09%[:_-") + text[at:]]
    return random.choice(random.choice([VALUES, edits]))


def damage(root, random):
    """Make one change, of any kind, anywhere."""
    one, other = random.choices(list(root.iter()), k=2)
    name, parent = etree.QName(one), one.getparent()

    match random.randrange(12):
        case 0:
            one.tag = etree.QName(
                name.namespace, random.choice([*NAMES, name.localname.title()])
            ).text
        case 1:
            namespace = random.choice([*NAMESPACES, f"{name.namespace}/"])
            one.tag = etree.QName(namespace, name.localname).text
        case 2:
            one.insert(random.randint(0, len(one)), deepcopy(other))
        case 3:
            one.set(random.choice(KEYS), random.choice(VALUES))
        case 4 | 5:
            if holders := root.xpath("//*[@*]"):
                one = random.choice(holders)
                key = random.choice(one.keys())
                value = one.attrib.pop(key)
                if random.random() < 0.8:
                    one.set(key, changed(value, random))
        case 6 if parent is not None:
            parent.remove(one)
        case 7 if parent is not None:
            parent.insert(random.randrange(len(parent)), one)
        case 8 if parent is not None:
            one.addnext(deepcopy(one))
        case 9 if parent is not None:
            one.tail = changed(one.tail, random)
        case _:
            one.text = changed(one.text, random)


def findings(data):
    write(".", {"s.xml": data, "part.xml": urlset(A)})
    return check("s.xml")


@pytest.mark.parametrize("text", [URLSET, INDEX], ids=["urlset", "index"])
def test_every_element_of_the_schemas_passes(text):
    assert findings(text) == []
    xml("s.xml")


@pytest.mark.slow
@needs_shared
@settings(max_examples=max(settings().max_examples, 1500))
@given(st.randoms(use_true_random=True))
def test_whatever_the_schemas_reject_is_found(random):
    root = deepcopy(random.choices(FILES, weights=[5, 1])[0])
    for _ in range(random.choice([1, 1, 1, 2])):
        damage(root, random)
    found = findings(etree.tostring(root))
    try:
        is_valid = len(xml("s.xml")) > 0
    except etree.DocumentInvalid:
        is_valid = False
    assert is_valid or found
    # The schemas also take an image or the like that belongs to no entry.
    if is_valid and {etree.QName(child).localname for child in root} <= {
        "url",
        "sitemap",
        "script",
    }:
        of_structure = ("unknown-", "stray-text", "element-order", "namespace", "off-schema")
        assert [one for one in found if one.code.startswith(of_structure)] == []


@pytest.mark.parametrize(
    "extension",
    [
        '<mobile:mobile xmlns:mobile="http://www.google.com/schemas/sitemap-mobile/1.0"/>',
        '<PageMap xmlns="http://www.google.com/schemas/sitemap-pagemap/1.0">'
        '<DataObject type="a"><Attribute name="b">c</Attribute></DataObject></PageMap>',
        f'<xhtml:link rel="alternate" media="(max-width: 640px)" href="{B}"/>',
    ],
)
def test_other_extensions_are_no_errors(extension):
    found = findings(urlset(f"<loc>{A}</loc>{extension}"))
    assert [(one.severity, one.code) for one in found] == [("warning", "off-schema")]


def test_another_extension_is_an_error_inside_an_image():
    foreign = '<o:size xmlns:o="https://other.example/">1</o:size>'
    image = f"<image:image><image:loc>{B}</image:loc>{foreign}</image:image>"
    found = findings(urlset(f"<loc>{A}</loc>{image}"))
    assert [(one.severity, one.code) for one in found] == [("error", "unknown-element")]
