"""A site's sources, scanned with no build."""

import os
import re
from collections.abc import Iterator

from msgspec import structs

from sitemap_ssg.base import paths, urls
from sitemap_ssg.disk.files import is_document, is_page, read_robots
from sitemap_ssg.extract.files import read_html
from sitemap_ssg.extract.markdown import SOURCE_ROOT, read_content
from sitemap_ssg.finders import base_url
from sitemap_ssg.generators.base import Generator
from sitemap_ssg.inputs import Inputs
from sitemap_ssg.model.content import Content
from sitemap_ssg.model.entry import relocated_video
from sitemap_ssg.model.page import Page, SourceFacts
from sitemap_ssg.model.site import BASE_SETTING, Site

_LEFT_TO_A_TEMPLATE = re.compile(r"\{[{%]|%7B%7B|%7B%25")


def read(generator: Generator, inputs: Inputs, last_resort: base_url.BaseGuess | None) -> Site:
    """The pages that the generator would make of its sources."""
    settings, wanted, loader, log = inputs.settings, inputs.wanted, inputs.loader, inputs.log
    robots_txt = read_robots(generator.robots_file)

    def bases() -> Iterator[base_url.BaseGuess | None]:
        yield settings.base_url, BASE_SETTING
        yield base_url.from_config(generator)
        yield base_url.from_robots(robots_txt)
        yield base_url.from_cname(generator.robots_file.parent)
        yield last_resort

    base, base_from = base_url.first_base(bases(), base_url.unknown_in(generator.root))
    sources = generator.all_sources(loader)
    for message, subject in generator.notes:
        log.note(message, subject)
    written = [
        (source.file, source.rendering, wanted)
        for source in sources
        if source.rendering and not source.objection
    ]
    copied = [
        (source.file, wanted) for source in sources if not source.rendering and is_page(source.file)
    ]
    contents = {
        job[0]: _with_published_links(content, generator, base)
        for job, content in zip(written, loader.read(read_content, written), strict=True)
    }
    contents |= zip((job[0] for job in copied), loader.read(read_html, copied), strict=True)
    root = os.path.realpath(generator.root)
    pages = [
        Page(
            url=base + source.url,
            label=paths.path_in(root, source.file) or source.file,
            content=contents.get(source.file, Content()),
            is_document=is_document(source.file),
            objection=source.objection,
            source=SourceFacts(source.file, metadata=source.metadata, path=source.path),
        )
        for source in sources
    ]
    log.note(
        "generated pages, such as tags and archives, are not in a source scan; "
        "scan the build output for those"
    )
    return Site(
        base_url=base,
        base_from=base_from,
        kind=f"a {generator.name} source tree",
        pages=pages,
        robots_txt=robots_txt,
        is_sources=True,
        project=generator.root,
        ranks_by_depth=True,
        zone=generator.zone,
        web_folders=generator.published,
        robots_file=generator.robots_file,
    )


def _with_published_links(content: Content, generator: Generator, base: str) -> Content:
    """The content with its images, videos and documents at the URLs that a build gives them."""

    def published(link: str) -> str:
        if _LEFT_TO_A_TEMPLATE.search(link):
            return ""
        if not link.startswith(SOURCE_ROOT):
            return link
        path = urls.decoded(
            (urls.normalise(link) or "").removeprefix(SOURCE_ROOT).partition("?")[0]
        )
        return base + urls.quote_path(generator.copied_to(path))

    return structs.replace(
        content,
        images=tuple(filter(None, map(published, content.images))),
        links="\n".join(
            published(link)
            for link in content.links.split("\n")
            if is_document(urls.file_name(link))
        ),
        videos=tuple(relocated_video(video, published) for video in content.videos),
    )
