"""Adding to a YAML file as text, so that its comments, tags and layout stay."""

import json
from collections.abc import Mapping

import yaml
from yaml import CollectionNode, MappingNode, Node, ScalarNode, SequenceNode

_NO_FOLDING = 1 << 30


def compose(text: str) -> Node | None:
    """The document's nodes, which know their places in the text."""
    node: Node | None = yaml.compose(text, yaml.SafeLoader)
    return node


def member(node: Node | None, key: str) -> Node | None:
    """The value of a key, if the node is a mapping that has it."""
    pairs = node.value if isinstance(node, MappingNode) else ()
    return next((value for name, value in reversed(pairs) if name.value == key), None)


def dumped(value: object, column: int) -> str:
    """The value as a block whose lines start in that column."""
    text = yaml.safe_dump(value, allow_unicode=True, sort_keys=False, width=_NO_FOLDING)
    return "".join(" " * column + line + "\n" for line in text.split("\n")[:-1])


def extended(text: str, node: Node, more: Mapping[str, object] | list[object]) -> str:
    """The text with `more` added to the collection `node`, or in place of its empty value."""
    start, end = node.start_mark.index, node.end_mark.index
    if not node.value or isinstance(node, ScalarNode):
        line = text[text.rfind("\n", 0, start) + 1 : start]
        if "{" in line or "[" in line:
            return f"{text[:start]} {_in_flow(more)}{text[end:]}"
        before, column = text[:start].rstrip(" "), len(line) - len(line.lstrip(" -"))
        return _after_line(before + text[end:], len(before), more, column + 2)
    last = _end_of_last_value(node)
    if isinstance(node, CollectionNode) and node.flow_style:
        return f"{text[:last]}, {_in_flow(more)[1:-1]}{text[last:]}"
    first = node.value[0][0] if isinstance(node, MappingNode) else node.value[0]
    place = first.start_mark.index
    place = text.rindex("-", 0, place) if isinstance(node, SequenceNode) else place
    column = place - text.rfind("\n", 0, place) - 1
    return _after_line(text, len(text[:last].rstrip()), more, column)


def _in_flow(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _end_of_last_value(node: Node) -> int:
    """Where the node's last value ends. A block's own end mark is after any following comments."""
    last = node.value[-1][1] if isinstance(node, MappingNode) else node.value[-1]
    is_block = isinstance(last, CollectionNode) and not last.flow_style
    return _end_of_last_value(last) if is_block else int(last.end_mark.index)


def _after_line(text: str, place: int, value: object, column: int) -> str:
    before, rest = text[:place], text[place:]
    end_of_line, _, after = rest.partition("\n")
    return f"{before}{end_of_line}\n{dumped(value, column)}{after}"
