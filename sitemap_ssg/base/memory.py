"""Python's management of memory, set for a run in which a site's pages pile up."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

from sitemap_ssg import limits


@contextmanager
def tuned_for_bulk() -> Iterator[None]:
    """Turn off the collector of cycles: we make few, and each pass goes over every page."""
    # glibc hands a page's tree back to the system, and asks for it again for the next page, which
    # costs a quarter of the parsing. It stops that once it has seen a larger block freed.
    bytes(8 * limits.MB)
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
