"""Files and the pipes that may stand in for them."""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from sitemap_ssg import limits
from sitemap_ssg.base import paths
from sitemap_ssg.base.credentials import redact
from sitemap_ssg.errors import file_errors

Location = str | os.PathLike[str]
"""A file's path, `-` for standard input, or an http(s) URL."""


@contextmanager
def open_input(location: Location) -> Iterator[tuple[IO[bytes], str]]:
    """Open a file or standard input. Yields the stream, and its name for messages."""
    name = os.fspath(location)
    with file_errors("read", redact(name)):
        if name == "-":
            yield sys.stdin.buffer, "standard input"
        else:
            with open(name, "rb") as file:
                yield file, name


@contextmanager
def open_seekable(location: Location) -> Iterator[tuple[IO[bytes], str]]:
    """Like `open_input`, but a pipe is copied to a file, up to just past a sitemap's limit."""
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
        try:
            sys.stdout.buffer.write(data)
            sys.stdout.buffer.flush()
        except OSError as error:
            if is_closed_pipe(error):
                raise BrokenPipeError from error
            raise


def is_closed_pipe(error: OSError) -> bool:
    """Whether a write failed because its reader has gone. Windows calls that an invalid value."""
    is_invalid = error.errno == errno.EINVAL and not error.filename
    return isinstance(error, BrokenPipeError) or (is_invalid and paths.is_windows())
