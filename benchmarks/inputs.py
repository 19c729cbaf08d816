"""Seeded inputs for the benchmarks. Each is made once and then kept."""

import os
import random
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from textwrap import indent

BASE = "https://example.com/"
# Outside the checkout, or every scan would look through that for its pages' sources.
WORK = Path(tempfile.gettempdir(), "sitemap-ssg-benchmarks")

_random = random.Random(7)
_VOCABULARY = [
    "".join(_random.choices("aeioubcdfglmnprst", k=_random.randint(2, 9))) for _ in range(4000)
] + ["thé"]
_CHAPTER = 100
_URLSET = '<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">'


def kept(make: Callable[[Path, int], None]) -> Callable[[int], Path]:
    """Give `make` a folder for each size and a fixed seed, and skip it if the folder is done."""

    @wraps(make)
    def made(size: int) -> Path:
        folder = WORK / f"{make.__name__}-{size}"
        if not (folder / ".made").exists():
            folder.mkdir(parents=True, exist_ok=True)
            _random.seed(size)
            make(folder, size)
            (folder / ".made").touch()
        return folder

    return made


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def _prose(length: int) -> str:
    return " ".join(_random.choices(_VOCABULARY, k=length))


def _address(number: int) -> str:
    chapter, place = divmod(number, _CHAPTER)
    if number == 0:
        return ""
    return f"c{chapter}/t{place}/" if place else f"c{chapter}/"


def indexable(pages: int) -> int:
    """How many of a site's pages belong in its sitemap: every fiftieth says noindex."""
    return pages - pages // 50


def _html(number: int, pages: int) -> str:
    """About 28 KB: a head, 80 links in a menu, ten sections with code, and three images."""
    root = "../" * _address(number).count("/")
    first = number - number % _CHAPTER
    chapters = range(0, pages, _CHAPTER)
    if number:  # Only the home page links to every chapter.
        chapters = chapters[:20]
    near = [other for step in range(60) if (other := first + (number + step) % _CHAPTER) < pages]
    menu = "".join(
        '\n      <li class="menu-item">\n'
        f'        <a class="menu-link" href="{root + _address(other) or "./"}">\n'
        f'          <span class="menu-text">Topic {other}</span>\n        </a>\n      </li>'
        for other in (*chapters, *near)
    )
    sections = []
    for section in range(10):
        code = " ".join(f'<span class="k">{_prose(1)}</span>' for _ in range(10))
        alt = _prose(2)  # Drawn even if unused: skipping it would change all the seeded text.
        picture = ""
        if section % 4 == 0:
            picture = f'<p><img src="{root}img/{(number + section) % 200}.png" alt="{alt}"></p>'
        sections.append(
            f'<h2 id="s{section}">{_prose(3)}<a href="#s{section}" class="headerlink">#</a></h2>\n'
            f"<p>{_prose(80)} <em>{_prose(2)}</em> &amp; "
            f"<code>{_prose(1)}</code> {_prose(50)}</p>\n"
            f"{picture}<pre><code>{code}</code></pre>\n"
        )
    noindex = '<meta name="robots" content="noindex">' if number % 50 == 49 else ""
    return (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">'
        f"<title>Topic {number}</title>{noindex}\n"
        f'<link rel="canonical" href="{BASE}{_address(number)}">'
        f'<meta name="description" content="{_prose(15)}">\n'
        '<script type="application/ld+json">'
        '{"@context": "https://schema.org", "@type": "TechArticle", '
        f'"dateModified": "2025-03-{number % 28 + 1:02}T10:00:00Z"}}</script></head>\n'
        f'<body><header><img src="{root}img/logo.png" alt=""></header>'
        f"<main><nav><ul>{menu}</ul></nav>\n"
        f"<article><h1>Topic {number}</h1>{''.join(sections)}</article></main>"
        "<footer>End</footer></body></html>"
    )


@kept
def site(folder: Path, pages: int) -> None:
    """A built documentation site in chapters of 100 pages, with a robots.txt."""
    for number in range(pages):
        _write(folder / _address(number) / "index.html", _html(number, pages))
    _write(folder / "robots.txt", "User-agent: *\nDisallow: /private/\n")


