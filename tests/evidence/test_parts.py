"""Which other files belong to a page, and which of their edits count."""

import json

import pytest

from dated import EDIT, FIRST, day, days, filler, history, why
from samples import BREWING, PICKING, SERVING, STORING
from support import BASE, commit, html, sitemap, write

TITLE = "Why no one should ever drink straight from the spout"


@pytest.mark.parametrize("header", ["", "date: 2020-01-10\n"])
@pytest.mark.parametrize("excerpt", ["", f"{STORING} {PICKING}"])
def test_a_box_of_related_posts_dates_no_post(header, excerpt):
    later = f"---\ntitle: {TITLE}\n---\n{STORING} {PICKING}"
    history({"posts/tea.md": f"---\n{header}title: Tea\n---\n{BREWING}"}, {"posts/spout.md": later})
    box = f'<div><a href="spout.html">{TITLE}</a> {excerpt}</div>'
    found = days({"tea.html": f"Tea {BREWING} {box}", "spout.html": f"{TITLE} {STORING} {PICKING}"})
    assert found == {"tea.html": FIRST, "spout.html": EDIT}


@pytest.mark.parametrize(
    "mention",
    ["[More](spout.md)", '[More]({{< ref "spout.md" >}})', "{% link spout.md %}", "{{ a spout }}"],
)
def test_a_link_or_a_chance_word_names_no_page(mention):
    history({"tea.md": f"{BREWING} {SERVING} {mention}"}, {"spout.md": f"# {TITLE}\n{STORING}"})
    built = {"tea.html": f"{BREWING} {SERVING} {TITLE}", "spout.html": f"{TITLE} {STORING}"}
    assert days(built)["tea.html"] == FIRST


@pytest.mark.parametrize(("words", "expected"), [(25, FIRST), (26, EDIT)])
def test_a_line_from_the_themes_strings_dates_no_page(words, expected):
    line = filler("thanks", words)
    history({"tea.md": BREWING}, {"i18n/en.yaml": f"thanks: {line}"})
    assert day(f"{BREWING} {line}") == expected


@pytest.mark.parametrize(("words", "expected"), [(40, FIRST), (41, EDIT)])
def test_a_file_that_nothing_names_must_hold_most_of_the_page(words, expected):
    own, other = filler("own", 40), filler("other", words)
    history({"tea.md": own}, {"data/more.yml": f"text: {other}"})
    assert day(f"{own} {other}") == expected


@pytest.mark.parametrize(("words", "expected"), [(40, ""), (41, FIRST)])
def test_a_folder_must_hold_most_of_the_rest(words, expected):
    held = filler("a", 20), filler("b", words - 20)
    history({"data/a.yml": f"text: {held[0]}", "data/b.yml": f"text: {held[1]}"})
    assert day(f"{held[0]} {held[1]} {filler('c', 40)}") == expected


@pytest.mark.parametrize(("words", "expected"), [(7, FIRST), (8, EDIT)])
def test_a_named_file_needs_eight_words_on_the_page(words, expected):
    shared = filler("w", words)
    history({"tea.md": f"{BREWING}\n\n::: tool"}, {"tool.py": f"'{shared}'\n{filler('x', 30)}"})
    assert day(f"{BREWING} {shared}") == expected


@pytest.mark.parametrize(("is_shown", "expected"), [(True, EDIT), (False, FIRST)])
def test_a_docstring_gains_its_last_full_stop(is_shown, expected):
    before = STORING.removesuffix(".")
    first = {"tea.md": f"{BREWING}\n\n::: tool", "tool.py": f'"""{before}"""\n'}
    history(first, {"tool.py": f'"""{STORING}"""\n'})
    assert day(f"{BREWING} {STORING if is_shown else before}") == expected


@pytest.mark.parametrize(("pages", "expected"), [(9, EDIT), (10, FIRST)])
def test_an_include_that_ten_pages_share_is_the_themes(pages, expected):
    texts = {f"p{number}": filler(f"p{number}w", 30) for number in range(30)}
    include = '\n\n{% include "note.md" %}'
    history({f"{name}.md": text + include for name, text in texts.items()}, {"note.md": SERVING})
    built = {
        f"{name}.html": f"{text} {SERVING * (number < pages)}"
        for number, (name, text) in enumerate(texts.items())
    }
    assert days(built)["p0.html"] == expected


