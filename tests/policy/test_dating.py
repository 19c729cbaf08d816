"""Which of a page's dates is listed."""

from datetime import UTC, datetime, timedelta

import pytest

from samples import BREWING, PICKING, STORING, lastmods, prose, scan
from sitemap_ssg import scan_dir
from support import (
    BASE,
    canonical,
    commit,
    field,
    html,
    json_ld,
    links,
    noon,
    sitemap,
    urlset,
    write,
)


def test_one_commit_of_the_whole_output_is_a_deploy():
    commit("site", "2023-01-01", {f"{number}.html": html() for number in range(12)})
    commit("site", "2024-01-01", {"0.html": html("edited")})
    assert {page: day for page, day in lastmods("site").items() if day} == {
        "0.html": noon("2024-01-01")
    }


def test_a_commit_of_a_small_part_of_the_site_is_no_deploy():
    declared = '<meta property="article:modified_time" content="2020-01-01">'
    commit("site", "2022-01-01", {f"d{number}.html": html(head=declared) for number in range(9)})
    commit("site", "2022-02-01", {f"e{number}.html": html(head=declared) for number in range(9)})
    commit("site", "2023-01-01", {f"{number}.html": html() for number in range(12)})
    assert lastmods("site")["0.html"] == noon("2023-01-01")


def test_the_order_of_sources():
    pages = {
        "a.md": "---\nlastmod: 2020-05-05\n---\n",
        "b.md": "---\ndate: {created: 2019-01-01, updated: 2020-06-06}\n---\n",
    }
    commit("site", "2023-01-01", pages | {"c.md": "---\ndate: 2019-01-01\n---\n"})
    write("site", {"d.md": "---\ndate: 2019-01-01\nlastmod: 2024-13-45\n---\n"})
    assert lastmods("site") == {
        "a/": "2020-05-05",
        "b/": "2020-06-06",
        "c/": "2019-01-01",
        "d/": "2019-01-01",
    }


@pytest.mark.parametrize(
    ("head", "expected", "warns"),
    [
        ("", None, False),
        (
            '<meta property="article:modified_time" content="2024-03-01T09:00+09:00">',
            "2024-03-01T09:00:00+09:00",
            False,
        ),
        ('<meta property="article:published_time" content="2020-01-02">', "2020-01-02", False),
        (
            json_ld(
                {
                    "@graph": [
                        {"@type": "WebSite", "dateModified": "2025-01-01"},
                        {"dateModified": "2024-03-01"},
                    ]
                }
            ),
            "2024-03-01",
            False,
        ),
        (
            json_ld({"dateModified": "2999-01-01", "datePublished": "2020-01-02"}),
            "2020-01-02",
            True,
        ),
        (json_ld({"dateModified": "0001-01-01T00:00:00Z"}), None, False),
        (json_ld({"dateModified": "soon"}), None, True),
        ('<script type="application/ld+json">{broken</script>', None, True),
    ],
)
def test_dates_that_html_declares(head, expected, warns):
    result = scan({"a.html": html(head=head)})
    result.write()
    assert field("site/sitemap.xml", "lastmod") == {"a.html": expected}
    assert bool(result.warnings) == warns


def test_a_git_date_in_the_future_is_dropped():
    commit("site", "2023-01-05", {"a.html": prose(BREWING)})
    commit("site", "2099-01-05", {"b.html": prose(STORING)})
    assert "in the future" in sitemap("dir", "site", "--base-url", BASE).stderr
    assert field("site/sitemap.xml", "lastmod") == {"a.html": noon("2023-01-05"), "b.html": None}


def test_a_header_date_in_the_future_is_dropped(serve):
    past, future = "Thu, 05 Jan 2023 12:00:00 GMT", "Mon, 05 Jan 2099 12:00:00 GMT"
    home = 200, {"Last-Modified": past}, prose(BREWING, links("b"))
    server = serve({"/": home, "/b": (200, {"Last-Modified": future}, prose(STORING))})
    assert "in the future" in sitemap("crawl", server.url).stderr
    assert field("sitemap.xml", "lastmod", server.url) == {"": noon("2023-01-05"), "b": None}


def meta(**times):
    return "".join(
        f'<meta property="article:{name}_time" content="{time}">' for name, time in times.items()
    )


def test_the_second_of_the_build_is_no_date():
    now = datetime.now(UTC).isoformat(timespec="seconds")
    stamp = json_ld({"@type": "WebPage", "dateModified": now})
    commit("p", "2021-03-04", {"tea.md": BREWING})
    write("p/site", {f"{number}.html": html(head=stamp) for number in range(11)})
    write("p/site", {"tea.html": prose(BREWING, head=stamp)})
    found = {page: day for page, day in lastmods("p/site").items() if day}
    assert found == {"tea.html": noon("2021-03-04")}


