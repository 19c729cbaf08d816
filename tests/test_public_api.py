"""The names that the package exports, and the keywords that its functions take."""

import inspect
import re
from typing import get_args, is_typeddict

import pytest

import sitemap_ssg
from sitemap_ssg import SettingsError, SiteTree, load_config, read, scan_dir
from support import BASE, ROOT, paths

pytestmark = pytest.mark.usefixtures("small_site")

MANUAL = (ROOT / "docs/library.md").read_text(encoding="utf-8")
PUBLIC = {name: getattr(sitemap_ssg, name) for name in sitemap_ssg.__all__}


def test_the_public_names_are_those_of_the_manual():
    table = MANUAL.partition("## Every name")[2]
    first_cells = re.findall(r"^\| (`.*?) \|", table, re.M)
    assert sorted(re.findall(r"`(\w+)`", " ".join(first_cells))) == sitemap_ssg.__all__


def methods(cls):
    members = inspect.getmembers(
        cls, lambda one: inspect.isroutine(one) or isinstance(one, property)
    )
    return {name: member for name, member in members if not name.startswith("_")}


@pytest.mark.parametrize("name", ["Sitemap", "SiteTree", "Diff", "Finding"])
def test_the_manual_shows_every_method(name):
    assert [one for one in methods(PUBLIC[name]) if not re.search(rf"[.`]{one}\b", MANUAL)] == []


def test_every_function_is_described_and_typed():
    functions = [one for one in PUBLIC.values() if inspect.isfunction(one)]
    for function in [
        *functions,
        sitemap_ssg.Sitemap.write,
        SiteTree.to_sitemap,
        SiteTree.add_child,
    ]:
        assert function.__doc__
        for parameter in inspect.signature(function).parameters.values():
            if parameter.kind is parameter.VAR_KEYWORD:
                assert is_typeddict(get_args(parameter.annotation)[0])


@pytest.mark.parametrize(
    "call",
    [
        lambda: scan_dir("site").write(images=False),
        lambda: scan_dir("site").write(base_url="https://other.example/"),
        lambda: scan_dir("site", email_report="web@example.com"),
        lambda: scan_dir("site", concurrency=2),
        lambda: list(read("site", exclude="a.html")),
        lambda: SiteTree().to_sitemap(BASE, state="state.txt"),
    ],
)
def test_a_keyword_with_no_effect_is_refused(call):
    with pytest.raises(SettingsError, match="has no effect on"):
        call()


def test_a_config_may_hold_settings_for_other_jobs(tmp_path):
    (tmp_path / "sitemap.yml").write_text("concurrency: 2\nexclude: a.html")
    scan_dir("site", settings=load_config()).write(base_url=BASE)
    assert paths("site/sitemap.xml") == [""]
