"""An hreflang link that redirects for good gives its target."""

import pytest

from samples import moved, refresh, scan
from support import BASE, html, links


def naming(**hrefs):
    tags = (f'<link rel="alternate" hreflang="{code}" href="{to}">' for code, to in hrefs.items())
    return html(head="".join(tags))


def sets_of(result, base):
    return {
        entry.url.removeprefix(base): {
            one.hreflang: one.href.removeprefix(base) for one in entry.alternates
        }
        for entry in result.entries
        if entry.alternates
    }


BOTH = {"en": "en/", "fr": "fr/"}


@pytest.mark.parametrize(
    ("answer", "is_for_good"),
    [
        (moved("/en/"), True),
        (moved("/en/", 308), True),
        (moved("/english"), True),
        (html("Moved", refresh("0; url=/en/")), True),
        (moved("/en/", 302), False),
        (moved("/circle"), False),
    ],
    ids="301 308 chain stub 302 circle".split(),
)
def test_in_a_crawl(found, answer, is_for_good):
    routes = {path: naming(en="/en", fr="/fr") for path in ("/en/", "/fr/")}
    routes |= {"/": links("en/"), "/en": answer, "/fr": moved("/fr/")}
    site = found(routes | {"/english": moved("/en/"), "/circle": moved("/en")})
    assert sets_of(site.result, site.url) == ({"en/": BOTH, "fr/": BOTH} if is_for_good else {})


def test_a_server_that_gives_one_page_with_and_without_the_slash(found):
    english, french = (naming(en="/en", fr="/fr") for _ in range(2))
    site = found(
        {"/": links("en/", "fr/"), "/en": english, "/en/": english, "/fr": french, "/fr/": french}
    )
    assert sets_of(site.result, site.url) == {"en/": BOTH, "fr/": BOTH}


@pytest.mark.parametrize(
    "redirect",
    [{"_redirects": "/english /en/ 301"}, {"english.html": html("Moved", refresh("0; url=/en/"))}],
    ids=["rule", "stub"],
)
def test_in_a_folder(redirect):
    files = {f"{code}/index.html": naming(en="/english", fr="/fr/") for code in BOTH}
    assert sets_of(scan(files | redirect), BASE) == {"en/": BOTH, "fr/": BOTH}


def test_a_missing_translation_that_redirects_to_another_language_is_none(found):
    routes = {path: naming(en="/en/", fr="/fr/", de="/de/") for path in ("/en/", "/fr/")}
    site = found(routes | {"/": links("en/"), "/de/": moved("/en/")})
    assert sets_of(site.result, site.url) == {"en/": BOTH, "fr/": BOTH}