def test_an_old_builds_hour_is_no_date_either():
    times = ["2024-05-06T10:00:00Z", "2024-05-06T10:00:07Z", "2024-05-06T10:20:00Z", "2020-01-02"]
    write("site", {f"{n}.html": html(head=meta(modified=time)) for n, time in enumerate(times)})
    assert list(lastmods("site").values()) == [None, None, None, "2020-01-02"]


def test_a_modification_date_that_repeats_the_publication():
    commit("p", "2019-01-01", {"tea.md": BREWING})
    commit("p", "2024-06-01", {"tea.md": f"{BREWING} {STORING}"})
    head = meta(published="2019-01-01", modified="2019-01-01")
    write("p/site", {"tea.html": prose(f"{BREWING} {STORING}", head=head)})
    assert lastmods("p/site") == {"tea.html": noon("2024-06-01")}


@pytest.mark.parametrize(
    "other",
    [
        {"@type": "Blog", "dateModified": "2026-01-01"},
        {"@type": "BlogPosting", "url": BASE + "b.html", "dateModified": "2026-01-01"},
    ],
)
def test_json_ld_is_read_from_the_node_of_this_page(other):
    nodes = [other, {"@type": "BlogPosting", "dateModified": "2020-01-02"}]
    write("site", {"a.html": html(head=json_ld(nodes))})
    assert lastmods("site") == {"a.html": "2020-01-02"}


def blog(listings):
    """Three posts, of 2020, 2021 and 2024, and pages that list some of them."""
    posts = {"brew": ("2020", BREWING), "store": ("2021", STORING), "pick": ("2024", PICKING)}
    for name, (year, text) in posts.items():
        source = f"---\ntitle: How to {name}\ndate: {year}-01-01\n---\n{text}"
        commit("p", f"{year}-01-01", {f"{name}.md": source})
    write(
        "p/site",
        {f"{name}.html": html(f"<main>{text}</main>") for name, (_, text) in posts.items()},
    )
    for path, body in listings.items():
        for name in posts:
            body = body.replace(f"[{name}]", f'<a href="/{name}.html">How to {name}</a>')
        write("p/site", {path: html(body if "<main" in body else f"<main>{body}</main>")})
    found = lastmods("p/site")
    return [(found[path.removesuffix("index.html")] or "")[:4] for path in listings]


@pytest.mark.parametrize("later", ["index{}.html", "page/{}/index.html", "{}/index.html"])
def test_a_new_post_shifts_every_page_of_a_listing(later):
    listings = {"index.html": "[pick]", later.format(2): "[store]", later.format(3): "[brew]"}
    assert blog(listings) == ["2024", "2024", "2024"]


def test_a_years_archive_and_a_tag_are_no_later_pages():
    listings = {
        "index.html": "[pick]",
        "2021/index.html": "2021 [store]",
        "tag/tea.html": "Tea [brew]",
        "tag/tea2.html": "Tea 2 [store]",
    }
    assert blog(listings) == ["2024", "2021", "2020", "2021"]


def test_a_post_that_is_linked_outside_the_main_content_is_no_member():
    listings = {"news.html": "<aside>[pick]</aside><main>[store]</main>", "news2.html": "[brew]"}
    assert blog(listings) == ["2021", "2021"]


def test_later_pages_when_the_home_page_lists_nothing():
    listings = {"index.html": "Welcome", "index2.html": "[brew]", "all.html": "[pick] [store]"}
    assert blog(listings) == ["", "2024", "2024"]


@pytest.mark.parametrize("date", ["0001-01-01T00:00:00Z", "git Last Modified", "Created"])
def test_a_generators_word_for_no_date_is_no_fault(date):
    commit("p", "2021-03-04", {"tea.md": f"---\ndate: {date}\n---\n{BREWING}"})
    write("p/site", {"tea.html": prose(BREWING)})
    assert "dropped" not in sitemap("dir", "p/site", "--base-url", BASE).stderr
    assert field("p/site/sitemap.xml", "lastmod") == {"tea.html": noon("2021-03-04")}


@pytest.mark.parametrize(("edited", "is_noted"), [("2021-12-31", False), ("2022-01-01", True)])
def test_a_declared_date_that_is_over_a_year_behind_wins_with_a_note(edited, is_noted):
    commit("p", "2021-01-01", {"tea.md": f"---\nlastmod: 2021-01-01\n---\n{BREWING}"})
    commit("p", edited, {"tea.md": f"---\nlastmod: 2021-01-01\n---\n{STORING}"})
    said = sitemap("dir", write("p/site", {"tea.html": prose(STORING)}), "--base-url", BASE).stderr
    assert ("note: kept a declared date that is over a year older" in said) == is_noted
    assert field("p/site/sitemap.xml", "lastmod") == {"tea.html": "2021-01-01"}


