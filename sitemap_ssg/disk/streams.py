"""Files and the pipes that may stand in for them."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from sitemap_ssg import limits
from sitemap_ssg.base import urls
from sitemap_ssg.errors import file_errors

Location = str | os.PathLike[str]
"""A file's path, `-` for standard input, or an http(s) URL."""


@contextmanager
def open_input(location: Location) -> Iterator[tuple[IO[bytes], str]]:
    """A file or standard input, and what to call it."""
    name = os.fspath(location)
    with file_errors("read", urls.redact(name)):
        if name == "-":
            yield sys.stdin.buffer, "standard input"
        else:
            with open(name, "rb") as file:
                yield file, name


@contextmanager
def open_seekable(location: Location) -> Iterator[tuple[IO[bytes], str]]:
    """As `open_input`, with a pipe copied aside, as far as a sitemap may reach."""
    with open_input(location) as (file, name):
        if file.seekable():
            yield file, name
            return
        from tempfile import TemporaryFile

        with TemporaryFile() as copy:
            while copy.tell() <= limits.SITEMAP_BYTES and (chunk := file.read(limits.MB)):
                copy.write(chunk)
            copy.seek(0)
            yield copy, name


def print_bytes(data: bytes) -> None:
    """Write to standard output."""
    with file_errors("write", "standard output"):
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
