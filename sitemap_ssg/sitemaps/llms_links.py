"""Read the links of an llms.txt, whoever wrote it."""

import webencodings

from sitemap_ssg import limits


def links_in(data: bytes) -> tuple[tuple[int, str], ...]:
    """The line number and the target of each Markdown link that is not inside code."""
    from markdown_it import MarkdownIt

    text = webencodings.decode(data[: limits.LLMS_BYTES], "utf-8")[0]
    if len(data) >= limits.LLMS_BYTES:  # The limit may have cut the last line short.
        text = text.rpartition("\n")[0]
    links = []
    for block in MarkdownIt().parse(text):
        line = block.map[0] + 1 if block.map else 0
        for token in block.children or ():
            if token.type == "link_open":
                links.append((line, str(token.attrs["href"])))
            elif token.type in ("softbreak", "hardbreak"):
                line += 1
    return tuple(links)
