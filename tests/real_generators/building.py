"""Give a project a history in a new repository, and build it with its real generator."""

import os
import re
import shutil
import sys
import textwrap
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

import pytest

from support import commit, git, noon, run

CREATED = "2021-03-01"
FORMATTED = "2025-06-16"

PROJECTS = Path(__file__).parent / "projects"
# What the generators write: their caches, and the built sites.
IGNORED = [
    *".astro .cache .docusaurus .hugo_build.lock .jekyll-cache __pycache__ node_modules".split(),
    *"_build _site build dist public site".split(),
]
ENVIRONMENT = {
    "ASTRO_DISABLE_UPDATE_CHECK": "true",
    "ASTRO_TELEMETRY_DISABLED": "1",
    "DOCUSAURUS_NO_PERSISTENT_CACHE": "true",
    "NO_UPDATE_NOTIFIER": "1",
    "LC_ALL": "C.UTF-8",
    "TZ": "UTC",
}


@dataclass(frozen=True)
class Project:
    """A folder of `projects/`, what happens to it, and what is then true of the built site.

    Addresses are relative to the site's root.
    """

    name: str
    # Makes the site, given the repository.
    build: Callable[[Path], None]
    output: str
    # The commits between the first and the formatter's: (day, file, old words, new words).
    edits: list[tuple[str, str, str, str]]
    # Each page to list, with the day on which its text last changed; None if that is unclear.
    pages: dict[str, str | None]
    # Each page to leave out, with its reason, or with a tuple where several reasons are true.
    skipped: dict[str, str | tuple[str, ...]]
    # The sitemaps of pages that the generator writes.
    sitemaps: tuple[str, ...] = ()
    # Sets of translations, by hreflang code.
    translations: list[dict[str, str]] = field(default_factory=list)
    # Runs after each commit, given the repository and the day.
    deploy: Callable[[Path, str], None] | None = None


def make(project, folder):
    """Commit the project's history in `folder`, which must not exist yet, and build the site."""
    shutil.copytree(PROJECTS / project.name, folder)

    def save(day):
        commit(folder, day)
        if project.deploy:
            project.deploy(folder, day)

    (folder / ".gitignore").write_text("\n".join(IGNORED) + "\n")
    save(CREATED)
    for day, name, old, new in project.edits:
        text = (folder / name).read_text(encoding="utf-8")
        assert text.count(old) == 1, f"{name} must say {old!r} once"
        (folder / name).write_text(text.replace(old, new), encoding="utf-8")
        save(day)
    for name in git(folder, "ls-files", "*.md", "*.mdx", "*.rst", "*.astro").splitlines():
        rewrap(folder / name)
    save(FORMATTED)
    project.build(folder)
    assert git(folder, "status", "--porcelain") == "", "the build must leave the repository clean"


def rewrap(path):
    """Break long lines of prose, as a formatter would. Front matter and code keep their lines."""

    def narrow(line):
        indent = line["indent"]
        return textwrap.fill(line[0], 50, subsequent_indent=indent, break_on_hyphens=False)

    text = path.read_text(encoding="utf-8")
    front_matter = re.match(r"(---\n.*?\n---\n)?", text, re.DOTALL)[0]
    prose = re.compile(r"^(?P<indent> *)[A-Z].*$", re.MULTILINE)
    body = prose.sub(narrow, text.removeprefix(front_matter))
    assert (front_matter + body).split() == text.split()
    path.write_text(front_matter + body, encoding="utf-8")


def unavailable(reason):
    """Skip; but in CI fail, since nobody there would notice that a generator went untested."""
    if os.environ.get("CI") == "true":
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)


def hugo(folder):
    program = os.environ.get("SITEMAP_TEST_HUGO") or shutil.which("hugo")
    if not program:
        unavailable("neither micromamba nor Hugo is installed")
    run(program, cwd=folder, **ENVIRONMENT)


def jekyll(folder):
    if not shutil.which("jekyll"):
        unavailable("Jekyll is not installed")
    gems = run("gem", "list", "--local", "--no-versions").split()
    for plugin in ("jekyll-seo-tag", "jekyll-sitemap"):
        if plugin not in gems:
            unavailable(f"{plugin} is not installed (on Debian, ruby-{plugin})")
    run("jekyll", "build", cwd=folder, **ENVIRONMENT)


def python_module(*command):
    def build(folder):
        run(sys.executable, "-m", *command, cwd=folder, **ENVIRONMENT)

    return build


def npm_program(program, *arguments):
    def build(folder):
        modules = os.environ.get("SITEMAP_TEST_NODE_MODULES")
        if not modules:
            unavailable("the npm generators need Node.js, npm and scripts/dev.py generators")
        # Node looks for packages in parent folders, so the link stays out of the repository.
        (folder.parent / "node_modules").symlink_to(modules)
        run(Path(modules, ".bin", program), *arguments, cwd=folder, **ENVIRONMENT)

    return build


def deploy_with_mike(folder, day):
    """Publish each commit on its own day: the first as 1.0, and every later one as 2.0."""
    variables = ENVIRONMENT | {
        "GIT_COMMITTER_NAME": "Test",
        "GIT_COMMITTER_EMAIL": "test@example.com",
        # mike runs the `mkdocs` that is on the path.
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
        # The day that MkDocs gives to every page in its sitemap.
        "SOURCE_DATE_EPOCH": str(int(datetime.fromisoformat(noon(day)).timestamp())),
    }
    version = "1.0" if day == CREATED else "2.0"
    run("mike", "deploy", "--update-aliases", version, "latest", cwd=folder, **variables)
    backdate_pages(folder, day)
    if day == CREATED:
        run("mike", "set-default", "latest", cwd=folder, **variables)
        backdate_pages(folder, day)


def backdate_pages(folder, day):
    """Move the last commit of gh-pages to `day`. mike takes its time from the real clock only."""
    git(folder, "checkout", "gh-pages")
    amend = ("commit", "--amend", "--no-edit", f"--date={noon(day)}")
    git(folder, *amend, GIT_COMMITTER_DATE=noon(day))
    git(folder, "checkout", "main")


def check_out_pages(folder):
    git(folder, "clean", "-dfx")
    git(folder, "checkout", "gh-pages")
