"""`check --strict` passes what the plugins write, where their dates look like a clock's."""

from datetime import UTC, datetime

import pytest

import mkdocs_project
from adapters import test_pelican as pelican
from samples import BREWING, PICKING, SERVING, STORING
from support import commit, field, needs_pelican, sitemap

TEXTS = BREWING, STORING, PICKING, SERVING


@needs_pelican
@pytest.mark.parametrize("is_in_git", [False, True])
@pytest.mark.parametrize("form", ["%Y-%m-%d", "%Y-%m-%d %H:%M"])
def test_a_new_post_that_dates_all_the_listings(is_in_git, form):
    when = datetime.now(UTC).strftime(form)
    files = {
        "old.md": pelican.post("Old", text=STORING),
        "new.md": pelican.post("New", when, BREWING, Tags="a, b, c"),
    }
    pelican.project(files)
    if is_in_git:
        commit("p", "2024-01-01")
    pelican.build()
    assert sum(day[:10] == when[:10] for day in field(pelican.MAP, "lastmod").values() if day) > 5
    sitemap("check", "p/output", "--strict")


def test_a_state_file_in_the_plugins_options():
    for ending in ("", " That is all."):
        pages = {f"docs/{number}.md": text + ending for number, text in enumerate(TEXTS)}
        mkdocs_project.project(pages, plugins="[sitemap: {state: state.txt}]")
        mkdocs_project.build()
    assert None not in field(mkdocs_project.MAP, "lastmod").values()
    sitemap("check", "p/site", "--strict")
    sitemap("check", "p/site", "--strict", "--state", "p/state.txt")
