"""The output formats. To add one, write its `render`, and name it here and in the settings."""

from collections.abc import Callable, Sequence
from importlib import import_module

from msgspec import Struct

from sitemap_ssg.model.entry import Entry
from sitemap_ssg.sitemaps.common import Frame


class OutputFormat(Struct, frozen=True):
    """One output format."""

    name: str
    """Also the file's extension."""
    writer: str
    """The renderer as `module.function`. It is imported when used, as most runs need no lxml."""
    splits: bool = True

    def render(self, entries: Sequence[Entry], frame: Frame) -> bytes:
        """One file of these entries."""
        module, function = self.writer.split(".")
        render: Callable[[Sequence[Entry], Frame], bytes] = getattr(
            import_module(f"{__package__}.{module}"), function
        )
        return render(entries, frame)


FORMATS = {
    format.name: format
    for format in (
        OutputFormat("xml", "urlset.render"),
        OutputFormat("txt", "common.render_text"),
        OutputFormat("html", "html.render", splits=False),
        OutputFormat("rss", "feeds.render_rss"),
        OutputFormat("atom", "feeds.render_atom"),
        OutputFormat("mrss", "feeds.render_mrss"),
    )
}


def format_of(name: str) -> OutputFormat | None:
    """The format that a file's extension names."""
    stem, _, extension = name.lower().removesuffix(".gz").rpartition(".")
    return FORMATS.get("html" if extension == "htm" else extension) if stem else None
