"""A listing moves when a member joins it, or when what it shows of one changes."""

import pytest

from dated import EDIT, FIRST, days, filler, history
from samples import BREWING, PICKING, SERVING, STORING
from support import commit, html, write

MORE = filler("more", 20)


def post(title, text, **fields):
    header = {"title": title, "date": FIRST} | fields
    return "".join(["---\n", *(f"{key}: {one}\n" for key, one in header.items()), "---\n", text])


def listing_day(entries, text=BREWING, title="Brewing", path="tags/black/index.html", menu=""):
    """The day of a listing of two posts. `entries` is what it shows after the first's title."""
    first, second = f'<a href="/brew.html">{title}</a>', '<a href="/store.html">Storing</a>'
    built = {
        "brew.html": f"{title} {text} {MORE} {menu}",
        "store.html": f"Storing {STORING} {menu}",
        path: f"{first} {entries} {second} {menu}",
    }
    return days(built)[path.removesuffix("index.html")]


def blog(*edits, **fields):
    first = {"brew.md": post("Brewing", f"{BREWING} {MORE}", **fields)}
    history(first | {"store.md": post("Storing", STORING)}, *({"brew.md": one} for one in edits))


HOTTER = BREWING.replace("Warm", "Heat")


@pytest.mark.parametrize(("excerpt", "expected"), [("", FIRST), (HOTTER, EDIT)])
def test_an_edit_to_a_post_counts_if_the_listing_shows_it(excerpt, expected):
    blog(post("Brewing", f"{HOTTER} {MORE}"))
    assert listing_day(excerpt, HOTTER) == expected


@pytest.mark.parametrize(("words", "expected"), [(7, FIRST), (8, EDIT)])
def test_an_excerpt_has_eight_words(words, expected):
    text = f"{BREWING} {filler('new', 8)}"
    blog(post("Brewing", f"{text} {MORE}"))
    assert listing_day(f"by us {filler('new', words)}", text) == expected


def test_an_edit_below_the_excerpt_does_not():
    blog(post("Brewing", f"{BREWING} {MORE} {SERVING}"))
    assert listing_day(BREWING, f"{BREWING} {SERVING}") == FIRST


def test_nor_does_one_that_quotes_the_next_entry():
    blog(post("Brewing", f"{BREWING} {MORE} Storing {STORING}"))
    built = {
        "brew.html": f"Brewing {BREWING} {MORE} Storing {STORING}",
        "store.html": f"Storing {STORING}",
        "all.html": f'<a href="brew.html">Brewing</a> <a href="store.html">Storing</a> {STORING}',
    }
    assert days(built)["all.html"] == FIRST


def test_a_new_title():
    blog(post("Steeping", f"{BREWING} {MORE}"))
    assert listing_day("", title="Steeping") == EDIT


def test_an_underlined_heading_is_the_title_of_a_post_that_has_no_other():
    source = f"---\ndate: {FIRST}\n---\n%s\n=======\n\n{BREWING} {MORE}"
    first = {"brew.md": source % "Brewing", "store.md": post("Storing", STORING)}
    history(first, {"brew.md": source % "Steeping"})
    assert listing_day("", title="Steeping") == EDIT


@pytest.mark.parametrize(("shown", "expected"), [("Hot water helps", EDIT), ("", FIRST)])
def test_a_new_summary(shown, expected):
    blog(post("Brewing", f"{BREWING} {MORE}", summary="Hot water helps"))
    assert listing_day(shown) == expected


@pytest.mark.parametrize(("level", "expected"), [("Easy", FIRST), ("Quite easy", EDIT)])
def test_a_listed_value_needs_two_words(level, expected):
    blog(post("Brewing", f"{BREWING} {MORE}", level=level))
    assert listing_day(level) == expected


