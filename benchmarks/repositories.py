"""Git repositories that hold the sources of the generated site, with a history."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

import inputs

_PAGES_A_COMMIT = 5
_UNRELATED_A_PAGE = 5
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
    subprocess.run(["git", "init", "-q", "-b", "main"], cwd=folder, check=True)
    with subprocess.Popen(
        ["git", "fast-import", "--quiet"], cwd=folder, stdin=subprocess.PIPE
    ) as git:
        assert git.stdin
        for number, files in enumerate(_commits(sources, code)):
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
