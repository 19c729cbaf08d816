"""Which page a lost one became. A wrong pair is worse than none."""

import random
import shutil

import pytest

from moved import found, page, prose, site, targets
from samples import refresh
from support import BASE, html, sitemap, urlset, write

TEXT = prose("text")


def guide(system, heading=None):
    """Guides that are the same but for the name of their system."""
    text = f"{prose(1)} {system} {prose(2)} {system} {prose(3)}"
    return page(heading or f"Install on {system}", text)


def part(text, share):
    words = text.split()
    return " ".join(words[: int(len(words) * share)])


def with_no_old_text(old, new):
    write(".", {"old.xml": urlset(*(BASE + path for path in old))})
    return found("old.xml", site("site", {path: page(path) for path in new}))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("a/b.html", "a/b/"),
        ("a/b/index.html", "a/b.html"),
        ("a/b.php", "a/b/"),
        ("a/b.htm", "a/b.html"),
        ("a/README.html", "a/"),
        ("Get%20Started.html", "get-started/"),
        ("get_started/", "get-started/"),
        ("a.html?utm_source=x", "a/"),
    ],
)
def test_another_spelling(old, new):
    assert with_no_old_text([old], [new]) == {old: (new, "spelling")}


def test_names_that_only_look_like_another_spelling():
    assert with_no_old_text(["Color/", "color/"], ["color/"]) == {"Color/": None}
    assert with_no_old_text(["A_B/", "a_b/"], ["a-b/"]) == {"A_B/": None, "a_b/": None}
    assert with_no_old_text(["c++.html"], ["c/"]) == {"c++.html": None}


def test_the_same_name_in_another_folder_is_no_evidence():
    assert targets({"a/setup/": page("One")}, {"b/setup/": page("Two")}) == {"a/setup/": None}


def test_spelling_beats_text():
    new = {"a/": page("Other"), "b/": page("A")}
    assert targets({"a.html": page("A")}, new) == {"a.html": "a/"}


@pytest.mark.parametrize(
    ("heading", "kept", "target"),
    [("New", 0.72, "b/"), ("New", 0.62, None), ("Old", 0.32, "b/"), ("Old", 0.2, None)],
)
def test_how_much_of_the_text_must_be_kept(heading, kept, target):
    new = page(heading, f"{part(TEXT, kept)} {prose('more', 50)}")
    assert targets({"a/": page("Old", TEXT)}, {"b/": new}) == {"a/": target}


def test_a_few_words_count_only_under_the_same_heading():
    old = {"a/": page("A", "This page is yet to come"), "b/": page("B", "Soon")}
    new = {"c/": page("C", "This page is yet to come"), "d/": page("B", "Soon")}
    assert targets(old, new) == {"a/": None, "b/": "d/"}


@pytest.mark.parametrize(("more", "target"), [(12, "b/"), (20, None)])
def test_a_brief_page_is_known_by_its_words_if_the_new_one_has_little_else(more, target):
    new = page("Policies", f"{prose(1, more)} Versions License")
    assert targets({"a/": page("Policies", "Versions License")}, {"b/": new}) == {"a/": target}


def test_pages_that_were_merged():
    old = {"a/": page("A"), "b/": page("B"), "c/": page("C"), "kept/": page("Kept")}
    new = {
        "all/": page("All", f"{prose('A')} {prose('B')}"),
        "kept/": page("Kept", f"{prose('Kept')} {prose('C')}"),
    }
    assert targets(old, new) == {"a/": "all/", "b/": "all/", "c/": "kept/"}


def test_two_spellings_of_a_lost_page_are_no_rivals():
    old = {"tea.html": page("Tea"), "tea/": page("Tea").replace("Menu", "Another menu")}
    assert targets(old, {"drinks/": page("Tea")}) == {"tea.html": "drinks/", "tea/": "drinks/"}


def test_a_page_that_was_split_evenly_has_no_target():
    new = {"b/": page("B", prose(1)), "c/": page("C", prose(2)), "d/": page("D", prose(3))}
    assert targets({"a/": page("A", f"{prose(1)} {prose(2)} {prose(3)}")}, new) == {"a/": None}


