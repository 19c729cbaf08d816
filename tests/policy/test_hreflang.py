"""Which translations an entry names."""

import logging
from pathlib import Path

from samples import BREWING, STORING, prose, scan
from sitemap_ssg import Host, HostPage, Settings, publish_build
from support import BASE, NOINDEX, hreflang, html


def alternates(**hrefs):
    return "".join(
        f'<link rel="alternate" hreflang="{code}" href="{href}">' for code, href in hrefs.items()
    )


def test_hreflang_keeps_mutual_links_only():
    both = alternates(
        en="/en.html", pt_br="/pt.html", de="https://de.example/", **{"x-default": "/en.html"}
    )
    files = {
        "en.html": html(
            head=both
            + alternates(fr="/fr.html", it="/it.html", es="/gone.html", **{"es-419": "/pt.html"})
        ),
        "pt.html": html(head=alternates(en="/en.html"), lang="pt"),
        "fr.html": html(),
        "it.html": html(head=alternates(en="/en.html") + NOINDEX),
    }
    scan(files).write()
    assert hreflang("site/sitemap.xml") == {
        "en.html": {
            "de": "https://de.example/",
            "en": "en.html",
            "pt-BR": "pt.html",
            "x-default": "en.html",
        },
        "pt.html": {"en": "en.html", "pt-BR": "pt.html"},
    }


def test_a_link_to_a_page_whose_set_is_dropped_goes_too():
    files = {
        "b.html": html(head=alternates(fr="/fr/b.html")),
        "fr/b.html": html(head=alternates(en="/b.html", fr="/fr/")),
    }
    assert not any(one.alternates for one in scan(files | {"fr/index.html": html()}))


def test_a_language_switcher_is_no_translation():
    switcher = html(head=alternates(en="/", de="https://de.example/"))
    scan({"index.html": switcher, "a.html": switcher}).write()
    assert hreflang("site/sitemap.xml") == {"": {"de": "https://de.example/", "en": ""}}


def test_an_unassigned_code_is_a_warning_but_fails_no_strict_build(caplog):
    head = alternates(en="/a.html", de="/b.html", en_UK="/a.html")
    result = scan({"a.html": prose(BREWING, head=head), "b.html": prose(STORING, head=head)})
    assert [other.hreflang for other in result.entries[0].alternates] == ["de", "en"]
    assert "en_UK" in result.warnings[0]

    caplog.set_level(logging.DEBUG)
    host = Host(name="tea", folder=Path("site"), base_url=BASE, base_from="url", project=Path())
    pages = [HostPage(path="a.html"), HostPage(path="b.html")]
    publish_build(host, pages, Settings(), logging.getLogger("tea"))
    (told,) = [record for record in caplog.records if "en_UK" in record.getMessage()]
    assert told.levelno < logging.WARNING
