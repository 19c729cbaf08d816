"""What a server answered."""

import re
from contextlib import ExitStack
from tempfile import SpooledTemporaryFile
from typing import IO

import aiohttp
from msgspec import Struct, field
from multidict import CIMultiDict

from sitemap_ssg import limits
from sitemap_ssg.base import urls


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

    @property
    def is_outage(self) -> bool:
        """The server could not say whether the page exists."""
        return self.status in (0, 408, 429) or self.status >= 500

    @property
    def redirect(self) -> str | None:
        """The normalised URL that this answer redirects to, if it does."""
        if self.status not in (301, 302, 303, 307, 308):
            return None
        location = self.headers.get("Location")
        return urls.resolve(self.url, location) if location else None

    @property
    def content_type(self) -> str:
        """The media type in lower case, without parameters; empty if none was sent."""
        return self.headers.get("Content-Type", "").partition(";")[0].strip().lower()

    @property
    def charset(self) -> str | None:
        """The encoding that the Content-Type header names, if any."""
        found = re.search(
            r"charset=[\"']?([\w.:-]+)", self.headers.get("Content-Type", ""), re.I | re.ASCII
        )
        return found[1] if found else None

    def close(self) -> None:
        """Discard the body, which may be held in a temporary file."""
        if self.body:
            self.body.close()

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
        async for chunk in answer.content.iter_any():
            body.write(chunk)
            if body.tell() > limit:
                response.problem = f"the answer is over the limit of {limits.megabytes(limit)}"
                break
        unless_read.pop_all()
    body.seek(0)
    response.body = body
