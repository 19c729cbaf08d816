"""A site written down as a tree of pages, each named by its stub: its own part of the path."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from pathlib import Path
from typing import Any, Self, TypedDict, Unpack

from msgspec import structs

from sitemap_ssg import limits
from sitemap_ssg.base import datafile, urls
from sitemap_ssg.base.datafile import as_key, as_list
from sitemap_ssg.base.log import quoted, some
from sitemap_ssg.errors import InvalidValueError, SitemapError, first_unknown, suggestion
from sitemap_ssg.model.entry import Alternate, Entry, Image, News, Video
from sitemap_ssg.model.site import Declared

_ROOT_STUBS = ("home", "index", "/")
_NODE_KEYS = ("stub", "children", *Entry.__struct_fields__)


def _as_fields(value: object, sole_key: str) -> dict[str, Any]:
    """A mapping with its keys normalised. Any other value is short for `{sole_key: value}`."""
    if isinstance(value, Mapping):
        return {as_key(key): item for key, item in value.items()}
    return {sole_key: value}


class EntryFields(TypedDict, total=False):
    """The fields of an entry, as `Sitemap.add` takes them."""

    url: str
    lastmod: date | str | None
    priority: float | str | None
    changefreq: str | None
    title: str
    images: Iterable[Image | str | Mapping[str, Any]]
    videos: Iterable[Video | Mapping[str, Any]]
    news: News | Mapping[str, Any] | None
    alternates: Iterable[Alternate | Mapping[str, str]] | Mapping[str, str]


class Tree:
    """A page and the pages below it. With no stub it is the site's root."""

    def __init__(self, /, stub: str = "", *, base_url: str | None = None, **fields: Any) -> None:
        self.stub = stub
        self.base_url = base_url
        self.file: Path | None = None
        """Where it was read from."""
        self.children: list[Self] = []
        self._depth = 0
        self._set(fields)

    def _set(self, fields: Mapping[str, Any]) -> None:
        if name := first_unknown(fields, _NODE_KEYS):
            raise InvalidValueError(
                f"{quoted(name)} is no field of a page{suggestion(name, _NODE_KEYS)}"
            )
        self._has_own_url = bool(fields.get("url"))
        self._entry = Entry.from_dict({**fields, "url": fields.get("url") or "/"})

    def add_child(self, /, stub: str, **fields: Unpack[EntryFields]) -> Self:
        """Add a page below this one and return it. It takes any field of `Entry`."""
        if not isinstance(stub, str | int | float) or not str(stub).strip("/ "):
            raise InvalidValueError(f"a page below {quoted(self.stub or '/')} has no stub")
        if self._depth >= limits.NESTING:
            raise InvalidValueError(
                f"the tree is more than {limits.NESTING} levels deep, which is the limit"
            )
        try:
            child = type(self)(str(stub).strip(), **fields)
        except InvalidValueError as error:
            raise InvalidValueError(f"page {quoted(stub)}: {error}") from error
        child._depth = self._depth + 1
        self.children.append(child)
        return child

    def _adopt(self, item: object) -> Self:
        """Add a page as a file gives it: a mapping, or a bare stub.

        At the top level, a stub such as `home` describes the root itself and adds no child.
        """
        fields = _as_fields(item, "stub")
        stub, children = fields.pop("stub", None), as_list(fields.pop("children", None))
        if not self._depth and str(stub).strip().lower() in _ROOT_STUBS:
            page = self
            self._set(fields)
        else:
            hint = "".join(suggestion(key, ["stub"]) for key in fields.keys() - _NODE_KEYS)
            if stub is None and hint:
                raise InvalidValueError(
                    f"a page below {quoted(self.stub or '/')} has no stub{hint}"
                )
            page = self.add_child(stub, **fields)
        for child in children:
            page._adopt(child)
        return page

    @classmethod
    def from_dict(cls, data: Mapping[str, Any] | list[Any]) -> Self:
        """Read `base_url` and `pages`. Pages nest through `children`, or name their `parent`."""
        top = _as_fields(data, "pages")
        if key := first_unknown(top, ("base_url", "pages")):
            raise InvalidValueError(
                f"{quoted(key)} is no key of a site tree{suggestion(key, ('base_url', 'pages'))}"
            )
        if not isinstance(pages := top.get("pages"), list):
            raise InvalidValueError("a site tree needs pages: a list in which each page has a stub")
        if any(isinstance(page, Mapping) and "parent" in page for page in pages):
            root = cls.from_flat(pages)
        else:
            root = cls()
            for page in pages:
                root._adopt(page)
        root.base_url = top.get("base_url") or None
        return root

    @classmethod
    def from_flat(cls, pages: Iterable[Mapping[str, Any]]) -> Self:
        """Read pages in any order. Each has a `stub` and, below the top, its `parent`'s stub."""
        below: dict[str | None, list[dict[str, Any]]] = {}
        for page in pages:
            fields = dict(page) if isinstance(page, Mapping) else {"stub": page}
            parent = fields.pop("parent", None)
            below.setdefault(None if parent in (None, "") else str(parent), []).append(fields)
        stubs = [str(fields.get("stub")) for group in below.values() for fields in group]
        if missing := sorted(filter(None, below.keys() - {*stubs, *_ROOT_STUBS})):
            raise InvalidValueError(
                f"no page has the stub that is given as a parent: {some(missing)}"
            )
        root, placed = cls(), set[str | None]()
        pending: list[tuple[Self, str | None]] = [
            (root, key) for key in (None, *_ROOT_STUBS) if key not in stubs
        ]
        for node, key in pending:  # The list grows as each page's children are placed.
            if key in placed and key in below:
                raise InvalidValueError(
                    f"the parent {quoted(key)} could be any of several pages with that stub"
                )
            placed.add(key)
            pending += [
                (node._adopt(fields), str(fields.get("stub"))) for fields in below.get(key, ())
            ]
        if cycle := sorted(filter(None, below.keys() - placed)):
            raise InvalidValueError(f"the parents of these pages form a cycle: {some(cycle, 10)}")
        return root

    @classmethod
    def from_yaml(cls, text: str) -> Self:
        """Read YAML text that has the form that `from_dict` takes."""
        try:
            return cls.from_dict(datafile.from_yaml(text))
        except datafile.DataError as error:
            raise SitemapError(error.naming("the site tree")) from error

    def to_dict(self) -> dict[str, Any]:
        """The nested form that `from_dict` reads. The root's own fields go in a `home` page."""
        pages = [child._as_page() for child in self.children]
        if own := self._fields():
            pages.insert(0, {"stub": "home", **own})
        return ({"base_url": self.base_url} if self.base_url else {}) | {"pages": pages}

    def to_yaml(self) -> str:
        """Text that `from_yaml` reads back as an equal tree."""
        import yaml

        return yaml.safe_dump(self.to_dict(), sort_keys=False, allow_unicode=True)

    def _fields(self) -> dict[str, Any]:
        return {
            name: value
            for name, value in self._entry.to_dict().items()
            if name != "url" or self._has_own_url
        }

    def _as_page(self) -> dict[str, Any]:
        # A page that is called home, and is not the root, must not be read back as the root.
        is_named_like_root = self._depth == 1 and self.stub.lower() in _ROOT_STUBS
        stub = "/" + self.stub if is_named_like_root else self.stub
        page = {"stub": stub, **self._fields()}
        if self.children:
            page["children"] = [child._as_page() for child in self.children]
        return page

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tree) and self.to_dict() == other.to_dict()

    def __str__(self) -> str:
        return "\n".join([self.stub or self.base_url or "/", *self._branches("")])

    def _branches(self, indent: str) -> Iterator[str]:
        for child in self.children:
            is_last = child is self.children[-1]
            yield f"{indent}{'└── ' if is_last else '├── '}{child.stub}"
            yield from child._branches(indent + ("    " if is_last else "│   "))


def declared(tree: Tree, base: str, above: str = "") -> Iterator[Declared]:
    """The entries of this page and of all pages below it. `above` is its parent's path."""
    path = f"{above.rstrip('/')}/{tree.stub.lstrip('/')}".lstrip("/")
    url = tree._entry.url if tree._has_own_url else base + urls.quote_path(urls.decoded(path))
    try:
        yield Declared(structs.replace(tree._entry, url=url).checked(base), path or "/")
    except InvalidValueError as error:
        raise InvalidValueError(f"page {quoted(path or '/')}: {error}") from error
    for child in tree.children:
        yield from declared(child, base, path)
