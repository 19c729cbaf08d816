"""Finding the source of a built page."""

import os
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from processes import posix_only
from samples import BREWING, PICKING, SERVING, STORING, lastmods, prose
from sitemap_ssg import scan_dir
from sitemap_ssg.evidence.sources.own_source import Candidates, Claim, own_source
from support import (
    BASE,
    commit,
    field,
    html,
    listed,
    noon,
    pages,
    paths,
    run,
    sitemap,
    urlset,
    write,
)


def test_zensical_gets_git_dates():
    config = f'[project]\nsite_name = "T"\nsite_url = "{BASE}"\n[project.theme]\nfont = false'
    commit(
        "p",
        "2023-01-05",
        {
            "zensical.toml": config,
            "docs/index.md": "# Home",
            "docs/out.md": "---\nsitemap: false\n---\n# Out",
        },
    )
    commit("p", "2024-06-01", {"docs/guide/é b.md": "# B"})
    run(sys.executable, "-m", "zensical", "build", cwd="p")
    sitemap("dir", "p/site", "--sources", "p/docs")
    assert field("p/site/sitemap.xml", "lastmod") == {
        "": noon("2023-01-05"),
        "guide/%C3%A9%20b/": noon("2024-06-01"),
    }
    assert listed(scan_dir("p")) == paths("p/site/sitemap.xml")


def test_sources_are_matched_by_path_only_when_sure():
    commit(
        "src",
        "2023-01-05",
        dict.fromkeys(["index.rst", "a/b.rst", "dir.md", "both.md", "both.rst"], "Text"),
    )
    write(
        "src/_build",
        pages("index.html", "a/b.html", "dir/index.html", "both.html", "genindex.html"),
    )
    sitemap("dir", "src/_build", "--sources", "src", "--base-url", BASE)
    assert [page for page, day in field("src/_build/sitemap.xml", "lastmod").items() if day] == [
        "",
        "a/b.html",
        "dir/",
    ]


def test_the_content_folder_is_found_inside_a_project():
    commit("p", "2023-01-05", dict.fromkeys(["docs/source/index.rst", "docs/source/a.rst"], "Text"))
    commit("p", "2024-06-01", {"README.md": "Not the home page"})
    write("p/docs/build", pages("index.html", "a.html"))
    sitemap("dir", "p/docs/build", "--sources", "p", "--base-url", BASE)
    assert field("p/docs/build/sitemap.xml", "lastmod") == dict.fromkeys(
        ["", "a.html"], noon("2023-01-05")
    )


EARLY, LATE = "2021-03-04", "2024-06-01"


def dates(built, *flags):
    write("p/site", {name: prose(text) for name, text in built.items()})
    return lastmods("p/site", *flags)


def test_a_source_is_found_by_its_text_alone():
    commit("p", EARLY, {"content/1001.md": BREWING, "content/1002.md": STORING})
    commit("p", LATE, {"content/1002.md": f"{STORING} {PICKING}"})
    built = {"brewing.html": BREWING, "storing.html": f"{STORING} {PICKING}", "new.html": SERVING}
    assert dates(built) == {
        "brewing.html": noon(EARLY),
        "new.html": None,
        "storing.html": noon(LATE),
    }
    assert set(dates(built, "--no-sources").values()) == {None}


def test_an_included_file_counts():
    commit("p", EARLY, {"docs/changes.md": '--8<-- "CHANGES.md"', "CHANGES.md": BREWING})
    commit("p", LATE, {"CHANGES.md": f"{STORING}\n\n{BREWING}"})
    assert dates({"changes.html": f"{STORING} {BREWING}"}) == {"changes.html": noon(LATE)}


