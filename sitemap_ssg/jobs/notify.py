"""Tell search engines what changed, through IndexNow."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, Unpack

from msgspec import structs

from sitemap_ssg import limits
from sitemap_ssg.base import urls
from sitemap_ssg.base.log import Log, Say, count, say_as_warning, some
from sitemap_ssg.errors import SitemapError
from sitemap_ssg.model.diff import Diff
from sitemap_ssg.settings import Settings
from sitemap_ssg.settings.jobs import settings_for
from sitemap_ssg.settings.keywords import NotifyKeywords
from sitemap_ssg.settings.secrets import indexnow_key, key_hidden

if TYPE_CHECKING:
    from sitemap_ssg.web.response import Response

_REFUSAL_CHARACTERS_SHOWN = 200
_ACCEPTED = (200, 202)
_MEANINGS = {
    200: "received",
    202: "received; the key is still to be checked",
    400: "the request was malformed",
    403: "the key is not valid; is its file published?",
    422: "a URL is not on the key's host, or not below the key file",
    429: "too many requests; try again later",
}


def notify(
    changed: Iterable[str],
    *,
    say: Say = say_as_warning,
    settings: Settings | None = None,
    **options: Unpack[NotifyKeywords],
) -> str:
    """Send URLs, such as `diff(old, new).urls`, to IndexNow, and return its answer.

    The key is SITEMAP_INDEXNOW_KEY. Its file is taken to be at `base_url`, or else at each host's
    root. A URL outside that folder is left out, with a warning. If IndexNow refuses a batch, the
    other batches are still sent before the error is raised.
    """
    from sitemap_ssg.web.http import Client

    settings, key = settings_for("notify", options, settings), indexnow_key()
    wanted = covered_by_key(changed, settings.base_url, say)
    sent, answers, refusals = 0, list[str](), list[str]()
    # IndexNow must not get the site's password, and its certificate is always checked.
    plain = Settings(timeout=settings.timeout, user_agent=settings.user_agent)
    with key_hidden(key), Client(plain, settings.indexnow_endpoint) as client:
        for request in _requests(wanted, key, settings.base_url):
            response = client.post_json(settings.indexnow_endpoint, request)
            answer = _answer(response, key)
            if response.status in _ACCEPTED:
                sent += len(request["urlList"])
                answers.append(answer)
            else:
                refusals.append(f"{request['host']}: {answer}")
            if not response.status:  # No answer came, and further requests would wait as long.
                break
        if refusals:
            raise SitemapError(
                f"IndexNow took {sent:,} of {count(len(wanted), 'URL')}; "
                + some(dict.fromkeys(refusals))
            )
    if not sent:
        return "nothing to IndexNow, as no URL changed"
    return f"{count(sent, 'URL')} to IndexNow: {', '.join(dict.fromkeys(answers))}"


def covered_by_key(changed: Iterable[str], key_folder: str | None, say: Say) -> list[str]:
    """The URLs that may be sent. A URL outside the key's folder would fail its whole batch."""
    covered, outside = list[str](), list[str]()
    for url in map(urls.checked, changed):
        if key_folder and _host(url) == _host(key_folder) and urls.below(key_folder, url) is None:
            outside.append(url)
        else:
            covered.append(url)
    if outside:
        say("warning", f"left out what is not below the key file in {key_folder}: {some(outside)}")
    return covered


def _host(url: str) -> str:
    return urls.origin(url).partition("://")[2]


def _requests(wanted: list[str], key: str, key_folder: str | None) -> Iterator[dict[str, Any]]:
    by_host: dict[str, list[str]] = {}
    for url in wanted:
        by_host.setdefault(_host(url), []).append(url)
    for host, listed in by_host.items():
        is_in_subfolder = key_folder and urls.below(f"https://{host}/", key_folder)
        location = {"keyLocation": f"{key_folder}{key}.txt"} if is_in_subfolder else {}
        for start in range(0, len(listed), limits.INDEXNOW_BATCH):
            batch = listed[start : start + limits.INDEXNOW_BATCH]
            yield {"host": host, "key": key, "urlList": batch} | location


def _answer(response: "Response", key: str) -> str:
    body = " ".join(response.read().decode(errors="replace").replace(key, "<key>").split())
    if not response.status:
        return response.problem
    answer = f"HTTP {response.status} ({_MEANINGS.get(response.status, 'unexpected')})"
    if response.status in _ACCEPTED:
        return answer
    return f"{answer} {body[:_REFUSAL_CHARACTERS_SHOWN]}"


def after_writing(
    changes: Diff, listed: Iterable[str], key_url: str | None, settings: Settings, log: Log
) -> str:
    """Send the URLs in which the sitemap just written differs from the one that it replaced."""
    # The file that was replaced may have been another site's, or a preview's.
    hosts = set(map(urls.origin, listed))
    changed = [url for url in changes.urls if urls.origin(url) in hosts]
    changed = covered_by_key(changed, key_url, lambda _, text: log.warn(text))
    try:
        return notify(changed, settings=structs.replace(settings, base_url=key_url))
    except SitemapError as error:
        raise SitemapError(
            f"the sitemap was written, but {error}; send its URLs later with sitemap notify"
        ) from None
