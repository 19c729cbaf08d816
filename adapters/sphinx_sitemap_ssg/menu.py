"""Sphinx's toctrees as the core's menu."""

from collections.abc import Iterator
from pathlib import Path

from sphinx import addnodes
from sphinx.builders.html import StandaloneHTMLBuilder

from sitemap_ssg import MenuItem

# Where each page's toctree names the next page, the tree is as deep as the manual is long.
_DEEPEST = 50


def menu_of(builder: StandaloneHTMLBuilder) -> tuple[MenuItem, ...]:
    """The toctrees below the root document. One with a caption is a group."""
    tocs, root = builder.env.tocs, builder.config.root_doc
    seen = {root}

    def below(name: str, depth: int) -> Iterator[MenuItem]:
        trees = tocs[name].findall(addnodes.toctree) if name in tocs and depth < _DEEPEST else ()
        for tree in trees:
            entries = [one for one in tree["entries"] if one[1] in tocs and one[1] not in seen]
            seen.update(child for _, child in entries)
            items = tuple(
                MenuItem(title or "", path_of(child), tuple(below(child, depth + 1)))
                for title, child in entries
            )
            yield from [MenuItem(tree["caption"], "", items)] if tree.get("caption") else items

    def path_of(name: str) -> str:
        return Path(builder.get_outfilename(name)).relative_to(builder.outdir).as_posix()

    return tuple(below(root, 0))
