"""`sitemap dir` with no flag, on what real generators build."""

import re
import shutil
from contextlib import chdir
from pathlib import Path

from real_generators.building import FORMATTED
from real_generators.reading import entries, generators_entries
from sitemap_ssg.disk import workers
from support import BASE, hreflang, locs, reasons, sitemap, snapshot


def test_exactly_the_right_pages_are_listed(project, ours):
    assert sorted(locs(ours)) == sorted(BASE + page for page in project.pages)


def test_each_skipped_page_has_its_reason(project, report):
    given = {one_spelling(page): reason for page, reason in reasons(report).items()}
    expected = {}
    for page, reason in project.skipped.items():
        allowed = reason if isinstance(reason, tuple) else (reason,)
        found = given.get(one_spelling(page))
        expected[one_spelling(page)] = found if found in allowed else allowed[0]
    assert given == expected


def one_spelling(address):
    """The page without `.html` or a final slash: nothing fixes how a skipped one is spelt."""
    return re.sub(r"(^|/)(index\.html)?$|\.html$", "", address)


def test_translations_name_each_other(project, ours):
    expected = {page: links for links in project.translations for page in links.values()}
    assert hreflang(ours) == expected


def test_every_url_of_the_generator_is_kept_or_has_a_reason(project, built, ours, report):
    lost = generators_entries(project, built).keys() - entries(ours).keys()
    assert lost <= reasons(report).keys()


def test_every_hreflang_link_of_the_generator_is_kept_or_has_a_reason(project, built, ours, report):
    listed, skipped = entries(ours), reasons(report)
    for page, theirs in generators_entries(project, built).items():
        links = {code: target for code, target in theirs.links.items() if target not in skipped}
        if links and page not in skipped:
            assert page in listed
            assert links.items() <= listed[page].links.items(), page


def test_every_true_date_of_the_generator_is_kept_or_bettered(project, built, ours):
    listed = entries(ours)
    for page, theirs in generators_entries(project, built).items():
        # No text changed after the last edit: a later date is the formatter's or the build's.
        if page not in project.pages or theirs.day is None or theirs.day >= FORMATTED:
            continue
        assert page in listed
        day, true_day = listed[page].day, project.pages[page]
        if true_day:
            assert day in (theirs.day, true_day), page
        else:
            # A listing may take the day on which one of its members was edited.
            assert day in (theirs.day, *project.pages.values()), page
            assert day is not None, page
            assert day >= theirs.day, page


def test_an_index_under_another_name_leads_to_our_sitemap(project, built, ours):
    # Astro writes one. Engines know its address, and would go on reading the generator's list.
    for index in (built / project.output).glob("sitemap-index.xml"):
        assert locs(ours.with_name(index.name)) == [BASE + "sitemap.xml"]


def test_a_second_run_gives_the_same_bytes(project, repository):
    with chdir(repository):
        first = published(project.output)
        sitemap("dir", project.output)
        assert published(project.output) == first


def published(folder):
    return {name: data for name, data in snapshot(folder).items() if ".git" not in Path(name).parts}


def test_workers_give_the_same_bytes(project, built, ours, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(built, tmp_path / "shared", symlinks=True))
    for name, value in (("_ITEMS_TIMED", 1), ("SECONDS_TO_START", 0), ("SECONDS_TO_FORK", 0)):
        monkeypatch.setattr(workers, name, value)
    monkeypatch.setattr(workers, "cores", lambda: 2)
    sitemap("dir", project.output)
    assert Path(project.output, "sitemap.xml").read_bytes() == ours.read_bytes()