@pytest.mark.parametrize(("pages", "expected"), [(2, EDIT), (3, FIRST)])
def test_on_a_small_site_three_pages_share_a_theme(pages, expected):
    texts = {f"p{number}": filler(f"p{number}w", 30) for number in range(pages)}
    include = '\n\n{% include "note.md" %}'
    history({f"{name}.md": text + include for name, text in texts.items()}, {"note.md": SERVING})
    built = {f"{name}.html": f"{text} {SERVING}" for name, text in texts.items()}
    assert days(built)["p0.html"] == expected


@pytest.mark.parametrize(
    ("name", "file"),
    [
        ("{% for row in site.data.options %}", "_data/options.yml"),
        ('{{% include "/_common/milk" %}}', "content/en/_common/milk.md"),
        ("{{#include ../listings/one/main.rs:2}}", "listings/one/main.rs"),
        ("--8<--\nparts/milk.txt\n--8<--", "parts/milk.txt"),
        ("import Milk from '../milk.mdx'", "milk.mdx"),
        ("# ::: shop.Milk", "src/shop/_internal/dairy.py"),
        (".. autofunction:: shop.dairy.milk", "lib/shop/dairy.py"),
    ],
)
def test_the_ways_to_name_a_part(name, file):
    own = filler("own", 60)
    history({"tea.md": f"{own}\n\n{name}", file: STORING}, {file: SERVING})
    commit("p", "2025-01-01", {"listings/two/main.rs": SERVING, "tests/copy.md": SERVING})
    assert day(f"{own} {SERVING}") == EDIT


def test_a_part_may_name_another():
    own = filler("own", 60)
    files = {"tea.md": f"{own} {{! a.md !}}", "a.md": f"{STORING} {{! b.md !}}", "b.md": PICKING}
    history(files, {"b.md": SERVING})
    assert day(f"{own} {STORING} {SERVING}") == EDIT


def test_a_committed_build_is_no_source_for_a_page_that_has_one():
    text = "急須を先に温めてから茶葉を入れます。紅茶には沸かしたてのお湯を使います。"
    page = html(f"<main><h1>お茶</h1><p>{text}</p><p>前へ 次へ</p></main>")
    history({"src/ch.md": f"# お茶\n\n<!-- Warm the pot. -->\n{text}"}, {"docs/ch.html": page})
    assert day(page, page="ch.html") == FIRST
    assert why("ch.html").endswith("added src/ch.md")


def test_nor_is_it_if_only_the_text_finds_that_one():
    page = html(f"<main>{BREWING}</main>")
    history({"posts/1.md": BREWING}, {"docs/tea.html": page})
    assert day(page) == FIRST


def test_html_that_is_copied_into_the_site_is_its_source():
    page = html(f"<main>{BREWING}</main>")
    history({"static/tea.html": html(STORING)}, {"static/tea.html": page})
    assert day(page) == EDIT


@pytest.mark.parametrize("name", ["tea.fr.md", "tea/index.fr.md"])
def test_a_translation_that_is_a_near_copy(name):
    whole, cut = f"{BREWING} {STORING} {PICKING} {SERVING}", f"{BREWING} {STORING} {PICKING}"
    history({"content/tea.md": whole, f"content/{name}": whole}, {f"content/{name}": cut})
    assert days({"tea/index.html": whole, "fr/tea/index.html": cut}) == {
        "tea/": FIRST,
        "fr/tea/": EDIT,
    }


def test_the_file_that_the_generators_rules_name_beats_a_copy_that_fits_better():
    files = {"mkdocs.yml": "site_name: T", "docs/tea.md": f"{BREWING} {STORING} Not shown at all."}
    history(files, {"old/tea.md": f"{BREWING} {STORING}"})
    assert day(f"{BREWING} {STORING}", page="tea/index.html") == FIRST


@pytest.mark.parametrize(("words", "role"), [(33, "own source"), (32, "part")])
def test_a_file_of_which_a_page_shows_a_small_share_is_only_a_part(words, role):
    history({"all.md": filler("w", 103)})
    day(filler("w", words))
    assert f"all.md: {role}," in sitemap("dir", "p/site", "--base-url", BASE, "-vv").stderr