@pytest.mark.parametrize(
    ("fields", "path", "expected"),
    [
        ({"tags": "[hot, Black]"}, "tags/black/index.html", EDIT),
        ({"tags": "hot, Thé noir"}, "tag/the-noir2.html", EDIT),
        ({"tags": "[hot, 紅茶]"}, "tags/紅茶/index.html", EDIT),
        ({"tags": "[hot]", "kinds": "[hot]"}, "kinds/hot/index.html", EDIT),
        ({"tags": "[hot, black]"}, "tags/hot/index.html", FIRST),
        ({"tags": "[hot, black]"}, "archive.html", FIRST),
        ({"tags": "[hot]", "type": "posts"}, "posts/index.html", FIRST),
    ],
)
def test_a_post_that_gets_a_tag_moves_that_tags_page(fields, path, expected):
    blog(post("Brewing", f"{BREWING} {MORE}", **fields), tags="[hot]")
    links = '<a href="/brew.html">Brewing</a> <a href="/store.html">Storing</a>'
    found = days({"brew.html": f"Brewing {BREWING} {MORE}", "store.html": STORING, path: links})
    assert (found.pop("brew.html"), found.pop("store.html")) == (FIRST, FIRST)
    assert list(found.values()) == [expected]


def test_a_draft_that_is_published():
    blog(post("Brewing", f"{BREWING} {MORE}"), draft="true")
    assert listing_day("") == EDIT


def test_a_member_that_declares_a_later_date():
    blog(lastmod="2022-02-02")
    assert listing_day("") == "2022-02-02"


def test_an_old_post_joins_a_listing_when_it_is_added_but_not_when_the_site_is_imported():
    history({"store.md": post("Storing", STORING, date="2015-01-01")})
    alone = {"store.html": STORING, "all.html": '<a href="store.html">Storing</a>'}
    assert days(alone)["all.html"] == "2015-01-01"
    commit("p", EDIT, {"brew.md": post("Brewing", f"{BREWING} {MORE}", date="2014-01-01")})
    assert listing_day("") == EDIT


@pytest.mark.parametrize("tag", ["nav", "div"])
@pytest.mark.parametrize("href", ["/about", "/about/"])
def test_a_page_in_the_menu_is_no_member(tag, href):
    about = post("About us", PICKING, date=EDIT)
    history({"brew.md": post("Brewing", BREWING)}, {"about.md": about})
    menu = f'<{tag}><a href="{href}">About us</a></{tag}>'
    built = {
        "brew.html": f"Brewing {BREWING}",
        "about/index.html": f"About us {PICKING}",
        "tags/tea/index.html": '<a href="/brew.html">Brewing</a>',
    }
    found = days({name: html(f"{menu}<div>{body}</div>") for name, body in built.items()})
    assert found == {"brew.html": FIRST, "about/": EDIT, "tags/tea/": FIRST}


@pytest.mark.parametrize(("members", "expected"), [(1, FIRST), (2, EDIT)])
def test_a_folders_page_lists_the_pages_below_it_if_it_names_two(members, expected):
    files = {"guide/index.md": PICKING, "guide/b.md": f"# Keeping the leaves dry\n{STORING}"}
    history(files, {"guide/a.md": f"# Making a good pot\n{BREWING}"})
    links = [
        '<a href="a.html">Making a good pot</a>',
        '<a href="b.html">Keeping the leaves dry</a>',
    ]
    built = {
        "guide/index.html": f"{PICKING} {' '.join(links[:members])}",
        "guide/a.html": f"Making a good pot {BREWING}",
        "guide/b.html": f"Keeping the leaves dry {STORING}",
    }
    assert days(built)["guide/"] == expected


def contents_day(heading, text):
    """The day of a table of contents that lists two pages, and this heading of the first."""
    contents = f'<a href="a.html">Making a pot</a><a href="a.html#s">{heading}</a>'
    built = {
        "index.html": f'{PICKING} {contents}<a href="b.html">Keeping leaves</a>',
        "a.html": f"Making a pot {BREWING} {heading} {text}",
        "b.html": f"Keeping leaves {STORING}",
    }
    return days(built)[""]


def test_a_table_of_contents_shows_its_members_headings():
    source = f"# Making a pot\n{BREWING}\n\n## %s\n{SERVING}"
    files = {"index.md": PICKING, "b.md": f"# Keeping leaves\n{STORING}", "a.md": source % "Cups"}
    history(files, {"a.md": source % "Serving"}, {"a.md": source % "Serving" + " Enjoy."})
    assert contents_day("Serving", f"{SERVING} Enjoy.") == EDIT


