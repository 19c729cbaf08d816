"""From a listed page to its entry."""

from collections.abc import Iterable
from datetime import date
from functools import cache

from sitemap_ssg import limits
from sitemap_ssg.base.log import Log
from sitemap_ssg.base.urls import origin
from sitemap_ssg.model import front_matter
from sitemap_ssg.model.entry import Alternate, Entry, Image, Video, relocated_video
from sitemap_ssg.policy.addresses import Candidate
from sitemap_ssg.policy.dating.written import unless_future
from sitemap_ssg.policy.rules import Context
from sitemap_ssg.web import robots


class EntryMaker:
    """Makes the entries of one site."""

    def __init__(self, context: Context, log: Log) -> None:
        self._context, self._log = context, log
        self._own_host = origin(context.site.base_url) + "/"
        self._image = cache(self._allowed_image)

    def entry(
        self, candidate: Candidate, lastmod: date | None, alternates: tuple[Alternate, ...] = ()
    ) -> Entry:
        """The entry of a listed page, with the date and translations that were settled for it.

        A part that neither the page nor a setting gives is kept from the site's own sitemap.
        """
        page, log = candidate.page, self._log
        priority, changefreq = self._context.selection.ruled(
            candidate.path, page.path, page.source.path
        )
        changefreq = front_matter.hint(page, "changefreq", log) or changefreq
        news = page.content.news or candidate.inherit("news")
        videos = page.content.videos and self._videos(candidate, page.content.videos)
        if not videos and (inherited := candidate.inherit("videos")):
            videos = self._videos(candidate, inherited)
        return Entry(
            url=candidate.url,
            lastmod=lastmod,
            changefreq=changefreq
            or candidate.inherit("changefreq")
            or page.plugin.default_changefreq,
            priority=self._priority(candidate, front_matter.hint(page, "priority", log), priority),
            title=page.content.title,
            images=self._images(candidate),
            videos=videos,
            news=news if news and unless_future(news.publication_date, page.label, log) else None,
            alternates=alternates,
        )

    def _priority(
        self, candidate: Candidate, own: float | None, ruled: float | None
    ) -> float | None:
        is_unset = own is None and ruled is None and self._context.settings.priority is None
        inherited = candidate.inherit("priority") if is_unset else None
        page = candidate.page
        given = own, ruled, inherited, page.plugin.default_priority, page.crawl.previous_priority
        return self._context.selection.priority(candidate.depth, *given)

    def _images(self, candidate: Candidate) -> tuple[Image, ...]:
        page = candidate.page
        is_forbidden = robots.says(page.content.directives, "noimageindex")
        if is_forbidden or not self._context.settings.images:
            return ()
        hrefs = page.content.images or [
            image.url for image in candidate.inherit("images") or () if image.url
        ]
        found = dict.fromkeys([self._context.addresses.target(page, href) for href in hrefs])
        return tuple(filter(None, map(self._image, found)))[: limits.IMAGES_PER_PAGE]

    def _allowed_image(self, url: str | None) -> Image | None:
        if url is None or len(url) >= limits.URL_LENGTH:
            return None
        is_on_site = url.startswith(self._own_host)  # robots.txt says nothing of other hosts.
        if is_on_site and not self._context.robots.allows(url, "Googlebot-Image"):
            return None
        return Image(url)

    def _videos(self, candidate: Candidate, found: Iterable[Video]) -> tuple[Video, ...]:
        page, videos = candidate.page, dict[str, Video]()

        def usable(written: str) -> str:
            url = self._context.addresses.target(page, written) or ""
            # Pages often give their own address as the video's, beside a real one.
            return "" if url in (page.url, candidate.url) else url

        for video in (relocated_video(one.shortened(), usable) for one in found):
            if fault := video.fault(candidate.url):
                self._log.warn(f"dropped a video that {fault}", page.label)
            else:
                videos.setdefault(video.url, video)
        return tuple(videos.values())
