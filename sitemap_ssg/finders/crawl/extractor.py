"""Extracts the facts of a crawl's pages, in a second process if that speeds up the crawl."""

import time
from concurrent.futures import Future, wait
from functools import partial
from itertools import takewhile

from sitemap_ssg import limits
from sitemap_ssg.disk import workers
from sitemap_ssg.disk.assistant import Assistant
from sitemap_ssg.extract.html import Wanted, extract
from sitemap_ssg.model.content import Content
from sitemap_ssg.web.response import Response

_SECONDS_TO_WAIT = 0.02
_LARGEST_PAGE = limits.MB  # Several pages are held in memory while they wait.
SHARE_OF_THE_TIME = 0.15
"""A second process starts only if extracting takes more than this share of the crawl's time."""


class Extractor:
    """Gives the same results as `extract`, but can start on a page before it is asked for."""

    def __init__(self, wanted: Wanted) -> None:
        self._extract = partial(_extract, wanted)
        self._assistant = Assistant(self._extract)
        self._start, self._seconds = time.perf_counter(), 0.0
        self.should_read_ahead = False
        """Whether extracting is slow enough that calling `read_ahead` saves time."""
        self.close = self._assistant.close

    def read_ahead(self, coming: list[Future[Response]]) -> int:
        """Start to extract the `coming` answers that arrive in a moment. Returns how many did."""
        wait(coming, _SECONDS_TO_WAIT)
        arrived = [future.result() for future in takewhile(Future.done, coming)]
        for response in arrived:
            if response.body and not response.problem:
                data = response.peek(_LARGEST_PAGE)
                if len(data) < _LARGEST_PAGE:
                    self._assistant.ask((data, response.charset))
        return len(arrived)

    def __call__(self, data: bytes, charset: str | None) -> Content:
        """The facts of a page."""
        job, assistant = (data, charset), self._assistant
        if job in assistant.asked:
            while assistant.asked[0] != job:  # Discard the pages that the crawl has passed over.
                assistant.answer()
            return assistant.answer()
        start = time.perf_counter()
        content = self._extract(job)
        now = time.perf_counter()
        self._seconds += now - start
        if self._seconds > max(workers.SECONDS_TO_START, SHARE_OF_THE_TIME * (now - self._start)):
            self.should_read_ahead = workers.cores() > 1
        return content


def _extract(wanted: Wanted, page: tuple[bytes, str | None]) -> Content:
    data, charset = page
    return extract(data, wanted, charset)
