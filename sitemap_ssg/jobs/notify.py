"""Tell search engines what changed, through IndexNow."""

from collections.abc import Iterable
from typing import Unpack

from msgspec import structs

from sitemap_ssg import limits
from sitemap_ssg.base import urls
from sitemap_ssg.base.log import count
from sitemap_ssg.errors import SitemapError
from sitemap_ssg.model.diff import Diff
from sitemap_ssg.settings import Settings
from sitemap_ssg.settings.jobs import settings_for
from sitemap_ssg.settings.keywords import NotifyKeywords
from sitemap_ssg.settings.secrets import indexnow_key, key_hidden

_MEANINGS = {
    200: "received",
    202: "received; the key is still to be checked",
    400: "the request was malformed",
    403: "the key is not valid; is its file published?",
    422: "a URL is not on the key's host, or not below the key file",
    429: "too many requests; try again later",
}


def notify(
    changed: Iterable[str], *, settings: Settings | None = None, **options: Unpack[NotifyKeywords]
) -> str:
    """Send URLs, such as `diff(old, new).urls`, to IndexNow, and return its answer.

    The key is SITEMAP_INDEXNOW_KEY. Its file is taken to be at `base_url`, or else at each host's
    root. A refusal raises.
    """
    from sitemap_ssg.web.http import Client

    settings, key = settings_for("notify", options, settings), indexnow_key()
    by_host: dict[str, list[str]] = {}
    for url in map(urls.checked, changed):
        by_host.setdefault(urls.origin(url).partition("://")[2], []).append(url)
    sent, answers = 0, dict[str, None]()
    # The site's password and its leave to skip TLS checks are not for this service.
    plain = structs.replace(Settings(), timeout=settings.timeout, user_agent=settings.user_agent)
    with key_hidden(key), Client(plain, settings.indexnow_endpoint) as client:
        for host, listed in by_host.items():
            for start in range(0, len(listed), limits.INDEXNOW_BATCH):
                batch = listed[start : start + limits.INDEXNOW_BATCH]
                payload = {"host": host, "key": key, "urlList": batch} | _key_location(
                    host, key, settings.base_url
                )
                response = client.post_json(settings.indexnow_endpoint, payload)
                said = " ".join(
                    response.read().decode(errors="replace").replace(key, "<key>").split()
                )[:200]
                answer = f"HTTP {response.status} ({_MEANINGS.get(response.status, 'unexpected')})"
                if response.status not in (200, 202):
                    problem = f"{answer} {said}".strip() if response.status else response.problem
                    raise SitemapError(
                        f"IndexNow did not take {count(len(batch), 'URL')}, "
                        f"after {sent:,} sent: {problem}"
                    )
                sent, answers[answer] = sent + len(batch), None
    return (
        f"{count(sent, 'URL')} to IndexNow: {', '.join(answers)}"
        if sent
        else "nothing to IndexNow, as no URL changed"
    )


def _key_location(host: str, key: str, base: str | None) -> dict[str, str]:
    return (
        {"keyLocation": f"{base}{key}.txt"} if base and urls.below(f"https://{host}/", base) else {}
    )


def after_writing(
    changes: Diff, listed: Iterable[str], key_url: str | None, settings: Settings
) -> str:
    """Send the URLs in which the sitemap just written differs from the one that it replaced."""
    # The file that was replaced may have been another site's, or a preview's.
    hosts = set(map(urls.origin, listed))
    changed = [url for url in changes.urls if urls.origin(url) in hosts]
    try:
        return notify(changed, settings=structs.replace(settings, base_url=key_url))
    except SitemapError as error:
        raise SitemapError(
            f"the sitemap was written, but {error}; send its URLs later with sitemap notify"
        ) from None