def test_a_docstring_counts_and_the_code_around_it_does_not():
    code = 'def brew():\n    """{}"""\n    return {}\n'
    commit("p", EARLY, {"docs/api.md": "::: tool", "src/tool.py": code.format(BREWING, 1)})
    commit("p", LATE, {"src/tool.py": code.format(f"{BREWING} {STORING}", 1)})
    commit("p", "2025-01-01", {"src/tool.py": code.format(f"{BREWING} {STORING}", "kettle()")})
    assert dates({"api.html": f"{BREWING} {STORING}"}) == {"api.html": noon(LATE)}


def test_text_that_many_pages_share_is_the_themes():
    texts = {"a": BREWING, "b": STORING, "c": PICKING}
    commit("p", EARLY, {f"docs/{name}.md": text for name, text in texts.items()})
    commit("p", LATE, {"theme/banner.html": SERVING})
    built = {f"{name}.html": f"{text} {SERVING}" for name, text in texts.items()}
    assert set(dates(built).values()) == {noon(EARLY)}


def test_a_page_that_is_mostly_in_no_file_has_no_date():
    commit("p", EARLY, {"docs/prices.md": "Today's prices are these.\n\n{{ prices }}"})
    text = f"Today's prices are these. {BREWING} {STORING} {PICKING}"
    assert dates({"prices.html": text}) == {"prices.html": None}
    said = sitemap("dir", "p/site", "--base-url", BASE, "-v").stderr
    assert "most of its text is in no tracked file" in said


def test_a_frozen_copy_is_not_dated_by_the_draft_of_the_next_version():
    text = f"{BREWING} {STORING} {SERVING}"
    commit("p", EARLY, {"docs/intro.md": text, "versioned_docs/version-1/intro.md": text})
    commit("p", LATE, {"docs/intro.md": text.replace("thin cups", "thick mugs")})
    built = {
        "docs/intro.html": text,
        "docs/next/intro.html": text.replace("thin cups", "thick mugs"),
    }
    assert dates(built) == {"docs/intro.html": noon(EARLY), "docs/next/intro.html": noon(LATE)}


def test_copies_with_different_dates_leave_the_page_undated():
    commit("p", EARLY, {"one/x.md": BREWING})
    commit("p", LATE, {"two/y.md": BREWING})
    assert dates({"tea.html": BREWING}) == {"tea.html": None}
    assert dates({"tea.html": BREWING}, "--sources", "p/two") == {"tea.html": noon(LATE)}


def test_a_readme_does_not_date_a_generated_home_page():
    commit("p", EARLY, {"README.md": f"# Tea\n\n{STORING}", "a.md": BREWING})
    assert dates({"index.html": "Tea. All posts", "a.html": BREWING}) == {
        "": None,
        "a.html": noon(EARLY),
    }


def test_a_source_that_was_found_opts_out_and_never_fails_the_run():
    broken = f"---\ntitle: [\n---\n{STORING}"
    commit("p", EARLY, {"a.md": f"---\nsitemap: false\n---\n{BREWING}", "b.md": broken})
    write("p", {"hugo.toml": "baseURL = ", "mkdocs.yml": "site_name: ["})
    assert dates({"a.html": BREWING, "b.html": STORING}) == {"b.html": noon(EARLY)}


def test_the_limit_of_the_search_is_told(monkeypatch):
    monkeypatch.setattr("sitemap_ssg.limits.SEARCHED_FILES", 1)
    commit("p", EARLY, {"1.md": BREWING, "2.md": STORING})
    assert dates({"a.html": BREWING, "b.html": STORING}) == {"a.html": noon(EARLY), "b.html": None}
    assert "stopped searching" in sitemap("dir", "p/site", "--base-url", BASE).stderr


@pytest.mark.parametrize(
    "language",
    [
        "茶壶先要温热。红茶需要刚烧开的水。绿茶则不然。",
        "Сначала прогрейте чайник, затем положите листья.",
    ],
)
def test_any_script(language):
    commit("p", EARLY, {"1.md": language, "2.md": BREWING})
    commit("p", LATE, {"2.md": STORING})
    assert dates({"a.html": language}) == {"a.html": noon(EARLY)}


