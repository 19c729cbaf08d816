"""The cookies of one run."""

from collections import defaultdict
from http.cookies import SimpleCookie

from aiohttp import CookieJar
from yarl import URL

from sitemap_ssg import limits
from sitemap_ssg.base import languages, urls


class Cookies:
    """Gives a cookie back only to the origin that set it, whatever domain it names."""

    def __init__(self) -> None:
        # "Unsafe" lets a site at an IP address have cookies.
        self._jars: dict[str, CookieJar] = defaultdict(
            lambda: CookieJar(unsafe=True, quote_cookie=False)
        )

    def for_url(self, url: str) -> dict[str, str]:
        """The values to send there, by name."""
        jar = self._jars.get(urls.origin(url))
        found = jar.filter_cookies(URL(url, encoded=True)) if jar else {}
        return {name: cookie.coded_value for name, cookie in found.items()}

    def keep(self, url: str, cookies: SimpleCookie) -> None:
        """Take those that the answer from `url` sets."""
        for name, cookie in cookies.items():
            # After one visit to /fr/, such a cookie would turn every later page into French.
            if languages.is_language_folder(cookie.value):
                continue
            jar = self._jars[urls.origin(url)]
            others = (one for one in jar if one.key != name)
            size = sum(len(f"{one.key}={one.coded_value}; ") for one in (*others, cookie))
            if size <= limits.COOKIE_BYTES:  # Servers refuse a request with too long a header.
                jar.update_cookies({name: cookie}, URL(url, encoded=True))
