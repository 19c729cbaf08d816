"""Small sites and lists that several test files use, and short ways to run on them."""

from pathlib import Path

from sitemap_ssg import scan_dir
from sitemap_ssg.base.urls import decoded
from support import BASE, field, html, links, sitemap, write

A, B = BASE + "a", BASE + "b"


def build(text, *flags, status=0):
    return sitemap("build", write(".", {"urls.csv": text}) / "urls.csv", *flags, status=status)


def own_text(request):
    """A route that gives each address a page of its own, and 404 to a guess or a probe."""
    return NOT_FOUND if "sitemap" in request.path else html(f"All about {request.path}")


NOT_FOUND = 404, {}, ""
PDF = 200, {"Content-Type": "application/pdf"}, "%PDF"


def moved(to, status=301):
    return status, {"Location": to}, ""


def fan(count):
    return {"/": links(*(f"p{n}" for n in range(count)))} | {f"/p{n}": html() for n in range(count)}


def scan(files, **options):
    return scan_dir(write("site", files), **{"base_url": BASE} | options)


def refresh(content):
    return f'<meta http-equiv="Refresh" content="{content}">'


def entry(content, **options):
    return scan({"a/index.html": content}, **options).entries[0]


def lastmods(folder, *flags):
    sitemap("dir", folder, "--base-url", BASE, "-o", "out.xml", *flags)
    return field("out.xml", "lastmod")


def site(pages=3):
    dated = '<meta property="article:modified_time" content="2024-01-0{}">'
    return write(
        "site",
        {f"{n}.html": html(head=dated.format(n + 1)) for n in range(pages)}
        | {"CNAME": "example.com"},
    )


def sitemap_files():
    return sorted(path.name for path in Path("site").iterdir() if "sitemap" in path.name)


MARK = "Written-by-hand"


def doc(title="", fence="---", **fields):
    lines = [
        f"{key}{':' if fence == '---' else ' ='} {value}"
        for key, value in ({"title": title} | fields).items()
        if value
    ]
    return "\n".join([fence, *lines, fence, "", MARK])


def assert_same_urls(output, least):
    """The built pages that hold a source's text are its content pages."""
    built = scan_dir(output, BASE, orphans=True)
    sources = {page.url: page.label for page in built._run.site.pages}
    expected = [
        url
        for url, source in sources.items()
        if MARK in Path(output, source).read_text(encoding="utf-8")
    ]
    scanned = scan_dir("p")
    assert sorted(decoded(entry.url) for entry in scanned) == sorted(map(decoded, expected))
    assert len(scanned) >= least


def prose(text, more="", head=""):
    """A whole page with `text` of its own, which no rule takes for empty or for another's twin."""
    return html(f"<main><p>{text}</p>{more}</main>", f"<title>{text.split('.')[0]}</title>{head}")


BREWING = "Warm the pot before the leaves go in. Black tea wants water that has just boiled."
STORING = "Keep the leaves in a closed tin. Light and damp spoil them within a few weeks."
PICKING = "The first flush is picked in March. Only the bud and two young leaves are taken."
SERVING = "Pour through a strainer into thin cups. Offer milk, lemon and sugar at the table."


def news(language="en", published="2020-01-01"):
    """The news element of a sitemap's entry."""
    name = f"<news:name>N</news:name><news:language>{language}</news:language>"
    publication = f"<news:publication>{name}</news:publication>"
    day = f"<news:publication_date>{published}</news:publication_date>"
    return f"<news:news>{publication}{day}<news:title>T</news:title></news:news>"
