"""Sphinx's toctrees as the core's menu."""

from collections.abc import Iterator
from pathlib import Path

from sphinx import addnodes
from sphinx.builders.html import StandaloneHTMLBuilder

from sitemap_ssg import MenuItem

# Where each page's toctree names the next page, the tree is as deep as the manual is long.
_DEEPEST = 50


def menu_of(builder: StandaloneHTMLBuilder) -> tuple[MenuItem, ...]:
    """The toctrees below the root document. A toctree with a caption becomes a group."""
    tocs, root = builder.env.tocs, builder.config.root_doc
    seen = {root}

    def below(name: str, depth: int) -> Iterator[MenuItem]:
        if name not in tocs or depth >= _DEEPEST:
            return
        for tree in tocs[name].findall(addnodes.toctree):
            entries = [(title, doc) for title, doc in tree["entries"] if is_new(doc)]
            seen.update(child for _, child in entries)
            items = tuple(
                MenuItem(title or "", path_of(child), tuple(below(child, depth + 1)))
                for title, child in entries
            )
            yield from [MenuItem(tree["caption"], "", items)] if tree.get("caption") else items

    def is_new(name: str) -> bool:
        return name in tocs and name not in seen

    def path_of(name: str) -> str:
        return Path(builder.get_outfilename(name)).relative_to(builder.outdir).as_posix()

    return tuple(below(root, 0))
