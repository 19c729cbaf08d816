"""Sites with a history: a first commit in 2020, an edit in 2024, and the year of each page."""

import json
from pathlib import Path

from samples import lastmods
from support import commit, git, html, noon, write

FIRST, EDIT = "2020-01-10", "2024-06-01"


def history(first, *edits):
    """Commit the files in `p`, and then each edit, a day apart."""
    commit("p", FIRST, {".gitignore": "site/"} | first)
    for number, files in enumerate(edits, 1):
        commit("p", f"2024-06-{number:02}", files)


def days(built, *flags, folder="p"):
    """Build pages with this main content, and give each one's day, or "" if it has none."""
    pages = {
        name: body if body.startswith("<!DOCTYPE") else html(f"<main>{body}</main>")
        for name, body in built.items()
    }
    found = lastmods(write(f"{folder}/site", pages), "--report", "report.json", *flags)
    return {page: (moment or "")[:10] for page, moment in found.items()}


def day(body, *flags, page="tea.html", folder="p"):
    return days({page: body}, *flags, folder=folder)[page.removesuffix("index.html")]


def why(page="tea.html"):
    listed = json.loads(Path("report.json").read_bytes())["listed"]
    return next(one["lastmod_why"] for one in listed if one["source"] == page)


def git_on(when, *arguments, written=None):
    """Run git in `p` on that day. `written` is the author's day, if that is another."""
    dates = {"GIT_COMMITTER_DATE": noon(when), "GIT_AUTHOR_DATE": noon(written or when)}
    return git("p", *arguments, **dates)


def head():
    return git("p", "rev-parse", "HEAD").strip()


def filler(name, count):
    """So many words that no other text has."""
    return " ".join(f"{name}{number}" for number in range(count))