@pytest.mark.parametrize(("words", "expected"), [(70, FIRST), (69, "")])
def test_its_words_confirm_a_source_whose_shingles_are_all_broken(words, expected):
    history({"tea.md": filler("w", 100)})
    assert day(" ".join(reversed(filler("w", words).split()))) == expected


@pytest.mark.parametrize(("words", "is_listed"), [(40, False), (41, True)])
def test_a_stub_speaks_for_its_page_though_the_page_shows_none_of_it(words, is_listed):
    stub = f"---\nsitemap: false\n---\n{{{{ a }}}} {filler('w', words)}"
    history({"tea.md": stub, "tin.md": STORING})
    assert ("tea.html" in days({"tea.html": BREWING, "tin.html": STORING})) == is_listed


MODULE = '''import os


def brew(leaves: %s, water: Kettle, minutes: int) -> Pot:
    """Make a pot of tea from leaves and water.

    %s
    """
    %s


def hidden():
    """%s"""
'''
WAITS = "It waits for as long as heat > 90 holds. See https://a.example/heat for more. Be patient."


def api(types="Sequence[Leaf]", text=WAITS, code="return 1", hidden="Not on the page."):
    return {"tool.py": MODULE % (types, text, code, hidden)}


def api_page(text=WAITS):
    linked = text.replace("https://b.example/heat", '<a href="https://b.example/heat">this</a>')
    signature = "brew(leaves: Sequence[Leaf], water: Kettle, minutes: int) → Pot"
    return f"<dt>{signature}</dt><p>Make a pot of tea from leaves and water.</p><p>{linked}</p>"


@pytest.mark.parametrize(
    "text",
    [
        WAITS.replace(">", "<"),
        WAITS.replace("90", "-90"),
        WAITS.replace("It waits", "it waits"),
        WAITS.replace("patient.", "patient!"),
        WAITS.replace("patient.", "patient"),
        WAITS.replace("as long as", "while"),
        WAITS.replace(" Be patient.", ""),
        WAITS.replace("for as long ", ""),
        WAITS.replace("a.example", "b.example"),
        WAITS + " Then pour.",
    ],
)
def test_an_edit_to_a_docstring_that_is_shown(text):
    history({"tea.md": "::: tool"} | api(), api(text=text))
    assert day(api_page(text)) == EDIT


@pytest.mark.parametrize(
    "old",
    [
        api(types="typing.Sequence[Leaf]"),
        api(code="warm(the, pot, before, all)\n    return 1"),
        api(hidden=WAITS),
        api(hidden="Not on the page. Nor is this second sentence."),
        api(text=WAITS.replace(" holds.", "\n    holds.")),
        api(text=WAITS.replace("heat > 90", "``heat > 90``")),
    ],
)
def test_an_edit_to_a_module_that_the_page_does_not_show(old):
    history({"tea.md": "::: tool"} | old, api())
    assert day(api_page()) == FIRST


def test_a_copy_of_a_shown_docstring_dates_nothing():
    history({"tea.md": "::: tool"} | api(), api(hidden=WAITS))
    assert day(api_page()) == FIRST


def rows(**changes):
    items = {
        "assam": ("12", "A strong black tea from the river plains"),
        "sencha": ("15", "A steamed green tea with a taste of grass. Drink it young"),
        "oolong": ("21", "A rolled leaf that opens over many brews"),
    } | changes
    return [{"name": name, "price": one[0], "about": one[1]} for name, one in items.items() if one]


def as_yaml(items):
    lines = ("- " + "\n  ".join(f"{key}: {value}" for key, value in one.items()) for one in items)
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize(
    "edited",
    [
        rows(sencha=("17", rows()[1]["about"])),
        rows(sencha=("1.5", rows()[1]["about"])),
        rows(sencha=("15", "A steamed green tea with a taste of grass")),
        rows(assam=None),
        rows(sencha=None),
        rows(oolong=None),
        rows(mate=("9", "A bitter holly")),
    ],
)
@pytest.mark.parametrize(
    ("name", "dump"), [("teas.yml", as_yaml), ("teas.json", lambda one: json.dumps(one, indent=1))]
)
def test_a_table_from_a_data_file(edited, name, dump):
    source = f"{BREWING}\n\n{{% for tea in site.data.teas %}}"
    history({"tea.md": source, f"_data/{name}": dump(rows())}, {f"_data/{name}": dump(edited)})
    commit("p", "2025-01-01", {f"_data/{name}": dump(edited).replace("name", "title") + "\n"})
    cells = "".join(f"<td>{value}</td>" for item in edited for value in item.values())
    assert day(f"{BREWING}<table><tr>{cells}</table>") == EDIT


