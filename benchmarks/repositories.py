"""Git repositories that hold the sources of the generated site, with a history."""

import os
import random
import re
import shutil
import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path

import inputs

_PAGES_A_COMMIT = 5
_UNRELATED_A_PAGE = 5
_DEPLOYS = 100
_FIRST_SECOND = 1_500_000_000
_MARKDOWN = {
    r"<h1>|<h2[^>]*>": "\n## ",
    r'<a href="#.*?</a>': "",
    r"</?em>": "*",
    r"<pre><code>|</code></pre>": "\n```\n",
    r"</?code>": "`",
    r'<img src="(.*?)" alt="(.*?)">': r"![\2](\1)",
    r"</p>|</h\d>": "\n",
    r"<.*?>": "",
    "&amp;": "&",
}


def _source_of(page: Path) -> str:
    text = page.read_text(encoding="utf-8").partition("<article>")[2].partition("</article>")[0]
    for pattern, replacement in _MARKDOWN.items():
        text = re.sub(pattern, replacement, text)
    return text


def _commits(sources: dict[str, str], unrelated: dict[str, str]) -> Iterator[dict[str, str]]:
    """The first adds each page without its last words, and each later one finishes five pages."""
    yield {path: text[:-60] for path, text in sources.items()} | unrelated
    paths = list(sources)
    for first in range(0, len(paths), _PAGES_A_COMMIT):
        yield {path: sources[path] for path in paths[first : first + _PAGES_A_COMMIT]}


def _repository(folder: Path, pages: int, *, same_paths: bool, unrelated: int = 0) -> None:
    built = inputs.site(pages)
    shutil.copytree(built, folder / "site", copy_function=os.link, dirs_exist_ok=True)
    sources = {
        f"docs/{page.relative_to(built).with_suffix('.md') if same_paths else f'{number}.md'}": (
            _source_of(page)
        )
        for number, page in enumerate(sorted(built.rglob("index.html")))
    }
    code = {f"src/m{number // 100}/f{number}.py": inputs.code() for number in range(unrelated)}
    _commit_all(folder, _commits(sources, code))


def _commit_all(folder: Path, commits: Iterable[dict[str, str]]) -> None:
    """Make a repository with a commit of each of these sets of files, an hour apart."""
    subprocess.run(["git", "init", "-q", "-b", "main"], cwd=folder, check=True)
    with subprocess.Popen(
        ["git", "fast-import", "--quiet"], cwd=folder, stdin=subprocess.PIPE
    ) as git:
        assert git.stdin
        for number, files in enumerate(commits):
            moment = _FIRST_SECOND + number * 3600
            head = f"commit refs/heads/main\ncommitter B <b@example.com> {moment} +0000\ndata 0\n"
            git.stdin.write(head.encode())
            for path, text in files.items():
                data = text.encode()
                git.stdin.write(f"M 644 inline {path}\ndata {len(data)}\n".encode() + data)
    subprocess.run(["git", "gc", "--quiet"], cwd=folder, check=True)
    subprocess.run(["git", "checkout", "-q", "-f"], cwd=folder, check=True)


@inputs.kept
def same_paths(folder: Path, pages: int) -> None:
    """Each page's source has its path, as in MkDocs or Sphinx."""
    _repository(folder, pages, same_paths=True)


@inputs.kept
def other_paths(folder: Path, pages: int) -> None:
    """The sources have numbers for names, so that only their text leads to them."""
    _repository(folder, pages, same_paths=False)


@inputs.kept
def among_code(folder: Path, pages: int) -> None:
    """As `same_paths`, with five files of code for each page."""
    _repository(folder, pages, same_paths=True, unrelated=pages * _UNRELATED_A_PAGE)


@inputs.kept
def data_file(folder: Path, pages: int) -> None:
    """Every page comes from one data file, which grew by one item a commit."""
    chance = random.Random(0)
    vocabulary = ["".join(chance.choices("etaoinshrdlu", k=6)) for _ in range(2000)]
    texts = [" ".join(chance.choices(vocabulary, k=40)) for _ in range(pages)]
    items = [f"- name: Item {number}\n  about: {text}\n" for number, text in enumerate(texts)]
    _commit_all(folder, ({"items.yml": "".join(items[: end + 1])} for end in range(pages)))
    (folder / "site").mkdir()
    for number, text in enumerate(texts):
        body = f"<main><h1>Item {number}</h1><p>{text}</p></main>"
        (folder / f"site/item{number}.html").write_text(f"<!doctype html><title>Item</title>{body}")
    (folder / "site/CNAME").write_text(inputs.BASE.split("/")[2])


@inputs.kept
def deploys(folder: Path, pages: int) -> None:
    """A branch of built pages. Each deploy stamps every footer, and edits a few pages' text."""
    built = inputs.site(pages)
    files = sorted(built.rglob("index.html"))
    texts = {f"site/{file.relative_to(built)}": file.read_text(encoding="utf-8") for file in files}

    def deploy(number: int) -> Iterator[tuple[str, str]]:
        for place, (path, text) in enumerate(texts.items()):
            note = "<p>A later note.</p>" if place % _DEPLOYS < number else ""
            undated = text.replace("dateModified", "version")
            yield path, undated.replace("</article>", f"{note}</article><footer>{number}</footer>")

    _commit_all(folder, (dict(deploy(number)) for number in range(_DEPLOYS + 1)))