def test_a_source_tree_follows_includes_and_gives_up_on_code():
    files = {"docs/changes.md": '--8<-- "CHANGES.md"', "docs/api.md": "::: tool", "CHANGES.md": "1"}
    commit("p", EARLY, files | {"mkdocs.yml": "site_name: T"})
    commit("p", LATE, {"CHANGES.md": "2"})
    assert lastmods("p") == {"api/": None, "changes/": noon(LATE)}


@given(
    st.randoms(use_true_random=False),
    st.sampled_from([0.5, 0.8, 0.95, 1]),
    st.sampled_from(Claim),
)
def test_a_lone_candidate_is_judged_as_one_with_a_rival_is(random, kept, claim):
    """A file with no rival may be taken without comparing shingles, which must change nothing."""
    source = random.choices([*BREWING.split(), "<b>", "\n\n"], k=random.randint(0, 60))
    title = random.choice(["", "Tea", "A long title of its own"])
    write(".", {"a.md": f"---\ntitle: {title}\n---\n" + " ".join(source), "rival.md": STORING})
    shown = [word for word in (*title.split(), *source) if word != "<b>" and random.random() < kept]
    shown[random.randint(0, 9) : 0] = ["more"] * random.choice([0, 0, 5])
    page = Candidates(" ".join(shown), "", "a.html", "a.md", claim)
    alone, beside = own_source(page), own_source(replace(page, others=("rival.md",)))
    assert (alone.sources, alone.declaring, alone.rest) == (
        beside.sources,
        beside.declaring,
        beside.rest,
    )


@posix_only
def test_a_tracked_link_to_a_pipe_is_not_read():
    os.mkfifo("pipe")
    write("p", {"a.md": BREWING}).joinpath("notes.md").symlink_to("../pipe")
    commit("p", EARLY)
    assert dates({"a.html": BREWING, "notes.html": STORING}) == {
        "a.html": noon(EARLY),
        "notes.html": None,
    }


def test_a_page_that_is_written_by_hand_is_not_dated_by_an_old_draft():
    text = f"{BREWING} {STORING} {SERVING}"
    commit("p", EARLY, {"tea.html": prose(text), "drafts/old.md": text})
    commit("p", LATE, {"tea.html": prose(f"{text} Never drink from the spout.")})
    assert lastmods("p") == {"tea.html": noon(LATE)}


def test_a_build_that_is_committed_later_is_dated_by_its_source():
    commit("p", EARLY, {"posts/2021-03-04-tea.md": BREWING})
    commit("p", LATE, {"site/tea/index.html": prose(f"Written long ago by us. {BREWING}")})
    assert lastmods("p/site") == {"tea/": noon(EARLY)}


def test_text_that_translations_repeat_comes_from_the_one_in_the_pages_language():
    commit(
        "p",
        EARLY,
        {
            "docs/index.md": BREWING,
            "docs/fr/index.md": SERVING + "{! a.md !}",
            "parts/a.md": STORING,
        },
    )
    commit("p", LATE, {"parts/fr/a.md": STORING})
    assert dates({"fr/index.html": f"{SERVING} {STORING}"}) == {"fr/": noon(LATE)}


def test_a_sample_in_a_pages_own_source_is_not_taken_from_a_translation():
    sample = "```vue\n<tea-pot kind=black water=hot time=five cups=two milk=none>\n```"
    commit("p", EARLY, {"docs/tea.md": f"{BREWING}\n\n{sample}"})
    commit("p", LATE, {"docs/fr/tea.md": f"{SERVING}\n\n{sample}"})
    shown = f"{BREWING} Copy vue tea-pot kind=black water=hot time=five cups=two milk=none"
    assert dates({"tea.html": shown}) == {"tea.html": noon(EARLY)}


