"""Versions that mike has deployed side by side."""

import json
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from samples import refresh, scan
from support import BASE, canonical, html, listed, pages, reasons, write


def deploy(aliases=("latest",), named=None, link=Path.symlink_to, folder=""):
    for version in ("1.0", "2.0"):
        base = f"{BASE}{folder}{(named or '').format(version)}/"
        for page in ("", "a/"):
            head = canonical(base + page) if named else ""
            write("site", {f"{folder}{version}/{page}index.html": html(head=head)})
    versions = [{"version": "2.0", "aliases": aliases}, {"version": "1.0", "aliases": []}]
    write("site", {folder + "versions.json": json.dumps(versions)})
    for alias in aliases:
        link(Path("site", folder, alias), Path("site", folder, "2.0").resolve())


def copy(alias, version):
    shutil.copytree(version, alias)


@pytest.mark.parametrize("link", [Path.symlink_to, copy])
@pytest.mark.parametrize(
    ("aliases", "named", "current"),
    [
        (["latest"], "{}", "2.0/"),
        (["latest"], "latest", "latest/"),
        (["latest"], None, "latest/"),
        (["2", "stable"], None, "stable/"),
    ],
)
def test_only_the_current_version_is_listed(aliases, named, current, link):
    deploy(aliases, named, link)
    result = scan({})
    assert listed(result) == [current, current + "a/"]
    assert reasons(result)["1.0/a/"] == "old-version"


def test_the_roots_redirect_names_the_current_version():
    deploy(aliases=[], folder="docs/")
    files = pages("index.html") | {"docs/index.html": html(head=refresh("0; url=1.0/"))}
    assert listed(scan(files)) == ["", "docs/1.0/", "docs/1.0/a/"]


def test_all_versions_on_request():
    deploy(named="{}")
    assert listed(scan({}, versions="all")) == ["1.0/", "1.0/a/", "2.0/", "2.0/a/"]


@pytest.mark.parametrize("text", [None, '["1.0", "2.0"]', '{"latest": "2.0"}', "[{"])
def test_no_version_is_old_unless_mike_says_which_is_current(text):
    deploy(aliases=[])
    assert len(scan({"versions.json": text} if text else {})) == 4


@pytest.mark.parametrize(("aliases", "is_read"), [(100_000, True), (200_000, False)])
def test_a_huge_list(aliases, is_read):
    deploy(aliases=[])
    current = {"version": "2.0", "aliases": ["latest", *map(str, range(aliases))]}
    result = scan({"versions.json": json.dumps([current, {"version": "1.0", "aliases": []}])})
    assert len(result) == (2 if is_read else 4)
    assert is_read or "over the limit of 1 MB" in result.warnings[0]


NAMES = st.sampled_from(["1.0", "2.0", "latest", "", "..", "a/b", None, 2.0, {}])
VALUES = NAMES | st.lists(NAMES | st.lists(NAMES, max_size=1), max_size=3)


@given(st.lists(st.fixed_dictionaries({"version": VALUES, "aliases": VALUES}) | VALUES, max_size=3))
def test_fuzz_versions(versions):
    files = pages("1.0/index.html", "2.0/index.html") | {"versions.json": json.dumps(versions)}
    assert listed(scan(files))


@pytest.mark.parametrize(
    "versions",
    [
        [{"version": "latest"}, {"version": "1.0"}],
        [{"version": ["latest"], "aliases": []}, {"version": "1.0", "aliases": [{"name": "old"}]}],
    ],
)
def test_a_list_that_is_not_mikes_hides_no_version(versions):
    files = pages("1.0/index.html", "latest/index.html") | {"versions.json": json.dumps(versions)}
    assert listed(scan(files)) == ["1.0/", "latest/"]
