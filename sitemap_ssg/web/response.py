"""What a server answered."""

import re
import zlib
from collections.abc import AsyncIterator
from contextlib import ExitStack
from tempfile import SpooledTemporaryFile
from typing import IO

import aiohttp
from msgspec import Struct, field
from multidict import CIMultiDict

from sitemap_ssg import limits
from sitemap_ssg.base import urls
from sitemap_ssg.web.cookies import Cookies

_GZIP_START = 0x1F
_EITHER_HEADER = 32 + zlib.MAX_WBITS


class Response(Struct):
    """The outcome of a request. A failure is described in `problem`, not raised."""

    url: str
    status: int = 0
    """0 if there was no answer."""
    headers: CIMultiDict[str] = field(default_factory=CIMultiDict)
    body: IO[bytes] | None = None
    """The body of a successful answer, if it was wanted. The caller closes it.

    A body over the size limit is cut short, and `problem` says so.
    """
    problem: str = ""
    """What went wrong; empty for a success or a redirect."""
    is_final: bool = False
    """Asking again would not help."""
    cookies: Cookies = field(default_factory=Cookies)
    """The cookies that the page has got so far. Pass them on when following its redirect."""
    failed_origin: str = ""
    """For a rendered page: another origin that answered one of its scripts with an outage."""

    @property
    def is_outage(self) -> bool:
        """Whether the server failed, and so could not say whether the page exists."""
        return self.status in (0, 408, 429) or self.status >= 500

    @property
    def redirect(self) -> str | None:
        """The normalised URL that this answer redirects to, if it does."""
        if self.status not in (301, 302, 303, 307, 308):
            return None
        location = self.headers.get("Location")
        return urls.resolve(self.url, location) if location else None

    @property
    def is_temporary_redirect(self) -> bool:
        """Whether it redirects, and does not say that the page has moved for good."""
        return self.status in (302, 303, 307) and self.redirect is not None

    @property
    def content_type(self) -> str:
        """The media type in lower case, without parameters; empty if none was sent."""
        return self.headers.get("Content-Type", "").partition(";")[0].strip().lower()

    @property
    def charset(self) -> str | None:
        """The encoding that the Content-Type header names, if any."""
        match = re.search(
            r"charset=[\"']?([\w.:-]+)", self.headers.get("Content-Type", ""), re.I | re.ASCII
        )
        return match[1] if match else None

    def close(self) -> None:
        """Discard the body, which may be held in a temporary file."""
        if self.body:
            self.body.close()

    def peek(self, size: int = -1) -> bytes:
        """The body, or its first `size` bytes. It can still be read afterwards."""
        if self.body is None:
            return b""
        data = self.body.read(size)
        self.body.seek(0)
        return data

    def read(self) -> bytes:
        """The whole body, or no bytes if there is none. This closes it, so call it only once."""
        if self.body is None:
            return b""
        with self.body:
            return self.body.read()


async def download(answer: aiohttp.ClientResponse, response: Response, limit: int) -> None:
    """Give `response` its body, or as much of it as `limit` allows."""
    with ExitStack() as unless_read:
        body = unless_read.enter_context(SpooledTemporaryFile(limits.MB))
        async for chunk in _inflated(answer):
            body.write(chunk)
            if body.tell() > limit:
                response.problem = f"the answer is over the limit of {limits.megabytes(limit)}"
                break
        unless_read.pop_all()
    body.seek(0)
    response.body = body


async def _inflated(answer: aiohttp.ClientResponse) -> AsyncIterator[bytes]:
    """The body's bytes, inflated. aiohttp could do this, but does not notice a cut-off gzip."""
    coding = answer.headers.get("Content-Encoding", "").strip().lower()
    if coding in ("br", "zstd"):
        raise ValueError(f"the answer is compressed with {coding}, which was not asked for")
    if coding not in ("gzip", "x-gzip", "deflate"):
        async for chunk in answer.content.iter_any():
            yield chunk
        return
    stream = None
    # Read small pieces, since each may grow a thousandfold before the size limit is checked.
    async for chunk in answer.content.iter_chunked(8192):
        # One gzip stream may follow another. Browsers ignore anything else after the end.
        while chunk and not (stream and stream.eof and chunk[0] != _GZIP_START):
            if stream is None or stream.eof:
                has_header = chunk[0] == _GZIP_START or chunk[0] & 0xF == zlib.DEFLATED
                stream = zlib.decompressobj(_EITHER_HEADER if has_header else -zlib.MAX_WBITS)
            yield stream.decompress(chunk)
            chunk = stream.unused_data
    if stream and not stream.eof:
        raise ValueError("the answer is cut off")
