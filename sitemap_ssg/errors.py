"""The errors that callers see. Each message names the cause and, if there is one, the fix."""

from collections.abc import Container, Iterable, Iterator
from contextlib import contextmanager


class SitemapError(Exception):
    """The root of every error that this package raises."""


class SettingsError(SitemapError):
    """A flag, a setting or an argument is wrong."""


class NoBaseUrlError(SettingsError):
    """Nothing says where the site is published."""


class NothingToListError(SitemapError):
    """No page is left for the sitemap."""


class BadFileError(SitemapError):
    """A file was there to be read, and is not what it should be."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line


class InvalidValueError(SitemapError, ValueError):
    """A URL, a date or another value is not one that a sitemap can hold."""


@contextmanager
def file_errors(action: str, name: object) -> Iterator[None]:
    """Turn an `OSError` into a `SitemapError` that says "cannot <action> <name>"."""
    try:
        yield
    except BrokenPipeError:
        raise  # A reader such as `head` has closed the pipe, which is not a failure.
    except OSError as error:
        raise SitemapError(f"cannot {action} {name}: {error.strerror or error}") from error


def first_unknown(words: Iterable[str], known: Container[str]) -> str | None:
    """The first unknown word, or None. An empty word is given as `''`, so that it is truthy."""
    return next((word or "''" for word in words if word not in known), None)


def suggestion(word: str, known: Iterable[str]) -> str:
    """The "; did you mean ...?" that ends a message about a typo; empty if no word is close."""
    from difflib import get_close_matches

    nearest = get_close_matches(word, list(known), n=1, cutoff=0.5)
    return f"; did you mean '{nearest[0]}'?" if nearest else ""
