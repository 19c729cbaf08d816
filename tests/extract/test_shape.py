"""Files that are no pages, each beside the page that looks alike and must stay."""

import pytest

from samples import BREWING, STORING, prose, refresh, scan
from sitemap_ssg.extract.html import Wanted, extract
from support import html, links, listed, reasons

JINJA = "{% extends 'base.html' %}{% block content %}Welcome{% endblock %}"
PASSWORD = '<form><label>Password <input type="Password"></label><button>Sign in</button></form>'
# What mkdocs-encryptcontent leaves of a page.
ENCRYPTED = (
    "<nav>A long menu with many words in it, which is no part of the page at all.</nav><main>"
    f'<div id="mkdocs-encrypted-content" style="display:none">{"QUJD" * 200}</div>'
    '<form id="mkdocs-decrypt-form"><h1>[Protected] Plans</h1><p>This content is protected with '
    'AES encryption.</p><input type="password" placeholder="Password"></form></main>'
)


def script(code):
    return f"<script>{code}</script>"


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (JINJA, "not-a-page"),
        ("{# A licence #}\n" + html(), "not-a-page"),
        ("<!-- A licence -->\n{% extends 'base.html' %}", "not-a-page"),
        ('{{ define "main" }}<h1>{{ .Title }}</h1>{{ end }}', "not-a-page"),
        ("---\nlayout: default\n---\n<h1>Welcome</h1>", "not-a-page"),
        (html("{% block content %}{% endblock %}<footer>Made with tea</footer>"), "not-a-page"),
        (html("<p>{% if a %}Hi{% endif %}</p>", "<title>{{ title }}</title>"), "not-a-page"),
        (prose("Start a template like this:", f"<pre>{JINJA}</pre>"), None),
        (html("Use {% include %} for a part.", "<title>On {% include %}</title>"), None),
        (html('<div id="app">{{ message }}</div>', "<title>{{ title }}</title>"), None),
        ("<footer>Made with tea</footer>", "not-a-page"),
        ("<title>Tea</title><p>Short, and whole.", None),
        (html("", "<title>Nothing</title>"), "not-a-page"),
        (html("<div> </div><!-- soon -->"), "not-a-page"),
        (html('<img src="poster.png">'), None),
        (html('<div id="app"></div><script src="app.js"></script>'), None),
        ('<!DOCTYPE html><frameset><frame src="b.html"></frameset>', None),
        (html("", "<title>Moved</title>" + script('location.replace("/new/")')), "redirect"),
        (
            html("Redirecting..." + script("window.location.href = '/new/' + location.hash")),
            "redirect",
        ),
        (
            html(script('setTimeout(function () { location = "https://b.example/" }, 9)')),
            "redirect",
        ),
        (prose(BREWING + STORING + BREWING, script('location.replace("/new/")')), None),
        (html('<div id="app"></div>' + script('if (isOld) location = "/old-browser"')), None),
        (html("<button>Go</button>" + script('b.onclick = () => location.assign("/new/")')), None),
        (html('<div id="app"></div>' + script('location.href = "#/home"')), None),
        (html(head=refresh("-1")), None),
        (html(head=refresh("-1; url=/")), None),
        (html(head=refresh("url=/")), None),
        (html(head=refresh("0 /")), "redirect"),
        (html(head=refresh("0; url=a.html")), "redirect"),
        (html(head=refresh("60; url=a.html")), None),
        (html(head=refresh("0; url=a.html#part")), None),
        (html(f"<h1>Members</h1>{PASSWORD}"), "utility"),
        (html(ENCRYPTED), "utility"),
        (prose(BREWING + STORING, PASSWORD), None),
        (html(f"<header>{PASSWORD}</header><main>News</main>"), None),
        (html(f"<form><p>{BREWING * 3}</p><input type=password></form>"), None),
    ],
    ids=lambda value: str(value)[-40:],
)
def test_what_a_file_is(content, reason):
    assert reasons(scan({"index.html": html(), "a.html": content})).get("a.html") == reason


def test_a_fragment_stays_if_it_is_linked_or_a_folders_index():
    files = {
        name: f"<p>The text of {name}</p>" for name in ("linked.html", "a/index.html", "b.html")
    }
    result = scan(files | {"index.html": html(links("linked.html"))})
    assert listed(result) == ["", "a/", "linked.html"]


def test_an_empty_shell_gets_a_warning():
    shell = html(
        '<noscript>Turn on JavaScript.</noscript><div id="app"></div><script src="a.js"></script>'
    )
    result = scan({"index.html": shell, "about/index.html": shell})
    assert listed(result) == ["", "about/"]
    assert "--render" in result.warnings[0]
    assert scan({"guide.html": html()}).warnings == []


@pytest.mark.parametrize(
    ("head", "is_delayed"),
    [
        (refresh("0; url=/new/"), False),
        (refresh("1; url=/new/"), True),
        (script('location.replace("/new/")'), False),
        (script('setTimeout(() => location.replace("/new/"), 900)'), True),
        (refresh("3; url=/new/") + script('location.replace("/new/")'), False),
        (refresh("0; url=/new/") + script('setTimeout(() => location = "/new/", 900)'), False),
    ],
)
def test_whether_a_stub_waits(head, is_delayed):
    content = extract(html("Moved", head).encode(), Wanted())
    assert (content.refresh, content.is_refresh_delayed) == ("/new/", is_delayed)