def test_a_page_that_is_only_titles_lists_pages_that_are_no_posts():
    history({"a.md": f"# Making a good pot\n{BREWING}"}, {"b.md": f"# Keeping leaves\n{STORING}"})
    built = {
        "a.html": f"Making a good pot {BREWING}",
        "b.html": f"Keeping leaves {STORING}",
        "tag/hot.html": 'Hot <a href="/a.html">Making a good pot</a>',
        "made.html": f'<a href="/b.html">Keeping leaves</a> {SERVING}',
    }
    assert days(built) == {"a.html": FIRST, "b.html": EDIT, "tag/hot.html": FIRST, "made.html": ""}


@pytest.mark.parametrize(("other_words", "expected"), [(50, EDIT), (51, "")])
def test_a_page_with_no_source_is_a_listing_if_half_of_it_is_titles(other_words, expected):
    titles = {name: filler(name, 25) for name in ("brew", "store")}
    texts = {"brew": f"{BREWING} {MORE}", "store": f"{STORING} {PICKING}"}
    history(*({f"{name}.md": f"---\ntitle: {titles[name]}\n---\n{texts[name]}"} for name in titles))
    built = {f"{name}.html": f"{titles[name]} {texts[name]}" for name in titles}
    links = " ".join(f'<a href="{name}.html">{title}</a>' for name, title in titles.items())
    built["all.html"] = f"{links} {filler('other', other_words)}"
    assert days(built)["all.html"] == expected


def day_of_group(path):
    """The day of a tag's or an author's page at this path, which lists one post."""
    return days({"brew.html": f"Brewing {BREWING}", path: '<a href="/brew.html">Brewing</a>'})[path]


@pytest.mark.parametrize(("folder", "expected"), [("tag", EDIT), ("category", FIRST)])
def test_a_tag_with_the_name_of_the_posts_category(folder, expected):
    source = "---\ntitle: Brewing\ndate: 2020-01-10\ncategory: green\ntags: [%s]\n---\n" + BREWING
    history({"brew.md": source % "hot"}, {"brew.md": source % "hot, green"})
    assert day_of_group(f"{folder}/green.html") == expected


def test_a_new_author_among_authors_of_both_spellings():
    source = "---\ntitle: Brewing\ndate: 2020-01-10\nauthors: [cy%s]\n---\n" + BREWING
    history({"brew.md": source % ""}, {"brew.md": source % ", {name: Bob}"})
    assert day_of_group("authors/bob.html") == EDIT


def test_a_tag_with_the_name_of_a_nested_field():
    source = (
        "---\ntitle: Brewing\ndate: 2020-01-10\ntags: [tea%s]\nvideo: {id: a1}\n---\n" + BREWING
    )
    history({"brew.md": source % ""}, {"brew.md": source % ", video"})
    assert day_of_group("tag/video.html") == EDIT


@pytest.mark.parametrize(("is_in_git", "expected"), [(True, FIRST), (False, EDIT)])
def test_a_date_in_a_members_built_html_counts_only_where_git_has_none(is_in_git, expected):
    brew, store = "How to brew tea", "Where to keep it"
    texts = {"index": ("Guide", PICKING), "brew": (brew, BREWING), "store": (store, STORING)}
    sources = {f"docs/{name}.md": f"# {title}\n\n{text}" for name, (title, text) in texts.items()}
    if is_in_git:
        history(sources)
    else:
        write("p", sources)
    tag = f'<meta property="article:modified_time" content="{EDIT}T12:00:00Z">'
    links = f'<a href="brew.html">{brew}</a> <a href="store.html">{store}</a>'
    built = {
        "index.html": f"Guide {PICKING} {links}",
        "store.html": f"{store} {STORING}",
        "brew.html": html(f"<main>{brew} {BREWING}</main>", tag),
    }
    assert days(built, "--sources", "p/docs")[""] == expected


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("See warm cups.", "See warm cups.\n\nWarm cups\n---------", EDIT),
        ("Hot water.", "Hot water.\n\nWarm cups\n^^^^^^^^^", EDIT),
        ("Warm cups\n~~~~~~~~~", "Warm *cups*\n-----------", FIRST),
    ],
)
def test_a_heading_is_new_unless_it_was_a_heading_before(old, new, expected):
    source = f"Making a pot\n============\n\n{BREWING}\n\n%s\n\n{SERVING}"
    files = {"index.rst": PICKING, "b.md": f"# Keeping leaves\n{STORING}", "a.rst": source % old}
    history(files, {"a.rst": source % new})
    assert contents_day("Warm cups", SERVING) == expected