@pytest.mark.parametrize(
    ("heading", "words", "target"),
    [("A", 30, "small/"), ("A", 14, "large/"), ("B", 30, "large/"), ("B", 50, None)],
)
def test_a_page_that_was_split_goes_where_its_heading_went(heading, words, target):
    small, large = prose(1, words), prose(2, 200 - words)
    new = {"small/": page(heading, small), "large/": page("C", large)}
    assert targets({"a/": page("A", f"{small} {large}")}, new) == {"a/": target}


def test_a_listing_is_not_the_first_post_that_it_shows():
    posts = "".join(f"<h1>{name}</h1><p>{prose(name)}</p>" for name in "AB")
    old = {"2020/": html(f"<main>{posts}</main>", "<title>2020 | Blog</title>")}
    assert targets(old, {"a/": page("A")}) == {"2020/": None}


@pytest.mark.parametrize(
    ("frame", "others"),
    [("<header><h1>Site</h1></header><main>", ""), ("<main><h1>Site</h1>", "xy")],
)
def test_the_sites_name_is_no_heading(frame, others):
    def framed(name, text):
        return html(f"{frame}{text}</main>", f"<title>{name} | Site</title>")

    kept = {f"{name}/": framed(name, prose(name)) for name in others}
    old = kept | {"a/": framed("A", f"{TEXT} {prose(1)}")}
    assert targets(old, kept | {"b/": framed("B", f"{TEXT} {prose(2)}")}) == {"a/": None}


def test_a_page_that_always_had_the_text_is_no_target():
    whole = page("Whole", f"{TEXT} {prose('rest')}")
    assert targets({"a/": page("A", TEXT), "b/": whole}, {"b/": whole}) == {"a/": None}


def test_near_twins_each_find_their_own():
    systems = "linux", "mac", "windows"
    old = {f"{number}/": guide(system) for number, system in enumerate(systems)}
    new = {f"x/{system}/": guide(system) for system in systems}
    assert targets(old, new) == {"0/": "x/linux/", "1/": "x/mac/", "2/": "x/windows/"}


@pytest.mark.parametrize("heading", [None, "Install"])
@pytest.mark.parametrize(
    "new",
    [{"mac/": "mac"}, {"x/mac/": "mac"}, {"mac/": "mac", "bsd/": "bsd"}, {"mac.html": "mac"}],
    ids=["stays", "moves", "another comes", "is respelled"],
)
def test_a_deleted_page_is_not_sent_to_its_near_twin(new, heading):
    old = {"linux/": guide("linux", heading), "mac/": guide("mac", heading)}
    new = {path: guide(system, heading) for path, system in new.items()}
    assert targets(old, new)["linux/"] is None


def test_twins_that_differ_only_in_their_last_word():
    old = {f"{name}/": page("Notes", f"{TEXT} {name}") for name in "ab"}
    assert targets(old, {"x/": old["a/"], "y/": old["b/"]}) == {"a/": "x/", "b/": "y/"}


def test_a_near_twin_that_has_its_redirect_is_still_a_rival():
    old = {"linux/": guide("linux", "Install"), "mac/": guide("mac", "Install")}
    new = {"x/": guide("mac", "Install"), "_redirects": "/mac/ /x/ 301"}
    assert targets(old, new) == {"linux/": None}


def test_the_same_words_on_another_subject():
    assert targets({"a/": guide("linux")}, {"b/": guide("bsd")}) == {"a/": None}


@pytest.mark.parametrize("editions", [("en", "fr", "de"), ("v1", "v2", "latest"), ("1.0", "1.1")])
def test_copies_stay_in_their_language_or_version(editions):
    old = {f"{one}/a/": page("A", TEXT) + f"<!--{one}-->" for one in editions}
    new = {f"{one}/x/b/": page("A", TEXT) + f"<!--{one}-->" for one in editions[1:]}
    expected = {f"{one}/a/": f"{one}/x/b/" for one in editions[1:]}
    assert targets(old, new) == expected | {f"{editions[0]}/a/": None}


def test_many_versions_are_no_theme():
    old = {f"v{n}/a/": page("A", f"{TEXT} v{n}") for n in range(15)}
    new = {f"v{n}/b/": page("B", f"{TEXT} v{n}") for n in range(15)}
    assert targets(old, new) == {f"v{n}/a/": f"v{n}/b/" for n in range(15)}


