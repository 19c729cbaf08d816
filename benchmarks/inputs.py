"""Seeded inputs for the benchmarks. Each is made once and then kept."""

import random
from collections.abc import Callable
from functools import wraps
from pathlib import Path

BASE = "https://example.com/"
WORK = Path(__file__).resolve().parent / ".work"

_random = random.Random(7)
_VOCABULARY = [
    "".join(_random.choices("aeioubcdfglmnprst", k=_random.randint(2, 9))) for _ in range(4000)
] + ["thé"]
_CHAPTER = 100


def _kept(make: Callable[[Path, int], None]) -> Callable[[int], Path]:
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
    return "" if number == 0 else f"c{chapter}/" + f"t{place}/" * bool(place)


def indexable(pages: int) -> int:
    return pages - pages // 50


def _html(number: int, pages: int) -> str:
    """About 28 KB: a head, 80 links in a menu, ten sections with code, and three images."""
    root = "../" * _address(number).count("/")
    first = number - number % _CHAPTER
    chapters = range(0, pages, _CHAPTER)[: 20 if number else None]
    near = [other for step in range(60) if (other := first + (number + step) % _CHAPTER) < pages]
    menu = "".join(
        f'\n      <li class="menu-item">\n        <a class="menu-link" href="{root + _address(other) or "./"}">\n'
        f'          <span class="menu-text">Topic {other}</span>\n        </a>\n      </li>'
        for other in (*chapters, *near)
    )
    sections = []
    for section in range(10):
        code = " ".join(f'<span class="k">{_prose(1)}</span>' for _ in range(10))
        picture = (
            f'<p><img src="{root}img/{(number + section) % 200}.png" alt="{_prose(2)}"></p>'
            * (section % 4 == 0)
        )
        sections.append(
            f'<h2 id="s{section}">{_prose(3)}<a href="#s{section}" class="headerlink">#</a></h2>\n'
            f"<p>{_prose(80)} <em>{_prose(2)}</em> &amp; <code>{_prose(1)}</code> {_prose(50)}</p>\n"
            f"{picture}<pre><code>{code}</code></pre>\n"
        )
    noindex = '<meta name="robots" content="noindex">' * (number % 50 == 49)
    return (
        f'<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8"><title>Topic {number}</title>{noindex}\n'
        f'<link rel="canonical" href="{BASE}{_address(number)}"><meta name="description" content="{_prose(15)}">\n'
        '<script type="application/ld+json">{"@context": "https://schema.org", "@type": "TechArticle", '
        f'"dateModified": "2025-03-{number % 28 + 1:02}T10:00:00Z"}}</script></head>\n'
        f'<body><header><img src="{root}img/logo.png" alt=""></header><main><nav><ul>{menu}</ul></nav>\n'
        f"<article><h1>Topic {number}</h1>{''.join(sections)}</article></main><footer>End</footer></body></html>"
    )


@_kept
def site(folder: Path, pages: int) -> None:
    for number in range(pages):
        _write(folder / _address(number) / "index.html", _html(number, pages))
    _write(folder / "robots.txt", "User-agent: *\nDisallow: /private/\n")


@_kept
def url_list(folder: Path, size: int) -> None:
    with (folder / "urls.txt").open("w", encoding="utf-8") as file:
        file.writelines(
            f"{BASE}{_prose(1).replace('é', 'e')}/page-{number}/\n" for number in range(size)
        )


@_kept
def sitemap(folder: Path, size: int) -> None:
    entries = "".join(
        f"<url><loc>{BASE}page-{number}/</loc><lastmod>2025-{number % 12 + 1:02}-{number % 28 + 1:02}</lastmod>"
        "<changefreq>weekly</changefreq><priority>0.5</priority></url>\n"
        for number in range(size)
    )
    _write(
        folder / "sitemap.xml",
        f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n{entries}</urlset>',
    )


def _markdown() -> str:
    """An article of about 600 words, with a list and two blocks of code."""
    code = (
        "```python\n"
        + "".join(f"{_prose(1)} = {_prose(1)}({line}, '{_prose(2)}')\n" for line in range(6))
        + "```"
    )
    items = "".join(f"- {_prose(8)}\n" for _ in range(4))
    parts = (
        f"## {_prose(3)}\n\n{_prose(70)} *{_prose(2)}* `{_prose(1)}` {_prose(60)}" for _ in range(4)
    )
    return (
        "\n\n".join([next(parts), code, next(parts), items, next(parts), code, next(parts)]) + "\n"
    )


@_kept
def mkdocs_project(folder: Path, pages: int) -> None:
    for number in range(pages):
        _write(folder / f"docs/c{number // 50}/t{number}.md", f"# Topic {number}\n\n{_markdown()}")
    config = f"site_name: Bench\nsite_url: {BASE}\ntheme: {{name: material, font: false}}\n"
    _write(folder / "without.yml", config + "plugins: [search]\n")
    _write(folder / "with.yml", config + "plugins: [search, sitemap]\n")


@_kept
def pelican_project(folder: Path, pages: int) -> None:
    for number in range(pages):
        day = f"20{number % 20 + 5:02}-{number % 12 + 1:02}-{number % 28 + 1:02}"
        head = f"Title: Post {number}\nDate: {day}\nTags: t{number % 20}x\nCategory: c{number % 5}x\n\n"
        _write(folder / f"content/p{number}.md", head + _markdown())
    config = f"SITEURL = '{BASE[:-1]}'\nPATH = 'content'\nTIMEZONE = 'UTC'\nAUTHOR = 'Bench'\nDEFAULT_PAGINATION = 10\n"
    config += "DELETE_OUTPUT_DIRECTORY = True\n"
    _write(folder / "without.py", config + "PLUGINS = []\n")
    _write(folder / "with.py", config + "PLUGINS = ['sitemap_ssg']\n")
