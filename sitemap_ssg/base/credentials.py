"""Keep the user and password of a URL out of messages, even if they were typed unescaped."""

import re

from sitemap_ssg.errors import SettingsError

# A URL that has been through `pathlib` has only one slash after its scheme.
_AFTER_SCHEME = r"(?:(?<=://)|(?<=http:/)(?!/)|(?<=https:/)(?!/))"
_IN_TEXT = re.compile(
    # After a colon that starts no port, anything up to the last `@` may be the password.
    rf"{_AFTER_SCHEME}(?:[^/\s:\[]*+:(?!\d+(?:[/?#\s]|\W\s)|\s).{{0,2000}}"
    r"|[^/\s]*|[^/\s:]*+:[^/@\n]*)@"
    r"|(?<![\w/:.-])(?!mailto:)[\w.-]{2,}+:(?!//|\d+[:/])\S{1,2000}@"
)
_AT_PAST_THE_HOST = re.compile(r"\s*\w+://([^/\\?#]*:[^/\\?#]*)(?=[/\\?#])(.*)@", re.S)
_THIS_MACHINE = re.compile(r"(.*@)?(localhost|127(\.\d+){3}|\[::1\]):\d+")


def redact(text: str) -> str:
    """Text without the user and password of any URL in it."""
    return _IN_TEXT.sub("", text) if "@" in text else text


def require_clear(typed: str) -> None:
    """Refuse a URL such as `https://bob:12/ab@example.com`, whose host would be `bob`.

    The rest of the password would be taken for its path, and so be shown and sent.
    """
    match = _AT_PAST_THE_HOST.match(typed)
    if match is None or _THIS_MACHINE.fullmatch(match[1]):
        return
    host, path = match[1].rpartition("@")[2], match[2]
    is_handle = path.endswith("/") and re.fullmatch(r"[\w-]+(\.[\w-]+)+(:\d+)?", host)
    if not is_handle:  # A handle, as in `https://example.com:8080/@ann`, is no password.
        raise SettingsError(
            "cannot tell where the address's password ends; in a password write / as %2F, "
            "? as %3F and # as %23, and in a path write @ as %40"
        )