@pytest.mark.parametrize(("theirs", "ours"), [(EARLY, EARLY), (LATE, LATE), ("2019-01-01", None)])
def test_the_sites_sitemap_may_tell_which_copy_is_the_source(theirs, ours):
    commit("p", EARLY, {"one/x.md": BREWING})
    commit("p", LATE, {"two/y.md": BREWING})
    entry = f"<loc>{BASE}tea.html</loc><lastmod>{theirs}</lastmod>"
    write("p/site", {"sitemap.xml": urlset(entry)})
    assert dates({"tea.html": BREWING}) == {"tea.html": ours}


def test_a_file_that_quotes_a_title_which_the_page_shows_does_not_date_it():
    title = "Why no one should ever drink straight from the spout"
    commit("p", EARLY, {"tea.md": f"{BREWING} [](guide.md)", "guide.md": f"# {title}\n{STORING}"})
    commit("p", LATE, {"TODO.txt": f"Shorten: {title}"})
    assert dates({"tea.html": f"{BREWING} {title}"}) == {"tea.html": noon(EARLY)}


def test_a_file_that_only_has_an_api_pages_names_in_another_order_does_not_date_it():
    names = ["warm_the_pot", "boil_the_water", "pour_a_cup", "add_some_milk", "stir_it_well"]
    texts = [BREWING, STORING, SERVING, PICKING, "Use a spoon."]
    code = "".join(
        f'def {name}():\n    """{text}"""\n' for name, text in zip(names, texts, strict=True)
    )
    commit("p", EARLY, {"docs/api.md": "::: tool", "tool.py": code})
    commit("p", LATE, {"tests/contract.json": str({name: name for name in names})})
    shown = " ".join(f"{name} {name}() {text}" for name, text in zip(names, texts, strict=True))
    assert dates({"api.html": shown}) == {"api.html": noon(EARLY)}


STUB = "Kettle\n======\n\n.. toctree::\n   :maxdepth: 2\n\n   install\n   usage\n"


def test_a_stub_of_another_site_dates_no_page():
    home = html(f"<main><h1>Kettle</h1><p>{BREWING}</p></main>")
    commit("p", "2020-01-10", {"www/index.html": home, "docs/index.rst": STUB})
    commit("p", "2024-06-01", {"docs/index.rst": STUB + "   recipes\n"})
    assert lastmods("p/www") == {"": noon("2020-01-10")}


def test_a_stub_dates_its_page_where_another_page_has_a_source_at_its_path():
    commit("p", "2020-01-10", {"docs/index.rst": STUB, "docs/usage.rst": BREWING})
    commit("p", "2024-06-01", {"docs/index.rst": STUB + "   recipes\n"})
    built = {"index.html": "<h1>Kettle</h1>Usage", "usage.html": BREWING}
    site = write("p/site", {name: html(f"<main>{body}</main>") for name, body in built.items()})
    assert lastmods(site) == {"": noon("2024-06-01"), "usage.html": noon("2020-01-10")}


@pytest.mark.parametrize(
    ("setting", "field", "built"),
    [
        ("DRAFT_SAVE_AS = '{slug}.html'", "", "tea.html"),
        ("DRAFT_SAVE_AS = 'soon/{slug}/index.html'", "", "soon/tea/index.html"),
        ("DRAFT_SAVE_AS = '{date:%Y}/{slug}.html'", "Save_as: pot.html\n", "pot.html"),
        ("DRAFT_SAVE_AS = '{date:%Y}/{slug}.html'", "", "drafts/tea.html"),
    ],
)
def test_a_pelican_draft_is_not_listed_wherever_it_is_written(setting, field, built):
    files = {
        "pelicanconf.py": f"PATH = 'content'\n{setting}",
        "content/tea.md": f"Title: Tea\nStatus: Draft\n{field}\n{BREWING}",
        "content/tin.md": f"Title: Tin\nDate: {EARLY}\n\n{STORING}",
    }
    commit("p", EARLY, files)
    assert list(dates({built: BREWING, "tin.html": STORING})) == ["tin.html"]
