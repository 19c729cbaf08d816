"""What a run may consult besides its pages."""

from functools import cached_property
from pathlib import Path

from sitemap_ssg import generators
from sitemap_ssg.base.datafile import read_text
from sitemap_ssg.base.log import Log
from sitemap_ssg.disk.files import require_folder
from sitemap_ssg.disk.loader import Loader
from sitemap_ssg.extract.html import Wanted
from sitemap_ssg.generators.base import Generator
from sitemap_ssg.model.state import State
from sitemap_ssg.settings import Settings
from sitemap_ssg.sitemaps.existing import ExistingSitemaps


class Inputs:
    """The settings of one run, and the files that both its source and its evidence need.

    Each file is read once, when it is first asked for.
    """

    def __init__(self, settings: Settings, loader: Loader | None = None) -> None:
        self.settings = settings
        self.loader = loader or Loader()
        self.log = Log()
        self.sitemaps = ExistingSitemaps()

    @cached_property
    def generator(self) -> Generator | None:
        """The generator whose project the `sources` setting names."""
        if not self.settings.sources:
            return None
        require_folder(Path(self.settings.sources))
        return generators.owning(Path(self.settings.sources))

    @cached_property
    def state(self) -> State | None:
        """The state file, if the run keeps one."""
        if not (self.settings.state and self.settings.lastmod):
            return None
        path = Path(self.settings.state)
        return State.from_text(read_text(path), str(path)) if path.exists() else State()

    @cached_property
    def wanted(self) -> Wanted:
        """The costly facts to take from each page."""
        settings = self.settings
        return Wanted(
            images=settings.images,
            videos=settings.videos,
            news=settings.news,
            fingerprint=self.state is not None,
            fingerprint_v1=self.state is not None and self.state.version == 1,
            link_attrs=settings.link_attrs,
            theme_parts=generators.THEME_PARTS,
        )
