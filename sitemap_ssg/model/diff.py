"""How what is listed now differs from what was published."""

from msgspec import Struct

from sitemap_ssg.base.majority import is_most
from sitemap_ssg.model.fate import Fate, UrlFate

# A small site may well lose most of its pages on purpose, and this many are quickly checked by eye.
_FEWEST_LOSSES = 5


class Diff(Struct, frozen=True):
    """What differs, as sorted lists of URLs. A page has `changed` if its date differs."""

    added: list[str]
    removed: list[str]
    changed: list[str]
    old_size: int
    dates_gained: list[str] = []
    dates_dropped: list[str] = []
    dates_moved: list[str] = []
    """These three lists make up `changed`."""
    unchanged: list[str] = []
    """The old URLs that are listed as they were."""
    fates: list[UrlFate] | None = None
    """The fate of each removed URL and earlier redirect. None if two sitemaps were compared."""
    own_size: int = 0
    """How many of the old URLs are this site's, and not `elsewhere`. Known only with `fates`."""

    @property
    def urls(self) -> list[str]:
        """Every URL that was added, changed or removed, except those that are `elsewhere`."""
        others = {one.url for one in self.fates or () if one.fate is Fate.ELSEWHERE}
        return sorted(url for url in self.added + self.changed + self.removed if url not in others)

    @property
    def problems(self) -> list[UrlFate]:
        """The fates that the owner should mend."""
        return [one for one in self.fates or () if one.is_problem]

    @property
    def losses(self) -> list[UrlFate]:
        """The fates that count toward the guard against loss."""
        return [one for one in self.fates or () if one.is_loss]

    @property
    def removed_percent(self) -> float:
        """The share of the old URLs that is gone. With fates, only `losses` count."""
        if self.fates is None:
            return 100 * len(self.removed) / self.old_size if self.old_size else 0
        return 100 * len(self.losses) / self.own_size if self.own_size else 0

    @property
    def trips_guard(self) -> bool:
        """Whether over half of the site's old URLs, and at least five, are `losses`."""
        return is_most(len(self.losses), self.own_size, at_least=_FEWEST_LOSSES)

    @property
    def is_all_elsewhere(self) -> bool:
        """Whether no old URL is this site's, which is what a wrong base URL looks like."""
        return self.fates is not None and self.old_size > 0 and self.own_size == 0