def test_an_undated_page_of_plain_html_says_what_would_date_it():
    now = datetime.now(UTC).isoformat(timespec="seconds")
    write("site", {"a.html": html(), "b.html": html(head=meta(modified=now))})
    plain, stamped = sitemap("dir", "site", "--base-url", BASE, "-v").stderr.splitlines()[:2]
    for advice in ("article:modified_time", "git", "--state"):
        assert advice in plain
        assert advice in stamped
    assert ["time of a build" in line for line in (plain, stamped)] == [False, True]


def test_a_page_that_extra_urls_rescues_keeps_its_date_and_images():
    commit("p", "2020-01-10", {"docs/index.md": BREWING, "docs/500.md": STORING})
    built = {"index.html": prose(BREWING), "500.html": prose(STORING + '<img src="tin.jpg">')}
    site = write("p/site", built)
    assert [one.reason for one in scan_dir(site, BASE).skipped] == ["error-page"]
    result = scan_dir(site, BASE, extra_urls=["/500.html"])
    rescued = result.entries[1]
    assert (rescued.url, str(rescued.lastmod)[:10]) == (BASE + "500.html", "2020-01-10")
    assert [image.url for image in rescued.images] == [BASE + "tin.jpg"]
    assert result.skipped == []


def article(day, **more):
    return {"@type": "BlogPosting", "dateModified": day} | more


@pytest.mark.parametrize(
    ("url", "is_own"),
    [
        (BASE + "blog/tea/", True),
        ("/blog/tea", True),
        ("https://preview.example/blog/tea/", True),
        ("https://preview.example/pr-1/blog/tea/", True),
        ("https://preview.example/tea/", True),
        (BASE + "tea/", False),
        (BASE + "blog/coffee/", False),
        ("https://preview.example/blog/coffee/", False),
        ("https://preview.example/", False),
    ],
)
def test_json_ld_dates_only_the_page_that_it_names(url, is_own):
    page = html(head=json_ld(article("2024-03-01", url=url)))
    assert lastmods(write("site", {"blog/tea/index.html": page})) == {
        "blog/tea/": "2024-03-01" if is_own else None
    }


@pytest.mark.parametrize(
    ("own", "expected"),
    [
        ([], None),
        ([{"@type": "WebPage", "dateModified": "2021-01-01"}], "2021-01-01"),
        ([article("2021-01-01", url=BASE)], "2021-01-01"),
    ],
)
def test_the_articles_on_a_listing_do_not_date_it(own, expected):
    page = html(head=json_ld([article("2024-03-01"), article("2024-04-01"), *own]))
    assert lastmods(write("site", {"index.html": page})) == {"": expected}


@pytest.mark.parametrize("kind", ["modified", "published"])
def test_a_later_node_with_no_such_date_takes_none_away(kind):
    other = {"modified": "datePublished", "published": "dateCreated"}[kind]
    head = meta(**{kind: "2024-03-01"}) + json_ld({"@type": "WebPage", other: "2020-01-01"})
    assert lastmods(write("site", {"a.html": html(head=head)})) == {"a.html": "2024-03-01"}


def test_a_date_of_change_that_repeats_the_publication_yields_to_the_sitemap():
    page = html(head=meta(published="2020-01-01", modified="2020-01-01"))
    theirs = urlset(f"<loc>{BASE}a.html</loc><lastmod>2022-02-02</lastmod>")
    assert lastmods(write("site", {"a.html": page, "sitemap.xml": theirs})) == {
        "a.html": "2022-02-02"
    }


@pytest.mark.parametrize(("day", "expected"), [("2020-01-01", "2020-01-01"), ("2024-01-01", None)])
def test_a_deploy_that_adds_a_built_page_yields_to_an_older_sitemap_date(day, expected):
    page = prose(BREWING, head='<meta name="generator" content="mkdocs-1.6.1">')
    theirs = urlset(f"<loc>{BASE}a.html</loc><lastmod>{day}</lastmod>")
    commit("site", "2023-01-05", {"a.html": page, "sitemap.xml": theirs})
    assert lastmods("site") == {"a.html": expected or noon("2023-01-05")}


def test_json_ld_may_name_its_page_by_the_canonical_link():
    head = canonical(BASE + "tea") + json_ld(article("2024-03-01", url=BASE + "tea"))
    assert lastmods(write("site", {"tea.html": html(head=head)})) == {"tea": "2024-03-01"}


def test_json_ld_of_a_previews_home_page_dates_the_home_page():
    page = html(head=json_ld(article("2024-03-01", url="https://preview.example/")))
    assert lastmods(write("site", {"index.html": page})) == {"": "2024-03-01"}


