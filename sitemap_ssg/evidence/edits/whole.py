"""An edit to a file that a page shows whole. It counts unless it is proved invisible."""

import posixpath
import re
from collections.abc import Iterator, Set
from difflib import SequenceMatcher
from functools import partial
from html import unescape

from sitemap_ssg import generators, limits
from sitemap_ssg.base import urls
from sitemap_ssg.evidence.edits import front_matter
from sitemap_ssg.evidence.edits.edit import Edit, Use, differing_lines
from sitemap_ssg.extract import prose, reading
from sitemap_ssg.extract.reading import Reading
from sitemap_ssg.extract.shingles import words
from sitemap_ssg.model.page import Page

# A phrase of 20 to 81 letters, digits and spaces, such as `Always warm the teapot`. That is too
# long to be on a page by chance.
_PLAIN_WORDS = re.compile(r"[^\W_](?:[^\W_]| ){19,80}(?![^\W_])")
_AROUND_A_WORD = 200  # Characters on either side, which is ample for a phrase that holds the word.
# The folders at the start of a relative address: `../guide/` in `../guide/tea.md`.
_RELATIVE_FOLDERS = re.compile(r"^(?:[^/:#?]++/(?=[^#?]))++")
# What starts a link to a source file, as `{filename}` and `{static}` do in Pelican.
_LINK_TO_SOURCE = re.compile(f"^(?:{'|'.join(generators.LINKS_TO_SOURCES)})")
# What follows a page's name in a link: `/`, `.md`, `.html` or `/index.md`.
_END_OF_A_PAGE = re.compile(r"(?:/index|/README)?\.(?:md|html)$|/$")
# A year, such as `2024`.
_YEAR = re.compile(r"(?:19|20)\d\d")
# The sign of a copyright notice, as in `(c) 2024 Ann`.
_COPYRIGHT = re.compile(r"©|\(c\)|copyright", re.I)
# A run of white space, such as a line break and the indent after it. `split` keeps the runs.
_SPACE = re.compile(r"(\s+)")


class MainContents:
    """Finds the main content in the versions of one HTML file, and remembers the last result.

    Edits are judged newest first, so the old version of one edit is the new version of the next.
    Remembering one result therefore halves the parsing.
    """

    def __init__(self) -> None:
        self._asked: tuple[str, bool] | None = None
        self._main = ""

    def of(self, html: str, is_template: bool) -> str:
        """The main content of one version, as HTML."""
        if self._asked != (html, is_template):
            self._asked = html, is_template
            self._main = reading.main_html(html, generators.THEME_PARTS, is_template)
        return self._main


def may_show(edit: Edit, use: Use, main_contents: MainContents) -> str:
    """Why the edit counts, or "" if both versions read the same."""
    if use.page.is_document:
        return "the document differs"
    new, old = edit.after.body, edit.before.body
    if edit.after.header != edit.before.header:
        if reason := front_matter.changes_page(edit, use.page):
            return reason
        new, old = front_matter.under_their_titles(edit)
    if edit.path.lower().endswith(".mdx"):
        new, old = reading.without_mdx_comments(new), reading.without_mdx_comments(old)
    if new == old:
        return ""
    if edit.path.lower().endswith(prose.MARKDOWN):
        return _markdown_differs(new, old, edit, use.page)
    if prose.is_html(edit.path) or (use.page.source.is_output and urls.has_no_extension(edit.path)):
        is_template = not use.page.source.is_output
        new, old = main_contents.of(new, is_template), main_contents.of(old, is_template)
        return _html_differs(new, old, edit, use)
    return "" if _is_only_rewrapped(new, old) else "more than the wrapping of its lines differs"


def _markdown_differs(new: str, old: str, edit: Edit, page: Page) -> str:
    if _shows_new_words(new, old, page):
        return "its text differs"
    rendered = 0
    for after, before in _differing_blocks(new, old):
        if (rendered := rendered + len(after) + len(before)) > limits.RENDERED_BYTES:
            return "too much of it differs to be rendered"
        readings = reading.of_markdown(after), reading.of_markdown(before)
        if reason := _difference(*readings, edit, page):
            return reason
    return ""


def _shows_new_words(new: str, old: str, page: Page) -> bool:
    """Whether the page shows an added phrase with a word that the old version lacks.

    That proves most edits visible without rendering them, which saves a sixth of the time that a
    site of Markdown takes. False proves nothing.
    """
    added, removed = differing_lines(new, old)
    # Words in a tag, an image's text or a comment may be on the page for another reason.
    if "<" in added or "![" in added or ("<!--" in new and added not in prose.without_markup(new)):
        return False
    text = page.content.text
    for phrase in _PLAIN_WORDS.findall(added):
        word = next((word for word in phrase.split() if word not in old), None)
        if word and (place := text.find(word)) >= 0:
            around = text[max(place - _AROUND_A_WORD, 0) : place + _AROUND_A_WORD]
            # Markup or an entity may have stood inside the word.
            letters = b"".join(words(prose.without_markup(unescape(removed))))
            if b"".join(words(word)) not in letters:
                return phrase.replace(" ", "") in "".join(around.split())
    return False


def _differing_blocks(new: str, old: str) -> Iterator[tuple[str, str]]:
    """Each stretch of blocks that differs, in both versions. The rest needs no rendering."""
    after, before = reading.blocks(new), reading.blocks(old)
    stretches = [("replace", 0, len(after), 0, len(before))]
    if max(len(after), len(before)) <= limits.COMPARED_LINES:
        stretches = list(SequenceMatcher(None, after, before).get_opcodes())
    for kind, start, end, old_start, old_end in stretches:
        if kind != "equal":
            yield "".join(after[start:end]), "".join(before[old_start:old_end])


