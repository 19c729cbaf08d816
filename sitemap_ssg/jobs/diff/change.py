"""A built folder compared with what was published before it."""

from sitemap_ssg.base.log import Log, Progress
from sitemap_ssg.disk.streams import Location
from sitemap_ssg.jobs.diff.built import BuiltFolder, built_folder
from sitemap_ssg.jobs.diff.reading import PublishedReader
from sitemap_ssg.model.fate import Fate
from sitemap_ssg.model.published import Published
from sitemap_ssg.policy.comparison import compare_with_site
from sitemap_ssg.policy.fates import ON_SOME_HOSTS
from sitemap_ssg.settings import Settings

_APACHE_IS_NOT_READ = ".htaccess is not read; name the lost URLs that it redirects in allow_lost"
_HOST_IS_UNKNOWN = (
    "cannot tell whether your host serves a.html at a/; Netlify and Cloudflare do, and most others "
    "do not. Name it with --hosting, or give the earlier build as OLD"
)


class SiteChange:
    """The new `build`, what was `published` before it, and the `diff` between the two."""

    def __init__(
        self,
        old: Location | None,
        build: BuiltFolder,
        settings: Settings,
        log: Log,
        progress: Progress | None,
    ) -> None:
        self.old, self.build, self.settings, self.log = old, build, settings, log
        self.progress = progress
        site, listed = build.site, build.listed()
        self.earlier = None
        """The earlier build, if `old` is a built folder."""
        if old is None:
            self.published = Published()
        elif earlier := built_folder(old, settings, Log(), progress, site):
            self.earlier, self.published = earlier, earlier.published()
            self.published.unlisted |= earlier.pages_gone_from(site, self.published.dates)
        else:
            self.published = PublishedReader(settings, log, site.base_url).read(old)
        self.published.in_extra_sitemaps |= build.in_extra_sitemaps
        self.published.knows_dates &= listed.knows_dates
        self.diff = compare_with_site(self.published, listed.dates, site, build.outcome, settings)
        self.lost = [gone.url for gone in self.diff.fates or () if gone.fate is Fate.LOST]
        for gone in self.diff.fates or ():
            if gone.detail == ON_SOME_HOSTS:
                log.warn(_HOST_IS_UNKNOWN, gone.url)
        if self.lost and site.folder and (site.folder / ".htaccess").is_file():
            log.warn(_APACHE_IS_NOT_READ)
