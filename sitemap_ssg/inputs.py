"""What a run may consult besides its pages."""

from functools import cached_property
from pathlib import Path

from sitemap_ssg import generators
from sitemap_ssg.base import urls
from sitemap_ssg.base.datafile import read_text
from sitemap_ssg.base.log import Log
from sitemap_ssg.disk.files import require_folder, work_tree
from sitemap_ssg.disk.loader import Loader
from sitemap_ssg.extract.html import Wanted
from sitemap_ssg.generators.base import Generator
from sitemap_ssg.model.state import State
from sitemap_ssg.settings import Settings
from sitemap_ssg.sitemaps.existing import ExistingSitemaps


class Inputs:
    """The settings of one run, and the files that both its finder and its evidence need.

    Each file is read once, when it is first asked for.
    """

    def __init__(
        self, settings: Settings, loader: Loader | None = None, *, folder: Path | None = None
    ) -> None:
        """`folder` is where the pages or their sources are, if they are on disk."""
        self._folder = folder
        self.settings = settings
        self.loader = loader or Loader()
        self.log = Log()
        self.sitemaps = ExistingSitemaps()
        self.lacks_git = False
        """Set once git turns out not to be installed."""

    @cached_property
    def generator(self) -> Generator | None:
        """The generator whose project the `sources` setting names."""
        if not self.settings.sources:
            return None
        require_folder(Path(self.settings.sources))
        return generators.owning(Path(self.settings.sources))

    @cached_property
    def state(self) -> State | None:
        """The state file, if the run keeps one on disk."""
        if not (self.settings.state and self.settings.lastmod) or urls.is_web(self.settings.state):
            return None
        return read_state(Path(self.settings.state))

    @property
    def _may_trace(self) -> bool:
        """Whether pages may be traced to their sources, for which their text must be kept."""
        is_in_git = self._folder is not None and work_tree(self._folder.resolve()) is not None
        return bool(self.settings.sources) or (is_in_git and self.settings.sources is None)

    @cached_property
    def wanted(self) -> Wanted:
        """The costly facts to take from each page."""
        settings = self.settings
        return Wanted(
            images=settings.images,
            videos=settings.videos,
            news=settings.news,
            text=self._may_trace,
            main_html=settings.llms_full and self._folder is None,
            fingerprint=bool(settings.state and settings.lastmod),
            fingerprint_v1=self.state is not None and self.state.version == 1,
            nofollow_queries=self._folder is None,  # Only a crawl follows links.
            link_attrs=settings.link_attrs,
            theme_parts=generators.THEME_PARTS,
            script_words=generators.SCRIPT_WORDS,
        )


def read_state(path: Path) -> State:
    """The state file at `path`, or a new one."""
    return State.from_text(read_text(path), str(path)) if path.exists() else State()