@kept
def usual_site(folder: Path, pages: int) -> None:
    """The same, as most sites are: with a linked PDF, and with a generator's sitemap.

    That sitemap lists every page, and is kept as `theirs.txt`, since a run replaces it.
    """
    shutil.copytree(site(pages), folder, copy_function=os.link, dirs_exist_ok=True)
    page = folder / _address(pages // 2 + 1) / "index.html"
    text = page.read_text(encoding="utf-8").replace("</h1>", '</h1><a href="/a.pdf">Print</a>')
    page.unlink()
    _write(page, text)
    _write(folder / "a.pdf", "%PDF-1.4")
    entries = "".join(
        f"<url><loc>{BASE}{_address(number)}</loc><lastmod>2025-06-01</lastmod></url>\n"
        for number in range(pages)
    )
    _write(folder / "theirs.txt", f"{_URLSET}\n{entries}</urlset>")


def code() -> str:
    """A module of about 2 KB."""
    return "".join(
        f'def {_prose(1)}({_prose(1)}):\n    """{_prose(20)}"""\n    return {_prose(1)}\n\n'
        for _ in range(11)
    )


@kept
def app(folder: Path, pages: int) -> None:
    """The same site as a single-page app: one shell everywhere, and a script that fills it."""
    for number in range(pages):
        shell = "<!DOCTYPE html><title>App</title><script src=/app.js></script>"
        _write(folder / _address(number) / "index.html", shell)
        _write(folder / _address(number) / "page.txt", _html(number, pages))
    fill = "(html) => (document.documentElement.innerHTML = html)"
    _write(folder / "app.js", f"fetch('page.txt').then((answer) => answer.text()).then({fill})")


@kept
def url_list(folder: Path, size: int) -> None:
    """`urls.txt`, with one plain ASCII URL a line."""
    with (folder / "urls.txt").open("w", encoding="utf-8") as file:
        file.writelines(
            f"{BASE}{_prose(1).replace('é', 'e')}/page-{number}/\n" for number in range(size)
        )


@kept
def sitemap(folder: Path, size: int) -> None:
    """`sitemap.xml`, in which every entry has a date, a change frequency and a priority."""
    entries = "".join(
        f"<url><loc>{BASE}page-{number}/</loc>"
        f"<lastmod>2025-{number % 12 + 1:02}-{number % 28 + 1:02}</lastmod>"
        "<changefreq>weekly</changefreq><priority>0.5</priority></url>\n"
        for number in range(size)
    )
    _write(folder / "sitemap.xml", f"{_URLSET}\n{entries}</urlset>")


def _markdown() -> str:
    """An article of about 600 words, with a list and two blocks of code."""
    lines = "".join(f"{_prose(1)} = {_prose(1)}({line}, '{_prose(2)}')\n" for line in range(6))
    code = f"```python\n{lines}```"
    items = "".join(f"- {_prose(8)}\n" for _ in range(4))
    parts = (
        f"## {_prose(3)}\n\n{_prose(70)} *{_prose(2)}* `{_prose(1)}` {_prose(60)}" for _ in range(4)
    )
    blocks = [next(parts), code, next(parts), items, next(parts), code, next(parts)]
    return "\n\n".join(blocks) + "\n"


def _rst(title: str) -> str:
    """The same article in reStructuredText."""
    text = re.sub(r"## (.*)", lambda found: f"{found[1]}\n{'-' * len(found[1])}", _markdown())
    text = re.sub(
        r"```python\n(.*?)```",
        lambda found: f".. code:: python\n\n{indent(found[1], '   ')}",
        text,
        flags=re.S,
    )
    return f"{title}\n{'=' * len(title)}\n\n{text}"


def _with_history(folder: Path, pages: dict[str, str]) -> None:
    """Commit the pages two a day, and with each pair add a paragraph to three earlier ones."""
    names, stream = list(pages), []
    for day, start in enumerate(range(0, len(names), 2)):
        edited = _random.sample(names[:start], min(start, 3))
        for name in edited:
            pages[name] += f"\n{_prose(20)}\n"
        when = 1_735_732_800 + day * 86_400
        stream.append(f"commit refs/heads/main\ncommitter B <b@example.com> {when} +0000\ndata 0\n")
        stream += (
            f"M 644 inline {name}\ndata {len(pages[name].encode())}\n{pages[name]}\n"
            for name in (*names[start : start + 2], *edited)
        )
    for command in ("init -q -b main", "fast-import --quiet", "reset -q --hard", "gc -q"):
        given = "".join(stream).encode() if "import" in command else b""
        subprocess.run(["git", *command.split()], cwd=folder, input=given, check=True)


@kept
def material_history(folder: Path, pages: int) -> None:
    """A Material site. `ours.yml` has our plugin, and `peer.yml` the usual one for git's dates."""
    texts = {f"docs/c{n // 50}/t{n}.md": f"# Topic {n}\n\n{_markdown()}" for n in range(pages)}
    _with_history(folder, texts)
    config = f"site_name: Bench\nsite_url: {BASE}\ntheme: {{name: material, font: false}}\n"
    _write(folder / "ours.yml", config + "plugins: [search, sitemap]\n")
    _write(folder / "peer.yml", config + "plugins: [search, git-revision-date-localized]\n")


@kept
def sphinx_history(folder: Path, pages: int) -> None:
    """A Sphinx manual in the default theme, in chapters of 50 pages."""
    contents = "\n.. toctree::\n   :glob:\n   :maxdepth: 1\n\n   {}\n"
    texts = {"docs/index.rst": _rst("Bench") + contents.format("*/index")}
    for number in range(pages - 1):
        chapter, place = divmod(number, 50)
        name, more = (f"t{number}", "") if place else ("index", contents.format("t*"))
        texts[f"docs/c{chapter}/{name}.rst"] = _rst(f"Topic {number}") + more
    _with_history(folder, texts)
    _write(folder / "docs/conf.py", f"html_baseurl = '{BASE}'\nextensions = ['sphinx_sitemap_ssg']")


@kept
def pelican_history(folder: Path, pages: int) -> None:
    """A blog with tags, categories and ten posts a page."""
    head = "Title: Post {}\nDate: {}\nTags: t{}x\nCategory: c{}x\n\n"
    days = (f"20{n % 20 + 5:02}-{n % 12 + 1:02}-{n % 28 + 1:02}" for n in range(pages))
    texts = {
        f"content/p{n}.md": head.format(n, day, n % 20, n % 5) + _markdown()
        for n, day in enumerate(days)
    }
    _with_history(folder, texts)
    config = (
        f"SITEURL = '{BASE[:-1]}'\nPATH = 'content'\nTIMEZONE = 'UTC'\nAUTHOR = 'Bench'\n"
        "DEFAULT_PAGINATION = 10\nPLUGINS = ['sitemap_ssg']\n"
    )
    _write(folder / "pelicanconf.py", config)