def test_a_publication_after_the_commit_that_adds_the_page_is_its_date():
    commit("site", "2023-01-05", {"a.md": "---\ndate: 2023-02-01\n---\n"})
    assert lastmods("site") == {"a/": "2023-02-01"}


def test_an_edit_to_a_built_page_counts_whatever_an_older_sitemap_says():
    head = '<meta name="generator" content="mkdocs-1.6.1">'
    theirs = urlset(f"<loc>{BASE}a.html</loc><lastmod>2020-01-01</lastmod>")
    commit("site", "2022-01-05", {"a.html": prose(BREWING, head=head), "sitemap.xml": theirs})
    commit("site", "2023-01-05", {"a.html": prose(STORING, head=head)})
    assert lastmods("site") == {"a.html": noon("2023-01-05")}


def test_an_author_may_date_a_handwritten_page_today():
    today = datetime.now(UTC).date().isoformat()
    commit("site", "2023-01-05", {"a.html": prose(BREWING, head=meta(modified=today))})
    assert lastmods("site") == {"a.html": today}


def test_a_date_in_the_future_does_not_hide_the_time_of_a_build():
    files = {f"{n}.html": html(head=meta(modified=f"2024-03-01T10:0{n}:00Z")) for n in range(4)}
    write("site", files | {"soon.html": html(head=meta(modified="2999-01-01T10:00:00Z"))})
    assert set(lastmods("site").values()) == {None}


@pytest.mark.parametrize(
    ("time", "is_kept"), [("00:00:00", True), ("00:00:07", False), ("00:07:00", False)]
)
def test_only_midnight_is_an_authors_day_and_no_builds_time(time, is_kept):
    moment = f"2024-03-01T{time}Z"
    write("site", {f"{number}.html": html(head=meta(modified=moment)) for number in range(4)})
    assert set(lastmods("site").values()) == {moment if is_kept else None}


def test_a_listing_with_the_oldest_post_first_is_not_shifted():
    assert blog({"index.html": "[brew] [pick]", "index2.html": "[store]"}) == ["2024", "2021"]


def test_a_tag_whose_name_ends_in_2_is_no_later_page():
    listings = {"tag/python.html": "[pick] [store]", "tag/python2.html": "[store]"}
    assert blog(listings) == ["2024", "2021"]


def test_a_later_time_on_the_day_of_publication_is_a_change():
    head = meta(published="2020-01-01T09:00:00Z", modified="2020-01-01T17:00:00Z")
    assert lastmods(write("site", {"a.html": html(head=head)})) == {
        "a.html": "2020-01-01T17:00:00Z"
    }


def test_uncommitted_edits_are_not_dated_by_the_publication():
    commit("site", "2023-01-05", {"a.md": "---\ndate: 2019-01-01\n---\nTea"})
    assert lastmods(write("site", {"a.md": "---\ndate: 2019-01-01\n---\nCoffee"})) == {"a/": None}


def test_a_handwritten_page_has_its_commits_date_whatever_an_older_sitemap_says():
    theirs = urlset(f"<loc>{BASE}a.html</loc><lastmod>2020-01-01</lastmod>")
    commit("site", "2023-01-05", {"a.html": prose(BREWING), "sitemap.xml": theirs})
    assert lastmods("site") == {"a.html": noon("2023-01-05")}


def test_a_time_that_an_author_wrote_is_no_builds_though_most_pages_carry_it():
    moment = "2024-03-01T10:00:00Z"
    write("docs", {"post.md": f"---\ndate: {moment}\n---\n{BREWING}"})
    tags = {f"{number}.html": html(head=meta(modified=moment)) for number in range(3)}
    write("site", tags | {"post.html": prose(BREWING)})
    assert set(lastmods("site", "--sources", "docs").values()) == {moment}


def test_a_time_of_just_now_is_a_builds_but_an_earlier_one_today_is_not():
    now = datetime.now(UTC)
    times = [f"{now - timedelta(minutes=ago):%Y-%m-%dT%H:%M:01Z}" for ago in (2, 90)]
    write("site", {f"{n}.html": html(head=meta(modified=time)) for n, time in enumerate(times)})
    assert lastmods("site") == {"0.html": None, "1.html": times[1]}


def test_headers_that_all_lie_in_one_hour_are_a_builds(serve):
    def built(minute, body):
        return 200, {"Last-Modified": f"Thu, 05 Jan 2023 12:{minute}:00 GMT"}, html(body)

    server = serve({"/": built(10, links("a", "b")), "/a": built(20, "A"), "/b": built(30, "B")})
    sitemap("crawl", server.url)
    assert list(field("sitemap.xml", "lastmod").values()) == [None] * 3
