"""Python's collector of cycles, which only costs time while a site's pages pile up."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def without_garbage_collection() -> Iterator[None]:
    """We make few cycles, and each pass goes over every page and a plugin's whole host."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
