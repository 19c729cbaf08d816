"""llms-full.txt."""

from pathlib import Path

import pytest

from mkdocs_project import MATERIAL, build, project
from samples import scan
from support import BASE, NOINDEX, html, links, sitemap, write

FULL = Path("site/llms-full.txt")


def text_of(body, head="", **options):
    """What the file holds of the page guide/a/."""
    page = html(f"<nav>Menu</nav><main><h1>A</h1>{body}</main><footer>Foot</footer>", head)
    scan({"index.html": html(), "guide/a/index.html": page}, **options).write(llms_full=True)
    return FULL.read_text().rpartition(">\n\n")[2].strip()


def test_the_pages_of_llms_txt_in_its_order():
    files = {
        "index.html": html(f"<p>Welcome</p>{links('z.pdf')}", "<title>Tea</title>"),
        "guide/a.html": html("<main><h1>Brewing</h1><p>Pour <em>slowly</em>.</p></main>"),
        "z.pdf": "%PDF-1.4",
        "fr.html": html("Bonjour", lang="fr"),
        "secret.html": html("Secret", NOINDEX),
    }
    report = scan(files).write(llms_full=True)
    assert (report.llms_txt, report.llms_full) == (None, FULL)
    assert FULL.read_text().split("\n\n---\n\n") == [
        "# Tea\n\n<!-- Written by sitemap-ssg -->",
        f"# Tea\n\nSource: <{BASE}>\n\nWelcome\n\n[link]({BASE}z.pdf)",
        f"# z.pdf\n\nSource: <{BASE}z.pdf>",
        f"# Brewing\n\nSource: <{BASE}guide/a.html>\n\nPour *slowly*.\n",
    ]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('<a href="../b/#top">B</a>', f"[B]({BASE}guide/b/#top)"),
        ('<a href="#top" title="A tip">Top</a>', f"[Top]({BASE}guide/a/#top)"),
        ('<img src="/i.png" alt="I">', f"![I]({BASE}i.png)"),
        ('<a href="mailto:a@example.com">Mail</a>', "[Mail](mailto:a@example.com)"),
        ('<a href="http://[">Odd</a>', "[Odd](http://[)"),
        (
            '<a href="JavaScript:go()">Go</a><a id="b" href=""></a><img src="data:,A">',
            "Go",
        ),
        ('<h2>Two<a href="#two">#</a></h2><script>x()</script>', "## Two"),
        ("<p>&lt;b&gt; *not* [markup](x)</p>", r"\<b> \*not\* \[markup\](x)"),
        ('<div class="highlight-toml"><div><pre>a = 1</pre></div></div>', "```toml\na = 1\n```"),
        (
            '<h2>Two</h2><a href="#two"><span class="sr-only">Section titled Two</span></a>',
            "## Two",
        ),
        (
            '<figure class="highlight"><table><tr><td class="gutter"><pre>1<br>2</pre>'
            '<td class="code"><pre><span>// a</span><br><span>b()</span>',
            "```\n// a\nb()\n```",
        ),
        ('<div class="highlight-default"><pre>a</pre></div>', "```\na\n```"),
        (
            '<table class="lntable"><tr><td><pre>1</pre><td><pre><code class="language-go">a',
            "```go\na\n```",
        ),
        (
            '<div><ul role="tablist"><li role="tab">npm<li role="tab">Yarn</ul>'
            '<div><p role="tabpanel">one<p role="tabpanel" hidden>two</div></div>',
            "npm:\n\none\n\nYarn:\n\ntwo",
        ),
    ],
)
def test_markdown(body, expected):
    assert text_of(body) == expected


def test_links_start_from_the_file_or_its_base():
    assert text_of(links("b"), url_style="bare") == f"[link]({BASE}guide/a/b)"
    assert text_of(links("b"), '<base href="/docs/">') == f"[link]({BASE}docs/b)"


def test_ours_is_replaced_and_anothers_never(small_site):
    sitemap("dir", "site", "--llms-full")
    write("site", {"b.html": html("Bees")})
    assert f"Also    {FULL}" in sitemap("dir", "site", "--llms-full").stderr
    assert "Bees" in FULL.read_text()
    FULL.write_text("# Mine")
    assert "not ours" in sitemap("dir", "site", "--llms-full", "--llms-txt", "--force").stderr
    assert FULL.read_text() == "# Mine"
    assert Path("site/llms.txt").exists()


def test_a_crawl_names_only_the_public_address(serve):
    latin = 200, {"Content-Type": "text/html; charset=latin-1"}, html("Café").encode("latin-1")
    server = serve({"/a/": latin})
    server.routes["/"] = html(f"<nav>Menu</nav><p>{links('a/', server.url + 'a/#b')}</p>")
    sitemap("crawl", server.url, "--base-url", BASE, "--llms-full")
    text = Path(FULL.name).read_text(encoding="utf-8")
    assert f"\n[link]({BASE}a/)[link]({BASE}a/#b)\n" in text
    assert text.endswith("\nCafé\n")
    assert "Menu" not in text


def test_without_html_nothing_is_written():
    write(".", {"urls.txt": BASE})
    project()
    for command in (("build", "urls.txt"), ("dir", "p")):
        assert "needs the pages' HTML" in sitemap(*command, "--llms-full", status=2).stderr
    assert not Path("sitemap.xml").exists()


def test_material():
    page = '# Home\n\n=== "pip"\n\n    ```sh linenums="1"\n    pip install\n    ```\n\n'
    extensions = (
        "\nmarkdown_extensions: [pymdownx.superfences, toc: {permalink: true}, pymdownx.tabbed: "
        "{alternate_style: true}, pymdownx.highlight: {pygments_lang_class: true}]"
    )
    files = {"docs/index.md": page + '=== "uv"\n\n    See [A](a.md).', "docs/a.md": "# A"}
    project(files, MATERIAL + extensions, "[sitemap: {llms_full: true}]")
    build("--strict")
    assert Path("p", FULL).read_text().split("\n\n---\n\n")[1] == (
        f"# Home\n\nSource: <{BASE}>\n\npip:\n\n```sh\npip install\n```\n\n"
        f"uv:\n\nSee [A]({BASE}a/)."
    )