def test_each_page_of_one_data_file_has_its_items_date():
    items = [{"name": f"tea{n}", "about": filler(f"t{n}w", 12)} for n in range(8)]
    history(
        {"teas.yml": as_yaml(items[:1])}, *({"teas.yml": as_yaml(items[:n])} for n in range(2, 9))
    )
    commit("p", "2025-01-01", {"teas.yml": as_yaml(items[:7])})
    built = {f"{one['name']}.html": f"<h1>{one['name']}</h1>{one['about']}" for one in items[:7]}
    assert list(days(built).values()) == [FIRST, *(f"2024-06-0{n}" for n in range(1, 7))]


def test_an_include_that_was_imported_with_its_post_dates_nothing():
    source = f"---\ndate: 2015-05-05\n---\n{BREWING} {{! milk.md !}}"
    history({"tea.md": source, "milk.md": SERVING})
    assert day(f"{BREWING} {SERVING}") == "2015-05-05"


def test_vv_names_each_file_and_commit_with_its_reason():
    files = {"tea.md": f"{BREWING}\n\n::: tool", "old/tea.md": STORING} | api()
    history(files, {"tea.md": f"*{BREWING}*\n\n::: tool"} | api(text=SERVING))
    commit("p", "2025-01-01", api(text=SERVING, code="return 2"))
    write("p/site", {"tea.html": html(f"<main>{BREWING} {api_page(SERVING)}</main>")})
    said = sitemap("dir", "p/site", "--base-url", BASE, "-vv").stderr
    trail = [line.split() for line in said.splitlines() if line.startswith(" " * 9)]
    lines = [
        " ".join(word for word in line if not word.isalnum() or len(word) != 10) for line in trail
    ]
    assert lines == [
        "p/old/tea.md: refused as own source; the page shows 0%, and another file fits better",
        "tea.md: own source, as the page's text confirms it",
        "refused 2024-06-01: both versions read the same",
        "the rest is older than another change",
        "tool.py: part, as the page's source, or a part, names it",
        "refused 2025-01-01: the page shows none of its changes",
        "took 2024-06-01: the page shows words that it brought",
    ]
    assert "refused" not in sitemap("dir", "p/site", "--base-url", BASE, "-v").stderr


def test_words_beside_a_phrase_that_many_pages_share_are_still_the_pages_own():
    names, shared = ("a", "b", "c"), "this may be called at any time"
    module = '"""%s %s %s"""'
    first = {f"{name}.py": module % (name, filler(name * 2, 20), shared) for name in names}
    old = first["a.py"].replace("this may", "it may")
    history({f"{name}.md": f"::: {name}" for name in names} | first | {"a.py": old}, first)
    found = days({f"{name}.html": first[f"{name}.py"].strip('"') for name in names})
    assert found == {"a.html": EDIT, "b.html": FIRST, "c.html": FIRST}


def test_of_equal_copies_the_one_at_the_pages_path_is_its_source():
    first = {"content/tea.md": BREWING, "content/tea.fr.md": f"{BREWING}\n\n{STORING}"}
    history(first, {"content/tea.fr.md": BREWING})
    built = {"tea/index.html": BREWING, "fr/tea/index.html": f"<p>{BREWING}</p>"}
    assert days(built) == {"tea/": FIRST, "fr/tea/": EDIT}


@pytest.mark.parametrize("tag", ["{% include hours.html %}", ""])
def test_a_whole_document_is_a_source_though_the_build_adds_to_it(tag):
    history({"src/tea.html": html(f"<main>{BREWING} {tag}</main>")})
    assert day(f"{BREWING} We are open from nine to five.") == FIRST


