"""The cookies of one page: those that its redirects and its scripts set."""

import re
from contextlib import suppress
from http.cookies import CookieError, SimpleCookie

from aiohttp import CookieJar
from yarl import URL

from sitemap_ssg import limits
from sitemap_ssg.base import urls


class Cookies:
    """Gives a cookie back only to the origin that set it, whatever domain it names."""

    def __init__(self) -> None:
        self._jars: dict[str, CookieJar] = {}

    def for_url(self, url: str) -> dict[str, str]:
        """The values of the cookies to send to `url`, by name."""
        jar = self._jars.get(urls.origin(url))
        matching = jar.filter_cookies(URL(url, encoded=True)) if jar else {}
        return {name: cookie.coded_value for name, cookie in matching.items()}

    def for_scripts(self, url: str) -> dict[str, str]:
        """As `for_url`, without the cookies that are `HttpOnly`."""
        hidden = {kept.key for kept in self._jars.get(urls.origin(url), ()) if kept["httponly"]}
        return {name: value for name, value in self.for_url(url).items() if name not in hidden}

    def keep(self, url: str, cookies: SimpleCookie) -> None:
        """Store the cookies that the answer from `url` sets."""
        if (origin := urls.origin(url)) not in self._jars:
            # "Unsafe" lets a site at an IP address have cookies.
            self._jars[origin] = CookieJar(unsafe=True, quote_cookie=False)
        jar = self._jars[origin]
        for name, cookie in cookies.items():
            others = (kept for kept in jar if kept.key != name)
            size = sum(len(f"{kept.key}={kept.coded_value}; ") for kept in (*others, cookie))
            if size <= limits.COOKIE_BYTES:  # Servers refuse a request with too long a header.
                jar.update_cookies({name: cookie}, URL(url, encoded=True))

    def keep_from_scripts(self, url: str, header: str) -> None:
        """Store the new cookies in the `Cookie` header with which the browser asks for `url`."""
        cookies = SimpleCookie()
        for name, value in in_header(header).items() - self.for_url(url).items():
            with suppress(CookieError):  # Python refuses a few names that browsers allow.
                cookies[name] = value
                cookies[name].set(name, value, value)  # This keeps Python from adding quotes.
                cookies[name]["path"] = "/"
        self.keep(url, cookies)


def in_header(header: str) -> dict[str, str]:
    """The values in a `Cookie` header, by name."""
    return dict(re.findall(r"([^\s;=]+)=([^;]*)", header))
