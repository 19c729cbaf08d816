"""Every limit, in one place. The manual's table of limits is checked against this module."""

from typing import Literal

MB = 1024 * 1024

# The protocol's.
URLS_PER_FILE = 50_000
BYTES_PER_FILE = 50 * MB
URL_LENGTH = 2_048
IMAGES_PER_PAGE = 1_000
NEWS_PER_FILE = 1_000
NEWS_HOURS = 48
VIDEO_TITLE = 100
VIDEO_DESCRIPTION = 2_048
VIDEO_CATEGORY = 256
VIDEO_SECONDS = 28_800
VIDEO_TAGS = 32
INDEXNOW_BATCH = 10_000
Changefreq = Literal["always", "hourly", "daily", "weekly", "monthly", "yearly", "never"]

# Ours: set above what real sites bring, so that broken input ends quickly.
PAGE_BYTES = 64 * MB
SITEMAP_BYTES = 256 * MB
ENTRY_BYTES = 8 * MB
DATA_FILE_BYTES = 64 * MB
ROBOTS_BYTES = 1 * MB
INDEX_DEPTH = 10
INDEX_CHILDREN = 50_000
NESTING = 100
YAML_ALIAS_VALUES = 1_000_000
REDIRECTS = 10
ROBOTS_REDIRECTS = 5
RETRIES = 3
RETRY_AFTER_SECONDS = 60
CRAWL_DELAY_SECONDS = 60
CRAWL_CLICKS = 500
CRAWL_REQUESTS = 200_000
CRAWL_QUERIES_PER_PATH = 5_000
CRAWL_REPEATED_SEGMENTS = 5
HOST_FILE_BYTES = 4 * MB
HOST_RULES = 20_000
HOST_WILDCARD_RULES = 1_000
HOST_PATTERN_LENGTH = 1_000
HOST_PATTERN_STEPS = 200
HOST_SITES = 100


def megabytes(size: int) -> str:
    """A size as messages give it."""
    return f"{size // MB} MB"