def test_the_layout_that_a_source_extends_is_no_part():
    source = f'{{% extends "base.html" %}}<p>{BREWING} {STORING}</p>'
    history({"tea.html": source, "base.html": PICKING}, {"base.html": SERVING})
    assert day(f"{BREWING} {STORING} {SERVING}") == FIRST


def test_a_value_between_a_templates_words():
    edited = rows(sencha=("17", rows()[1]["about"]))
    history({"teas.yml": as_yaml(rows())}, {"teas.yml": as_yaml(edited)})
    built = {f"{one['name']}.html": f"{one['about']} Costs {one['price']}" for one in edited}
    assert days(built) == {"assam.html": FIRST, "oolong.html": FIRST, "sencha.html": EDIT}


def test_a_copy_in_a_folder_that_fits_the_site_as_well_leaves_the_page_undated():
    history({"content/tea.md": BREWING}, {"archive/tea.md": BREWING})
    assert day(BREWING) == ""


@pytest.mark.parametrize(("hidden", "expected"), [(50, EDIT), (51, FIRST)])
def test_a_deleted_item_counts_if_the_page_shows_half_of_its_data_file(hidden, expected):
    shown = filler("shown", 53)  # 50 shingles. Each hidden word adds one to the file.
    items = [{"about": text} for text in (shown, "A bitter holly", filler("hidden", hidden))]
    first = {"tea.md": f"{BREWING}\n\n{{{{ site.data.teas }}}}", "_data/teas.yml": as_yaml(items)}
    history(first, {"_data/teas.yml": as_yaml([items[0], items[2]])})
    assert day(f"{BREWING} {shown}") == expected


@pytest.mark.parametrize(
    ("file", "row"),
    [
        ("shops.csv", "{0}, https://{0}.example/about/us\n"),
        ("shops.yml", "- name: {0}\n  url: https://{0}.example/\n  logo: /img/{0}.png\n"),
    ],
)
def test_a_new_row_counts_though_addresses_stand_between_the_names(file, row):
    names = filler("shop", 12).split()
    first = {"tea.md": f'{BREWING}\n\n{{{{< list "{file}" >}}}}'}
    first[file] = "".join(map(row.format, names[:-1]))
    rows = "".join(map(row.format, names))
    # The page has no links, so it does not show the second edit.
    history(first, {file: rows}, {file: rows.replace("https://shop3.", "https://www.shop3.")})
    assert day(BREWING + "".join(f"<li>{name}</li>" for name in names)) == EDIT


def test_a_layout_that_several_pages_show_is_the_source_of_none():
    layout = '{%% include "%s.css" %%}<p>' + SERVING + "</p>{{ content }}"
    post = "---\ntitle: Making a good pot\ndate: 2020-01-10\n---\n" + BREWING
    history({"home.njk": layout % "a", "tea.md": post}, {"home.njk": layout % "b"})
    link = '<a href="/tea.html">Making a good pot</a>'
    built = {f"tags/{size}.html": f"{SERVING} {filler('tag', size)} {link}" for size in (1, 2, 3)}
    assert set(days(built | {"tea.html": f"Making a good pot {BREWING}"}).values()) == {FIRST}


@pytest.mark.parametrize(
    ("gone", "added", "expected"),
    [("now5", "", EDIT), ("then3", "", FIRST), ("", "kettle", FIRST)],
)
def test_a_sparse_row_counts_only_where_the_page_shows_it_or_its_neighbour(gone, added, expected):
    def people(names):
        return "".join(
            f"- name: {one}\n  url: /a/{one}\n  logo: /b/{one}\n" for one in names if one
        )

    staff, alumni = filler("now", 14).split(), filler("then", 6).split()
    source = f"{BREWING} Mind the kettle today.\n\n{{{{ site.data.people }}}}"
    edited = [one for one in (*staff[:3], added, *staff[3:], *alumni) if one != gone]
    history(
        {"tea.md": source, "people.yml": people(staff + alumni)}, {"people.yml": people(edited)}
    )
    shown = "".join(f"<li>{one}</li>" for one in staff if one != gone)
    assert day(f"{BREWING} Mind the kettle today. {shown}") == expected
