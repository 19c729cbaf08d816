"""The IndexNow key, which comes from the environment and appears in no message."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager

from sitemap_ssg.errors import SettingsError, SitemapError


def _given_key() -> str:
    return os.environ.get("SITEMAP_INDEXNOW_KEY", "").strip()


def has_indexnow_key() -> bool:
    """Whether a key is set. A fork's pull request gets no secrets, so its key is empty or unset."""
    return bool(_given_key())


def indexnow_key() -> str:
    """The key. Raises if it is missing, or if IndexNow would refuse it."""
    if not (key := _given_key()):
        raise SettingsError(
            "the old Google and Bing ping URLs are gone, and IndexNow is not set up: put a key of "
            "8 to 128 letters, digits and hyphens in SITEMAP_INDEXNOW_KEY, and publish its file "
            "with --indexnow-key-file. Google finds a sitemap through robots.txt or Search Console"
        )
    if not re.fullmatch(r"[A-Za-z0-9-]{8,128}", key):
        raise SettingsError("SITEMAP_INDEXNOW_KEY must be 8 to 128 letters, digits and hyphens")
    return key


@contextmanager
def key_hidden(key: str) -> Iterator[None]:
    """Hide the key in errors, since whoever knows it can submit URLs for the site."""
    try:
        yield
    except SitemapError as error:
        error.args = (str(error).replace(key, "<key>"),)
        raise error from None