def _html_differs(new: str, old: str, edit: Edit, use: Use) -> str:
    """Why two versions of a page's main content read differently, or "" if they do not."""
    if new == old:  # Most deploys change only the theme around the main content.
        return ""
    after, before = reading.of_html(new), reading.of_html(old)
    if use.origin.shared:
        after, before = _between_shared_text(after, before, use.origin.shared)
    return _difference(after, before, edit, use.page)


def _between_shared_text(after: Reading, before: Reading, shared: Set[str]) -> list[Reading]:
    """Both readings without the `shared` text above and below the page's own text.

    A page that is written by hand may have a menu and a footer that no tag marks as such. The
    readings stay whole unless the old version has as many nodes between the same two shared nodes.
    """
    theme = {_of_any_year(node) for node in shared}
    new, old = ([_of_any_year(node) for node in version.nodes] for version in (after, before))
    texts = [place for place, node in enumerate(new) if node[:1] != reading.TARGET]
    own = [place for place in texts if new[place] not in theme]
    if not own:
        return [after, before]
    above = max((place for place in texts if place < own[0]), default=-1)
    below = min((place for place in texts if place > own[-1]), default=len(new))
    for old_above in range(-1, len(old)):
        old_below = old_above + below - above
        if _at(old, old_above) == _at(new, above) and _at(old, old_below) == _at(new, below):
            return [
                Reading(after.nodes[above + 1 : below], after.code),
                Reading(before.nodes[old_above + 1 : old_below], before.code),
            ]
    return [after, before]


def _of_any_year(node: str) -> str:
    """The text of a node, without the years if it is a copyright notice."""
    return _YEAR.sub("", node) if _COPYRIGHT.search(node) else node


def _at(nodes: list[str], place: int) -> str | int:
    """The node at a place, or else how far the place lies outside the list.

    So the starts of two lists compare equal, and so do their ends.
    """
    if place < 0:
        return place
    return nodes[place] if place < len(nodes) else place - len(nodes)


def _difference(after: Reading, before: Reading, edit: Edit, page: Page) -> str:
    """How two readings differ for a reader, or "" if they do not."""
    if after.text != before.text:
        return "its text differs"
    # Text that only became code, or ceased to be, has no white space to compare.
    if any(before.code.get(key, code) != code for key, code in after.code.items()):
        return "the white space in its code differs"
    new, old = after.targets, before.targets
    if page.source.is_output and page.content.generator:
        new, old = _as_built(new), _as_built(old)
    elif posixpath.dirname(edit.path) != posixpath.dirname(edit.old_path):
        # A move rewrites relative links, so that they lead where they did.
        new = [_RELATIVE_FOLDERS.sub("", target) for target in new]
        old = [_RELATIVE_FOLDERS.sub("", target) for target in old]
    if new == old:
        return ""
    links = set(page.content.main_links.split("\n"))
    if len(new) == len(old) and all(map(partial(_leads_alike, links), new, old)):
        return ""
    return "the target of a link or an image differs"


def _leads_alike(links: Set[str], new: str, old: str) -> bool:
    """Whether two spellings of a target are built into one address. The page has these `links`."""
    if _LINK_TO_SOURCE.sub("{}", urls.decoded(new)) == _LINK_TO_SOURCE.sub("{}", urls.decoded(old)):
        return True
    # An address gave way to the name of its source file, and the page still has that address.
    return old in links and new not in links and _target_name(new) == _target_name(old)


def _target_name(target: str) -> tuple[str, str]:
    """What links to a page and to its source share: the path after any `../`, and the fragment."""
    path, _, fragment = target.partition("#")
    return _END_OF_A_PAGE.sub("", path).lstrip("./"), fragment


def _as_built(targets: list[str]) -> list[str]:
    """The targets of a built page, without what each build may spell anew, such as a hash."""
    elsewhere = (target for target in targets if not target.startswith("#"))
    return [target if urls.is_web(target) else urls.lasting_name(target) for target in elsewhere]


def _is_only_rewrapped(new: str, old: str) -> bool:
    """Whether the versions differ only in where their lines break, and in trailing space."""
    new, old = differing_lines(new.rstrip(), old.rstrip(), context=1)
    if "".join(new.split()) != "".join(old.split()):
        return False
    after, before = _gaps(new), _gaps(old)
    for place in after.keys() | before.keys():
        gaps = {after.get(place, ""), before.get(place, "")}
        breaks = {gap for gap in gaps if "\n" in gap}
        # A line may break anywhere, but a paragraph and an indent mean something.
        if len(gaps) > 1 and (len(breaks) != 1 or breaks.pop().count("\n") > 1):
            return False
    return True


def _gaps(text: str) -> dict[int, str]:
    """Each run of white space, by the number of other characters before it.

    A run is given as one space, or as one or two line breaks with the indent that follows.
    """
    pieces = _SPACE.split(text)
    gaps, place = {}, 0
    for word, gap in zip(pieces[::2], pieces[1::2], strict=False):
        place += len(word)
        breaks = "\n" * min(gap.count("\n"), 2)
        gaps[place] = breaks + gap.rpartition("\n")[2] if breaks else " "
    return gaps
