"""From a page on disk to its facts."""

import os
from datetime import UTC, datetime

from msgspec import structs

from sitemap_ssg import limits
from sitemap_ssg.extract.html import Wanted, extract
from sitemap_ssg.model.content import Content


def read_html(job: tuple[str, Wanted]) -> Content:
    """The facts of the HTML file that the job names, or why it cannot be read."""
    location, wanted = job
    try:
        with open(location, "rb", buffering=0) as file:
            status = os.fstat(file.fileno())
            if status.st_size > limits.PAGE_BYTES:
                most = limits.megabytes(limits.PAGE_BYTES)
                return Content(unreadable=f"over the limit of {most} for a page")
            data = file.readall()
    except FileNotFoundError:
        return Content(unreadable="it vanished during the scan; is a build still running?")
    except OSError as error:
        return Content(unreadable=error.strerror or str(error))
    written = datetime.fromtimestamp(status.st_mtime, UTC)
    return structs.replace(extract(data, wanted), written=written)
