"""An edit to a page's own source counts, unless both versions read the same."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from dated import EDIT, FIRST, day, days, filler, history, why
from samples import BREWING, PICKING, SERVING, STORING, lastmods
from sitemap_ssg import limits
from sitemap_ssg.evidence.edits import Edit, Judge, Use
from sitemap_ssg.extract import reading
from sitemap_ssg.model.content import Content
from sitemap_ssg.model.history import Origin
from sitemap_ssg.model.page import Page
from support import BASE, commit, html


def counts(old, new, name="a.md", shown="", links="", old_name=None):
    use = Use(Page(BASE, name, Content(text=shown, main_links=links)), Origin(name))
    return bool(Judge([use]).changed_by(Edit(new, old, name, old_name or name)))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Keep it at -20 degrees.", "Keep it at 20 degrees."),
        ("While heat <= 90, wait.", "While heat < 90, wait."),
        ("Use 15 grams.", "Use 1.5 grams."),
        ("Pour it (gently)).", "Pour it (gently)."),
        ("[Page](/my_page)", "[Page](/my-page)"),
        ("[Shop](https://a.example/tea)", "[Shop](https://b.example/tea)"),
        ("[Page] (/page)", "[Page](/page)"),
    ],
)
@pytest.mark.parametrize("kind", ["md", "html"])
def test_marks_and_targets_date_a_page(old, new, kind):
    built = [html("<main>" + MarkdownIt().render(f"{BREWING}\n\n{one}")) for one in (old, new)]
    if kind == "md":
        history({"tea.md": f"{BREWING}\n\n{old}"}, {"tea.md": f"{BREWING}\n\n{new}"})
        assert day(built[1]) == EDIT
    else:
        history({"tea.html": built[0]}, {"tea.html": built[1]})
        assert lastmods("p")["tea.html"][:10] == EDIT


@pytest.mark.parametrize(
    ("source", "old", "new"),
    [
        ('<Card title="%s" />', "Pots", "Cups"),
        ('<Image alt="%s" />', "Pots", "Cups"),
        ('Text <tea-card title="%s"></tea-card>', "Pots", "Cups"),
        ('{{< figure caption="%s" >}}', "Pots", "Cups"),
        ('{{<figure caption="%s">}}', "Pots", "Cups"),
        ('{%% include note.html text="%s" %%}', "*a*", "a"),
        ('<iframe src="%s"></iframe>', "/a", "/b"),
        ("```yaml\na:\n%sb: 1\n```", "  ", ""),
        ("- Item\n\n  ```yaml\n  a:\n\n  %sb: 1\n  ```", "  ", ""),
        ("!!! note\n    ```yaml\n    a:\n    %sb: 1\n    ```", "  ", ""),
        ("{%% highlight yaml %%}\na:\n\n%sb: 1\n{%% endhighlight %%}", "  ", ""),
        ("{{< highlight html >}}\n<p class='%s'>\n{{< /highlight >}}", "a", "b"),
        ("Run `git%sadd`.", " ", ""),
        ('```py title="%s"\na\n```', "a.py", "b.py"),
        ("```{include} %s\n```", "a.md", "b.md"),
        ("<!--@include: %s-->", "a.md", "b.md"),
        ("Text[^1]\n\n[^1]: %s", "Pots", "Cups"),
        ("A [pot].\n\nMore.\n\n!!! note\n\n    [pot]: %s", "/a", "/b"),
        ("A [tea\npot].\n\nMore.\n\n[tea pot]: %s", "/a", "/b"),
        ("|a|b|\n|-|-|\n|size|`int | None` the %s|", "width", "height"),
        ("|a|b|\n|-|-|\n|%s|", "x|", "|x"),
        ("Use `${#%s}`.", "arr", "list"),
        ('![](a.png "%s")', "A pot", "A cup"),
        ('<script src="%s.js"></script>', "a", "b"),
        ("It is %s.", "hot", "~~hot~~"),
        ("[Page](%sa.md)", "", "../"),
        ("%s", "One.\n\nTwo.\n\n", "Two.\n\nOne.\n\n"),
    ],
)
def test_what_the_renderer_cannot_prove_invisible(source, old, new):
    assert counts(source % old, source % new)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("## Pots", "### Pots"),
        ("Pots\n====", "# Pots"),
        ("![A pot](pot.png)", "![A brown pot](./pot.png)"),
        ("```\na\n```", "```python\na\n```"),
        ("|a|b|\n|-|-|\n|c|d|", "| a | b |\n| --- | :-- |\n| c | d |"),
        ("1. One\n1. Two", "1) One\n2) Two"),
        ("!!! note\n\n    Warm the *pot*\n    first.", "!!! note\n\n    Warm the pot first."),
        ("{{< note a='b' >}}", "{{<note\n  a='b'>}}"),
        (
            "先に急須を温めてから、\n茶葉を入れて静かに三分ほど待ちます。",
            "先に急須を温めてから、茶葉を入れて静かに三分ほど待ちます。",
        ),
        ("Always warm the tea**pot** before you pour", "Always warm the teapot before you pour"),
        ("Always ask at the caf&eacute; before you pour", "Always ask at the café before you pour"),
        ("Tea", "Tea\n\n<!--\nAlways ask at the café before you pour\n-->"),
        ("{{< code-tab />}}\n\nPot\n\n{{< a >}}", "{{< code-tab />}}\n\n`Pot`\n\n{{< a >}}"),
        ("See https://a.example/", "See <https://a.example/>"),
        ("![](a.png)", "![Always ask at the café before you pour](a.png)"),
        ("[Pot](/pot)", "[Pot][1]\n\n[1]: /pot"),
    ],
)
def test_what_it_proves_invisible(old, new):
    shown = f"{new} Always ask at the café before you pour"
    assert not counts(old, new, shown=shown)


def test_a_move_may_rewrite_relative_links_and_no_others():
    moved = {"name": "guide/a.md", "old_name": "a.md"}
    assert not counts("[B](b.md)", "[B](../b.md)", **moved)
    assert not counts('<a href=" ">*a*</a>', '<a href=" ">**a**</a>', **moved)
    assert counts("[B](b.md)", "[B](../c.md)", **moved)
    assert counts("[B](/v1/b/)", "[B](/v2/b/)", **moved)
    assert counts("[B](b.md#x)", "[B](../b.md#y)", **moved)
    assert counts("[B](https://a.example/b)", "[B](https://c.example/b)", **moved)


@pytest.mark.parametrize(
    ("old", "new", "is_counted"),
    [
        ("Warm the pot first.\n", "Warm the  \npot first.", False),
        ("* Warm the pot\n  first.", "* Warm the\n  pot first.", False),
        ("急須を\n温める", "急須を温める", False),
        ("Warm.\n\nPour.", "Warm.\n\n\nPour.", False),
        ("Warm.\nPour.", "Warm.\n\nPour.", True),
        ("Warm. Pour.", "Warm.\n\nPour.", True),
        ("::\n\n  a:\n  b: 1", "::\n\n  a:\n    b: 1", True),
        ("Warm the pot.", "Warm the *pot*.", True),
        ("``git add``", "``gitadd``", True),
    ],
)
def test_markup_that_we_cannot_render_may_only_be_rewrapped(old, new, is_counted):
    assert counts(old, new, "a.rst") == is_counted


@pytest.mark.parametrize("start", ['{% extends "base.html" %}{% block a %}', '{{ define "main" }}'])
def test_a_template_as_the_source(start):
    source = f"{start.replace('%', '%%')}\n<p class='%s'>{BREWING} %s</p>\n"
    first = {"tea.html": source % ("a", STORING), "base.html": "<main></main>"}
    history(first, {"tea.html": source % ("a", PICKING)}, {"tea.html": source % ("b", PICKING)})
    commit("p", "2025-01-01", {"base.html": "<main class='wide'></main><footer>Ours</footer>"})
    assert day(f"{BREWING} {PICKING}") == EDIT


def test_a_pelican_header_that_ends_with_a_rule():
    source = f"Title: Tea\n%s---\n{BREWING}"
    history({"tea.md": source % ""}, {"tea.md": source % "Lang: en\n"})
    assert day(f"Tea {BREWING}") == FIRST


@pytest.mark.parametrize("key", ["categories", "tags", "author", "date"])
def test_a_grouping_that_the_theme_shows_is_not_the_pages_own(key):
    source = f'+++\ntitle = "Tea"\n{key} = ["%s"]\n+++\n{BREWING}'
    history({"tea.md": source % "紅茶の淹れ方"}, {"tea.md": source % "お茶の楽しみ方"})
    assert day(f"Tea お茶の楽しみ方 {BREWING}") == FIRST


@pytest.mark.parametrize(
    ("old", "new", "shown", "is_counted"),
    [
        ("title: Tea", "title: Good tea", "", True),
        ("title: Tea", "title: 'Tea'", "Tea", False),
        ("price: 12", "price: 15", "Price: 15", True),
        ("price: 12", "price: 15", "", False),
        ("price: 12\nid: 1", "price: 12\nid: 2", "Price: 12", False),
        ("cups: 2", "cups: 3", "3 cups", True),
        ("weight: 2", "weight: 3", "3 min read", False),
        ("a: b", "summary: Warm the pot", "", False),
        ("a: b", "summary: Warm the pot", "Warm the pot", True),
        ("lead: Hot, or not", "lead: Hot or not", "Hot or not", True),
        ("lead: Hot or not", "params:\n  lead: >\n    Hot or\n    not", "Hot or not", False),
        ("uses: [cups, tins]", "uses: [cups]", "cups", True),
        ("uses: [cups, tins]", "uses: [cups]", "", False),
        ("cover: a.png", "cover: /img/b.png", "", True),
        ("cover: a.png", "cover: /img/c.png", "", False),
        ("status: Open", "status: Superseded", "Superseded", True),
        ("a: b", "status: published", "Published", False),
        ("update: It is open", "update: It has closed", "It has closed", True),
        ("eggs: 4\nserves: 2", "eggs: 4\nserves: 4", "4 eggs, serves 4", True),
        ("draft: true", "draft: false", "", True),
        ("a: b", "draft: false", "false", False),
        ("title: [", "title: Tea", "Tea", True),
    ],
)
def test_front_matter(old, new, shown, is_counted):
    sources = (f"---\n{header}\n---\n{BREWING}" for header in (old, new))
    assert counts(*sources, shown=f"{shown} {BREWING}", links="../img/b.png") == is_counted


def test_a_heading_may_become_the_title():
    assert not counts(f"# Tea\n\n{BREWING}", f"---\ntitle: Tea\n---\n{BREWING}")
    assert not counts(f"# Tea\n\n{BREWING}", f"---\ntitle: Tea\n---\n# Tea\n\n{BREWING}")
    assert counts(f"# Tea\n\n{BREWING}", f"---\ntitle: Tins\n---\n{BREWING}")


@pytest.mark.parametrize(("padding", "is_counted"), [(0, False), (1, True)])
def test_an_edit_that_is_too_large_to_render_counts(padding, is_counted, monkeypatch):
    monkeypatch.setattr(limits, "RENDERED_BYTES", len("*pot*" + "pot"))
    assert counts("*pot*" + " " * padding, "pot") == is_counted


@pytest.mark.parametrize(
    ("source", "name", "is_counted"),
    [
        (":a: %s\n\nTea\n===\n\nText\n", "a.rst", False),
        ("===\nTea\n===\n\n:a: %s\n\nText\n", "a.rst", False),
        ("Tea\n===\n\nText\n\n:a: %s\n", "a.rst", True),
        ("A: %s\nTitle: Tea\n\nText\n", "a.md", False),
        ("Update: %s\n\nText\n", "a.md", True),
    ],
)
def test_what_only_looks_like_front_matter_is_text(source, name, is_counted):
    assert counts(source % "b", source % "c", name) == is_counted


def test_all_of_a_fragment_is_its_pages_content():
    source = "<header><h1>%s</h1></header><div id='content'>Tea</div>"
    assert counts(source % "Pots", source % "Cups", "a.html")
    assert not counts(*(f"<body>{source % one}" for one in ("Pots", "Cups")), "a.html")


def test_a_year_in_a_pages_own_text_counts_though_others_have_the_line():
    def page(text, year):
        return html(f"<main><p>{text}</p><p>Last inspected in {year}.</p></main>")

    texts = {"a.html": BREWING, "b.html": STORING, "c.html": PICKING, "d.html": SERVING}
    history(
        {name: page(text, 2019) for name, text in texts.items()}, {"a.html": page(BREWING, 2024)}
    )
    assert lastmods("p")["a.html"][:10] == EDIT


def by_hand(text, year="2020", menu=""):
    links = f'<div><a href="/">Home</a>{menu} <a href="/shop">Shop</a></div>'
    return html(f"{links}<p>{text}</p><p>© {year} The tea shop</p>")


@pytest.mark.parametrize("tag", ["footer", "div"])
def test_what_pages_that_are_written_by_hand_share_dates_none_of_them(tag):
    def site(*more, last=PICKING):
        texts = {"a.html": BREWING, "b.html": STORING, "c.html": last}
        return {
            name: by_hand(text, *more).replace("<p>©", f"<{tag}>©") for name, text in texts.items()
        }

    history(site(last=f"{PICKING}</p><p>{SERVING}"), site(), site("2023"))
    commit("p", "2025-01-01", site("2024", '<a href="/news">News</a>'))
    found = {page: moment[:10] for page, moment in lastmods("p").items()}
    assert found == {"a.html": FIRST, "b.html": FIRST, "c.html": EDIT}


def test_two_pages_are_too_few_to_tell_what_is_shared():
    def site(year):
        return {"a.html": by_hand(BREWING, year), "b.html": by_hand(STORING, year)}

    history(site("2020"), site("2024"))
    assert {moment[:10] for moment in lastmods("p").values()} == {EDIT}


def test_a_file_that_is_included_whole_is_judged_as_the_source_is():
    files = {"tea.md": '--8<-- "a.md"\n--8<-- "b.yml"', "tin.md": '--8<-- "b.yml"'}
    sample = "pot:\n  kind: brown betty\n%scups: four or five"
    first = {"a.md": f"{BREWING} [Shop](/a)", "b.yml": sample % "  "}
    history(files | first, {"b.yml": sample % ""}, {"a.md": f"{BREWING} [Shop](/b)"})
    built = {"tea.html": f"{BREWING} Shop {sample % ''}", "tin.html": sample % ""}
    assert days(built) == {"tea.html": "2024-06-02", "tin.html": EDIT}


def test_a_long_history_of_formatting():
    text = filler("w", 60)
    history({"tea.md": text}, *({"tea.md": text.replace(f"w{n} ", f"*w{n}* ")} for n in range(5)))
    assert day(text) == FIRST


PIECES = ["tea", "pot", "teapot", " ", "  ", "\n", "\n\n"]
plain = st.lists(st.sampled_from(PIECES)).map(lambda pieces: "".join(pieces).replace("   ", " "))


@given(plain, plain, plain)
def test_plain_text_changes_if_and_only_if_its_letters_do(start, old, new):
    before, after = (" ".join(f"x {start} {one}".split(" ")) for one in (old, new))
    before, after = (one.replace("\n ", "\nx").replace("\t", "") for one in (before, after))
    differs = "".join(after.split()) != "".join(before.split())
    assert counts(before, after, shown=after) == differs


BLOCKS = [
    "Always warm the teapot before you pour\n", "*Always* warm the teapot before you pour\n",
    "A [pot].\n", "[pot]: /a\n", "[pot]: /b\n", "- item\n", "  more\n", "    code\n", "\n", "\n",
    "```\n", "<!--\n", "-->\n", "# Head\n", "> quote\n",
]  # fmt: skip
blocks = st.lists(st.sampled_from(BLOCKS), max_size=6).map("".join)


@given(blocks, blocks, blocks, blocks)
def test_no_short_cut_misses_an_edit_that_rendering_both_files_shows(start, old, new, end):
    before, after = (f"Tea\n\n{start}{middle}{end}" for middle in (old, new))
    whole = [reading.of_markdown(text) for text in (before, after)]
    if (whole[0].text, whole[0].targets) != (whole[1].text, whole[1].targets):
        assert counts(before, after, shown=whole[1].text)


@pytest.mark.parametrize("shown", ["`Mutex<T>`", r"Mutex\<T>", "Mutex&lt;T>"])
def test_an_unknown_tag_that_becomes_text_counts(shown):
    assert counts("Take a Mutex<T> for it.", f"Take a {shown} for it.")


def test_a_page_with_no_extension_is_judged_by_its_main_content():
    def page(menu, text):
        return {"faq": html(f"<nav>{menu}</nav><main>{text}</main>")}

    home = {"index.html": html('<a href="/faq">FAQ</a>')}
    history(home | page("Home", BREWING), page("Home", SERVING), page("Start", SERVING))
    assert lastmods("p")["faq"][:10] == EDIT


def test_a_post_of_only_a_title_and_images_has_its_source():
    source = "---\ntitle: San Francisco\n---\n[![Street 1](a.jpg)](big.jpg) ![Old bridge][b]"
    history({"tea.md": source}, {"tea.md": source + " ![Bay](c.jpg)"})
    assert day('<h1>San Francisco</h1><img src="a.jpg" alt="Street 1">') == EDIT


def test_pages_that_one_commit_brought_are_not_told_to_make_a_commit():
    history({f"{number}.html": html(f"Page {number}") for number in range(10)})
    assert set(lastmods("p", "--report", "report.json").values()) == {None}
    assert why("0.html").endswith("changed most of the site; its next edit will date it")


def test_alt_text_that_a_theme_shows_as_captions_finds_the_source():
    source = f"![{BREWING}](a.jpg)\n\n![{STORING}](b.jpg)"
    history({"posts/2020-photos.md": source}, {"posts/2020-photos.md": f"{source} ![Bay](c.jpg)"})
    assert day(f"<figure>{BREWING}</figure><figure>{STORING}</figure>") == EDIT


def test_a_longer_copy_does_not_beat_the_source_of_a_page_that_repeats_itself():
    text = f"{BREWING}\n\n{STORING}\n\n{BREWING}"
    more = "This sentence is in the other copy only."
    history({"docs/tea.md": text, "docs/fr/tea.md": text}, {"docs/fr/tea.md": f"{text}\n\n{more}"})
    found = days({"tea.html": text, "fr/tea.html": f"{text} {more}"})
    assert found == {"tea.html": FIRST, "fr/tea.html": EDIT}


@pytest.mark.parametrize(
    ("source", "name", "expected"),
    [
        ("Tea.\n\n{/* %s\n\nmore */}\n\nPots.", "a.mdx", False),
        ("Tea {/* %s */} pots.", "a.mdx", False),
        ("Write `{/* %s */}`.", "a.mdx", True),
        ("```jsx\n{/* %s */}\n```", "a.mdx", True),
        ('~~~jsx title="~/Pot.jsx"\n{/* %s */}\n~~~', "a.mdx", True),
        ("<Code code={`<Pot>\n  {/* %s */}\n</Pot>`} />", "a.mdx", True),
        ("Tea {/* %s */} pots.", "a.md", True),
    ],
)
def test_a_comment_in_mdx(source, name, expected):
    assert counts(source % "old", source % "new", name) == expected


def test_a_page_that_repeats_one_passage_many_times_keeps_its_source():
    teas = "Assam Ceylon Darjeeling Keemun Sencha Matcha".split()
    source = "".join(f'## {tea}\n\n<img\n  src="{tea}.jpg">\n\n{BREWING}\n\n' for tea in teas)
    history({"content/trade.md": f"---\nlastmod: 2022-02-02\n---\n{source}"}, {"other.md": STORING})
    assert day("".join(f"<h2>{tea}</h2><p>{BREWING}</p>" for tea in teas)) == "2022-02-02"


@pytest.mark.parametrize(
    ("field", "expected"),
    [
        ("next: /%s", False),
        ("previous_page: /guide/%s.html", False),
        ("prev: {text: %s}", False),
        ("sidebar_label: %s", False),
        ("linkTitle: %s", False),
        ("next_steps: %s", True),
        ("preview: /guide/%s.html", True),
    ],
)
def test_a_field_that_only_feeds_a_menu(field, expected):
    old, new = (f"---\n{field % name}\n---\nTea." for name in ("coffee", "cocoa"))
    assert counts(old, new, shown="Cocoa\nTea.", links="/guide/cocoa.html") == expected


@pytest.mark.parametrize(
    ("old", "new", "built", "expected"),
    [
        ("{filename}/a.png", "{static}/a.png", "/a.png", False),
        ("|filename|a.md", "{filename}a.md", "/a.html", False),
        ("{filename}/a.png", "{static}/b.png", "/b.png", True),
        ("{static}/a.png", "{attach}/a.png", "a.png", True),
        ("a.png", "{static}a.png", "/images/a.png", True),
        ("../deploy/", "../deploy/index.md", "../deploy/", False),
        ("../b/#pots", "b.md#pots", "../b/#pots", False),
        ("b.html", "b.md", "b.html", False),
        ("b/", "b.md", "../b/", True),  # The old link was broken.
        ("b/", "c.md", "b/\nc/", True),  # Another link leads to b/.
        ("b/#pots", "b.md#cups", "b/#pots\nb/#cups", True),
        ("a/b/", "c/b.md", "a/b/\nc/b/", True),
        ("b/", "b.html", "b/\nb.html", True),
    ],
)
def test_a_link_that_is_spelled_anew(old, new, built, expected):
    assert counts(f"[Tea]({old})", f"[Tea]({new})", links=built) == expected
