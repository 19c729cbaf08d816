"""`check` on a sitemap's dates."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from samples import prose
from sitemap_ssg import check
from support import BASE, commit, field, git, links, noon, sitemap, urlset, write

NAMES = "ash beech cedar elm fir hazel larch maple oak pine rowan yew".split()
MARKS = ["", "<!-- Written by sitemap-ssg -->", "<!-- Written by sitemap-ssg; plugin=mkdocs -->"]


def ago(**span):
    return (datetime.now(UTC) - timedelta(**span)).strftime("%Y-%m-%dT%H:%M:%SZ")


def text(name, edition="first"):
    return " ".join(f"{name}{number} {edition}" for number in range(12))


def tree(name, edition="first", front_matter=""):
    return {
        f"docs/{name}.md": f"{front_matter}{text(name, edition)}\n",
        f"site/{name}.html": prose(text(name, edition)),
    }


def forest(edition="first", front_matter=""):
    files = {".gitignore": "site\nstate.txt\n", "site/CNAME": "example.com"}
    for name in NAMES:
        files |= tree(name, edition, front_matter)
    return files


def list_with(lastmods, mark=""):
    entries = (
        f"<loc>{BASE}{name}.html</loc>" + (f"<lastmod>{when}</lastmod>" if when else "")
        for name, when in zip(NAMES, [*lastmods, *(None for _ in NAMES)], strict=False)
    )
    write("site", {"sitemap.xml": urlset(*entries).replace("?>", f"?>{mark}", 1)})


def codes(target="site", **options):
    return [one.code for one in check(target, **options)]


@pytest.mark.parametrize("mark", MARKS)
@pytest.mark.parametrize("target", ["site", "site/sitemap.xml"])
@pytest.mark.parametrize("has_history", [False, True])
def test_the_builds_time_is_found_whoever_wrote_it(mark, target, has_history):
    write(".", forest())
    if has_history:
        commit(".", "2021-03-01")
    for when in (ago(), ago(days=3), ago()[:10], ago()[:10] + "T00:00:00Z"):
        list_with([when for _ in NAMES], mark)
        assert codes(target) == ["build-time"], when


def test_one_busy_day_and_a_few_fresh_edits_pass():
    old = ["2019-05-06" for _ in range(10)]
    for later in (["2021-01-01", "2022-01-01"], [ago(), ago()]):
        list_with(old + later)
        assert codes("site/sitemap.xml") == []


def test_pages_that_were_all_committed_just_before_the_build():
    commit(".", "2021-03-01", forest())
    write(".", forest("second"))
    git(".", "commit", "-am", "Reword", GIT_AUTHOR_DATE=ago(minutes=5))
    sitemap("dir", "site")
    assert None not in field("site/sitemap.xml", "lastmod").values()
    assert codes() == []
    assert codes("site/sitemap.xml") == codes(sources=False) == ["build-time"]
    list_with([ago() for _ in NAMES])
    assert codes() == ["build-time"]


def test_front_matter_confirms_dates():
    when = ago()
    commit(".", "2021-03-01", forest(front_matter=f"---\nlastmod: {when}\n---\n"))
    for spelled in (when, when[:10]):
        list_with([spelled for _ in NAMES])
        assert codes() == []


def test_an_authors_time_is_no_clock_even_where_it_is_out_of_date():
    when = "2020-12-07T09:00:00Z"
    commit(".", "2021-03-01", forest(front_matter=f"---\ndate: {when}\n---\n"))
    commit(".", "2022-03-01", forest("second", f"---\ndate: {when}\n---\n"))
    list_with([when for _ in NAMES])
    assert set(codes()) == {"wrong-lastmod"}


def test_one_page_of_today_does_not_vouch_for_the_others():
    today = ago()[:10]
    commit(".", "2021-03-01", forest() | tree("ash", front_matter=f"---\nlastmod: {today}\n---\n"))
    list_with([today for _ in NAMES])
    assert [one.detail for one in check("site")] == [f"11 of 12 pages carry {today}"]


@pytest.mark.parametrize("flags", [(), ("--max-urls-per-file", 5)])
def test_dates_that_a_state_file_gave(flags):
    for edition in ("first", "second"):
        write(".", forest(edition))
        sitemap("dir", "site", "--state", "state.txt", *flags)
    assert codes(state="state.txt") == codes() == codes("site/sitemap.xml") == []
    Path("state.txt").rename("site/state.txt")
    assert codes(state=BASE + "state.txt") == []
    write("site", {"state.txt": "sitemap-ssg state 2\nend\n"})
    assert codes(state="site/state.txt") == codes(state=BASE + "state.txt") == ["build-time"]


@pytest.mark.parametrize(
    ("edited", "imported", "wrong"),
    [
        ("2022-06-01T12:00:00Z", "2021-03-01", []),
        ("2022-06-02", "2015-01-01", []),
        ("2021-03-01", None, ["ash"]),
        ("2023-01-01", "2024-01-01", ["ash", "beech"]),
    ],
)
def test_a_date_that_history_contradicts(edited, imported, wrong):
    commit(".", "2021-03-01", forest())
    commit(".", "2022-06-01", tree("ash", "second"))
    list_with([edited, imported])
    assert [(one.code, one.url) for one in check("site")] == [
        ("wrong-lastmod", f"{BASE}{name}.html") for name in wrong
    ]
    assert codes(sources=False) == []


def test_an_ignored_commit_contradicts_nothing():
    commit(".", "2021-03-01", forest())
    commit(".", "2022-06-01", tree("ash", "second"))
    list_with(["2021-03-01"])
    sitemap("check", "site", "--strict", status=1)
    sitemap("check", "site", "--strict", "--ignore-commits", git(".", "rev-parse", "HEAD").strip())


@pytest.mark.parametrize(("more", "expected"), [(links("ash.html"), []), ("", ["wrong-lastmod"])])
def test_a_page_with_links_may_have_the_date_of_another(more, expected):
    commit(".", "2021-03-01", forest() | {"site/beech.html": prose(text("beech"), more)})
    commit(".", "2022-06-01", tree("ash", "second"))
    list_with([noon("2022-06-01"), noon("2022-06-01")])
    assert codes() == expected


def test_without_its_state_file_a_sitemap_that_had_one_is_not_judged():
    write(".", forest())
    list_with([ago(minutes=1)] * len(NAMES))
    assert codes(state="state.txt") == ["build-time"]
    list_with([ago(minutes=1)] * len(NAMES), "<!-- Written by sitemap-ssg; state=yes -->")
    assert codes(state="state.txt") == []


def test_git_does_not_contradict_a_page_that_declares_its_date():
    declared = "---\nlastmod: 2020-01-01\n---\n"
    commit(".", "2021-01-01", forest(front_matter=declared))
    commit(".", "2023-01-01", forest("second", declared))
    list_with(["2022-01-01"])
    assert codes() == []
