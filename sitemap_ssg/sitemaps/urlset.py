"""XML sitemaps and indexes, written as escaped strings: four times as fast as through lxml."""

from collections.abc import Iterator, Sequence
from datetime import date

from msgspec import structs

from sitemap_ssg.base import dates
from sitemap_ssg.model.entry import Entry, News, Video
from sitemap_ssg.sitemaps import common, taken
from sitemap_ssg.sitemaps.common import Frame

_REFERENCES = str.maketrans({"<": "&lt;", ">": "&gt;", '"': "&quot;", "\r": "&#13;"})


def _escaped(url: str) -> str:
    """Escape a URL for XML. Once percent-encoded, it can hold only `&` and `'` that need it."""
    return url.replace("&", "&amp;").replace("'", "&apos;") if "&" in url or "'" in url else url


def _text(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, date):
        return dates.to_text(value)
    return _escaped(common.legal(str(value))).translate(_REFERENCES)


def _document(root: str, namespaces: dict[str, str], body: list[str], frame: Frame) -> bytes:
    head = ['<?xml version="1.0" encoding="UTF-8"?>']
    if frame.stylesheet:
        media_type, address = frame.stylesheet
        head.append(f'<?xml-stylesheet type="{media_type}" href="{_text(address)}"?>')
    prefixes = "".join(f' xmlns:{prefix}="{uri}"' for prefix, uri in namespaces.items())
    head += [f"<!-- {frame.mark} -->", f'<{root} xmlns="{common.SITEMAP}"{prefixes}>']
    end = f"\n</{root}>\n" if frame.pretty else f"</{root}>\n"
    return "".join(["\n".join(head), *body, end]).encode()


def _indents(frame: Frame) -> list[str]:
    """What goes before a tag that is one, two, three and four levels deep."""
    return ["\n" + "  " * level if frame.pretty else "" for level in range(1, 5)]


def render_index(children: Sequence[Entry], frame: Frame) -> bytes:
    """A `<sitemapindex>` of the children's URLs, which must be encoded already, and dates."""
    one, two, *_ = _indents(frame)
    body = [
        f"{one}<sitemap>{two}<loc>{_escaped(child.url)}</loc>"
        + (f"{two}<lastmod>{dates.to_text(child.lastmod)}</lastmod>" if child.lastmod else "")
        + f"{one}</sitemap>"
        for child in children
    ]
    return _document("sitemapindex", {}, body, frame)


def render(entries: Sequence[Entry], frame: Frame) -> bytes:
    """A `<urlset>` that declares only the namespaces it uses. URLs must be encoded already."""
    one, two, three, four = _indents(frame)
    namespaces: dict[str, str] = {}
    body, opening, closing = [], f"{one}<url>{two}<loc>", f"{one}</url>"
    for entry in entries:
        text = ""
        if entry.lastmod:
            text += f"{two}<lastmod>{dates.to_text(entry.lastmod)}</lastmod>"
        if entry.changefreq:
            text += f"{two}<changefreq>{entry.changefreq}</changefreq>"
        if entry.priority is not None:
            text += f"{two}<priority>{float(entry.priority)}</priority>"
        if entry.alternates or entry.images or entry.videos or entry.news:
            text += _extensions(entry, namespaces, two, three, four)
        body.append(f"{opening}{_escaped(entry.url)}</loc>{text}{closing}")
    document = _document("urlset", dict(sorted(namespaces.items())), body, frame)
    if frame.taken:
        records = (frame.taken[entry.url] for entry in entries if entry.url in frame.taken)
        document += taken.comment(records).encode()
    return document


def _extensions(entry: Entry, namespaces: dict[str, str], two: str, three: str, four: str) -> str:
    """The elements beyond the protocol's own, at these indents. Adds to the `namespaces` in use."""
    text = ""
    for other in entry.alternates:
        namespaces["xhtml"] = common.XHTML
        text += (
            f'{two}<xhtml:link rel="alternate" hreflang="{other.hreflang}" '
            f'href="{_escaped(other.href)}"/>'
        )
    for image in entry.images:
        namespaces["image"] = common.IMAGE
        text += (
            f"{two}<image:image>{three}<image:loc>{_escaped(image.url)}</image:loc>"
            f"{two}</image:image>"
        )
    for video in entry.videos:
        namespaces["video"] = common.VIDEO
        fields = three.join(_video_fields(video))
        text += f"{two}<video:video>{three}{fields}{two}</video:video>"
    if entry.news:
        namespaces["news"] = common.NEWS
        fields = three.join(_news_fields(entry.news, three, four))
        text += f"{two}<news:news>{three}{fields}{two}</news:news>"
    return text


def _video_fields(video: Video) -> Iterator[str]:
    for name, value in structs.asdict(video).items():
        if name == "tags":
            yield from (f"<video:tag>{_text(tag)}</video:tag>" for tag in value)
        elif name in ("restriction", "platform") and value:
            relationship, _, listed = value.partition(" ")
            yield f'<video:{name} relationship="{relationship}">{listed}</video:{name}>'
        elif value is not None and value != "":
            yield f"<video:{name}>{_text(value)}</video:{name}>"


def _news_fields(news: News, indent: str, deeper: str) -> Iterator[str]:
    yield (
        f"<news:publication>{deeper}<news:name>{_text(news.publication)}</news:name>"
        f"{deeper}<news:language>{news.language}</news:language>{indent}</news:publication>"
    )
    yield f"<news:publication_date>{_text(news.publication_date)}</news:publication_date>"
    yield f"<news:title>{_text(news.title)}</news:title>"
    if news.keywords:
        yield f"<news:keywords>{_text(news.keywords)}</news:keywords>"
