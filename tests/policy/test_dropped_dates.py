"""The warning for a run that drops most of the dates that we published."""

import json
import shutil
from pathlib import Path

import pytest

from samples import BREWING, PICKING, STORING, prose, site
from support import BASE, commit, git, pages, sitemap, urlset, write


def test_a_shallow_clone_is_named_as_the_cause(tmp_path):
    texts = {"a": BREWING, "b": STORING, "c": PICKING}
    commit("p", "2021-03-04", {f"{name}.md": text for name, text in texts.items()})
    commit("p", "2022-03-04", {".gitignore": "site/"})
    write("p/site", {f"{name}.html": prose(text) for name, text in texts.items()})
    assert "previous sitemap" not in sitemap("dir", "p/site", "--base-url", BASE).stderr
    git(".", "clone", "--depth", "1", (tmp_path / "p").as_uri(), "ci")
    shutil.copytree("p/site", "ci/site")

    said = sitemap("dir", "ci/site", "--report", "r.json").stderr
    why = json.loads(Path("r.json").read_text())["listed"][0]["lastmod_why"]
    assert "shallow" in why
    assert (
        f"warning: dropped 3 of the previous sitemap's 3 dates; the commonest reason: {why}" in said
    )


@pytest.mark.parametrize(("dropped", "warns"), [(2, False), (3, True)])
def test_it_takes_over_half_of_the_dates(dropped, warns):
    sitemap("dir", site(4))
    write("site", pages(*(f"{number}.html" for number in range(dropped))))
    assert ("warning: dropped" in sitemap("dir", "site").stderr) == warns


def test_dates_that_the_user_turned_off_are_not_missed():
    sitemap("dir", site())
    assert "warning" not in sitemap("dir", "site", "--no-lastmod").stderr


def test_the_dates_of_a_generators_sitemap_are_not_ours_to_miss():
    theirs = urlset(f"<loc>{BASE}a.html</loc><lastmod>2999-01-01</lastmod>")
    said = sitemap("dir", write("site", pages("a.html") | {"sitemap.xml": theirs})).stderr
    assert "1 dropped" in said
    assert "previous sitemap" not in said