def test_a_language_folder_may_come_or_go():
    old = {"a/": page("A", TEXT), "fr/a/": page("A", TEXT, "fr")}
    new = {"en/b/": page("A", TEXT), "fr/b/": page("A", TEXT, "fr")}
    assert targets(old, new) == {"a/": "en/b/", "fr/a/": "fr/b/"}
    shutil.rmtree("site")
    assert targets(old, {"b/": page("A", TEXT)}) == {"a/": "b/", "fr/a/": None}


def test_a_new_theme_may_name_another_language():
    old = site("old", {"a/": page("A")})
    new = site("site", {"index.html": page("Home", lang="ja"), "b/": page("A", lang="ja")})
    assert found(old, new) == {"a/": ("b/", "text")}


@pytest.mark.parametrize("tags", [1, 12])
def test_a_post_beats_the_listings_that_show_it_whole(tags):
    others = {
        f"tags/t{n}/": page(f"Tag {n}", f"Post {TEXT} by Ann on a Monday") for n in range(tags)
    }
    old = {"2020/post/": page("Post", f"{TEXT} by Ann on a Monday")}
    assert targets(old, others | {"post/": page("Post", TEXT)}) == {"2020/post/": "post/"}


def test_a_themes_text_pairs_nothing():
    def themed(name):
        return page(name, f"{TEXT} {prose(name, 30)}")

    kept = {f"{n}/": themed(f"Kept {n}") for n in range(4)}
    old = kept | {"gone/": themed("Gone"), "a/": themed("Moved")}
    new = kept | {"added/": themed("Added"), "b/": themed("Moved")}
    assert targets(old, new) == {"a/": "b/", "gone/": None}


def test_a_document_is_known_by_its_bytes():
    def home(*names):
        return {"index.html": page("Home", " ".join(f'<a href="{one}">x</a>' for one in names))}

    old = home("a.pdf", "b.pdf") | {"a.pdf": "%PDF one", "b.pdf": "%PDF two"}
    new = home("c.pdf", "d.pdf") | {"c.pdf": "%PDF one", "d.pdf": "%PDF three"}
    assert targets(old, new) == {"a.pdf": "c.pdf", "b.pdf": None}


def test_an_earlier_redirect_follows_its_page():
    old = {"a/": page("A"), "first/": html("Moved", refresh("0; url=../a/"))}
    old |= {"b/": page("B"), "_redirects": "/second/ /b/ 301"}
    new = {"x/": page("A"), "b/": page("B")}
    assert targets(old, new) == {"a/": "x/", "first/": "x/", "second/": "b/"}


def test_a_state_file_knows_the_very_same_text():
    old = {"a/": page("A"), "b/": page("B"), "fr/c/": page("C", lang="fr"), "c/": page("C")}
    sitemap("dir", site("old", old), "--state", "state.txt")
    site("site", {"x/": page("A"), "y/": page("B", prose("B") + " more"), "z/": page("C")})
    expected = {"a/": ("x/", "text"), "b/": None, "c/": ("z/", "text"), "fr/c/": None}
    assert found("state.txt") == expected
    sitemap("dir", "site", "--state", "state.txt")
    assert found("state.txt") == expected


@pytest.mark.parametrize("seed", range(8))
def test_no_pair_is_wrong_however_a_family_of_pages_is_shuffled(seed):
    chance = random.Random(seed)
    old, new, truth = {}, {}, {}
    for number in range(40):
        heading, family = f"Topic n{number}", prose(f"family {number % 6}", 200)
        text = f"{family} {prose(number, chance.choice([6, 20, 100]))}"
        fate = chance.choice(["stays", "moves", "moves", "goes", "comes"])
        before, after = f"old/p{number}/", f"new/q{chance.random()}x/".replace(".", "")
        if fate != "comes":
            old[before] = page(heading, text)
        if fate != "goes":
            new[before if fate == "stays" else after] = page(heading, f"{prose(after, 9)} {text}")
        if fate in ("moves", "goes"):
            truth[before] = after if fate == "moves" else None
    assert targets(old, new) == truth
