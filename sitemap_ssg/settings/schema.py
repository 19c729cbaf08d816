"""Every setting, defined once.

The flags, the config checks, the plugins' options and the reference all come from here.
"""

import re
from collections.abc import Callable
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any, Literal, get_args

from msgspec import Meta, Struct

from sitemap_ssg import limits
from sitemap_ssg.base import date_names, urls
from sitemap_ssg.base.credentials import redact
from sitemap_ssg.base.log import quoted
from sitemap_ssg.errors import InvalidValueError, SettingsError
from sitemap_ssg.version import __version__

if TYPE_CHECKING:
    from sitemap_ssg.model.entry import Entry


class Group(StrEnum):
    """The heading under which the help and the reference show a setting."""

    OUTPUT = "Output"
    PUBLISHING = "With the sitemap"
    MAIL = "Mail"
    ADDRESS = "Address"
    SELECTION = "Selection"
    CONTENT = "Content"
    FOLDER = "Folders"
    CRAWL = "Crawling"
    NETWORK = "Network"
    READING = "Indexes"
    MESSAGES = "Messages"
    CONFIG_ONLY = "Config only"


class Option(Struct, frozen=True):
    """How a setting is shown and checked."""

    group: Group
    help: str
    metavar: str = ""
    short: str = ""
    check: Callable[[Any], Any] | None = None
    """Takes the value, or each item of a list, and returns it tidied or raises."""
    unset: str = ""
    """For the help and the reference: what happens by default, if the value does not show it."""

    @property
    def is_path(self) -> bool:
        """Whether the value names a file or a folder, as its metavar shows."""
        return self.metavar in ("FILE", "DIR")


def _regex(text: str) -> str:
    try:
        re.compile(text)
    except (re.error, OverflowError, RecursionError) as error:
        raise SettingsError(f"{quoted(text)} is not a regular expression: {error}") from error
    return text


def _path_glob(text: str) -> str:
    if urls.is_web(text):
        raise SettingsError(
            f"{quoted(text)} is a whole URL; write its path below the base URL, such as /guide/old/"
        )
    return text


def _one_line(text: str) -> str:
    if not text.isprintable():
        raise SettingsError(f"{quoted(text)} must be one line of text")
    return text


def _public_url(text: str) -> str:
    if redact(text) != text:
        raise SettingsError("every sitemap would show this address; leave its password out")
    return _one_line(text)


def _email(text: str) -> str:
    if not re.fullmatch(r"[^\s@<>,;\"():\[\]\\]+@[\w.-]+", text):
        raise SettingsError(f"{quoted(text)} is not an email address")
    return text


def _smtp(text: str) -> str:
    if re.match(r"\w+://.*:.*@", text):
        raise SettingsError("keep the password out of the URL; put it in SITEMAP_SMTP_PASSWORD")
    if not re.fullmatch(r"smtps?://(\S+@)?([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?/?", text):
        raise SettingsError(
            "write it like smtp://user@mail.example.com:587, or smtps:// for port 465"
        )
    return text


def _commit(text: str) -> str:
    if not re.fullmatch(r"[0-9a-f]{7,64}", text):
        raise SettingsError(
            f"{quoted(text)} is not a commit's hash, or its first seven digits or more"
        )
    return text


def _user(text: str) -> str:
    if ":" in text:
        raise SettingsError("give the name alone; put the password in SITEMAP_PASSWORD")
    return _one_line(text)


def _header(text: str) -> str:
    found = re.fullmatch(r"([\w!#$%&'*+.^`|~-]+):\s*(.+)", text.strip(), re.ASCII)
    if not (found and found[2].isprintable()):  # The text is a secret, so it is not shown.
        raise SettingsError('write it like "Name: value", on one line; is the value empty?')
    return f"{found[1]}: {found[2]}"


Count = Annotated[int, Meta(ge=0)]
Seconds = Annotated[float, Meta(ge=0, le=10**7)]
Texts = tuple[str, ...]
HostName = Literal["netlify", "cloudflare", "vercel", "firebase", "github", "gitlab", "none"]
Format = Literal["xml", "txt", "html", "rss", "atom", "mrss"]


_NO_LIMIT = "no limit"
_MEDIA_AND_ARCHIVES = (
    "7z apk avi avif bin bmp bz2 css deb dmg eot exe flac gif gz ico iso jar jpeg jpg js m4a m4v "
    "map mjs mkv mov mp3 mp4 mpeg mpg msi ogg ogv otf png rar rpm svg tar tgz tif tiff ttf wasm "
    "wav webm webp whl wmv woff woff2 xz zip zst"
)
_DOCUMENT_TYPES = (
    r"pdf|msword|ms-excel|ms-powerpoint|officedocument|opendocument|rtf|force-download|x-download"
)


class Rule(Struct, frozen=True, forbid_unknown_fields=True):
    """Priority and change frequency for the pages that a glob matches."""

    match: str
    priority: Annotated[float, Meta(ge=0, le=1)] | None = None
    changefreq: limits.Changefreq | None = None


# Laid out by hand, because the formatter would spread each setting over many lines. Each has its
# name and type, then its group and help, then any further arguments and its default.
# fmt: off
class Settings(Struct, frozen=True, kw_only=True):
    """All settings, checked. Build one with `parse_settings`."""

    output: Annotated[str | None, Option(
        Group.OUTPUT, "Where to write; - is standard output.", "FILE", "-o",
        unset="`sitemap.xml`, in the built site or else in the working folder")] = None
    format: Annotated[Format | None, Option(
        Group.OUTPUT, "The format to write.",
        short="-f", unset="by the output's extension, or else `xml`; `txt` in `convert`")] = None
    compress: Annotated[bool, Option(
        Group.OUTPUT, "Write gzip, and add .gz to the name.", short="-z")] = False
    pretty: Annotated[bool, Option(
        Group.OUTPUT, "Indent the XML.")] = True
    style: Annotated[bool, Option(
        Group.OUTPUT, "Add a stylesheet, so that the XML reads well in a browser.")] = False
    xsl: Annotated[str | None, Option(
        Group.OUTPUT, "Refer to an XSL stylesheet of your own.", "URL", check=_public_url)] = None
    max_urls_per_file: Annotated[Annotated[int, Meta(ge=1, le=limits.URLS_PER_FILE)], Option(
        Group.OUTPUT, "Split the sitemap into files of at most this many URLs, under an index.",
        "N", "-m")] = limits.URLS_PER_FILE
    split_by: Annotated[Literal["none", "section", "language"], Option(
        Group.OUTPUT, "Write a file for each top folder or language, under one index, so that "
        "Search Console shows how well each is indexed.")] = "none"
    force: Annotated[bool, Option(
        Group.OUTPUT, "Replace files that are in the way, and write even if most of the "
        "published URLs would go.")] = False

    update_robots: Annotated[bool, Option(
        Group.PUBLISHING, "Name the sitemap in robots.txt, in a Sitemap: line.")] = False
    llms_txt: Annotated[bool, Option(
        Group.PUBLISHING, "Also write llms.txt: the listed pages by section, with their titles and "
        "descriptions, for language models.")] = False
    llms_full: Annotated[bool, Option(
        Group.PUBLISHING, "Also write llms-full.txt: the main content of the pages of llms.txt, "
        "as Markdown.")] = False
    report: Annotated[str | None, Option(
        Group.PUBLISHING, "Write why each page is in or out, as .json or .html.", "FILE")] = None
    indexnow_key_file: Annotated[bool, Option(
        Group.PUBLISHING, "Write the IndexNow key file, from SITEMAP_INDEXNOW_KEY, "
        "into the site's root.")] = False
    ping: Annotated[bool, Option(
        Group.PUBLISHING, "Send the changed URLs to IndexNow at once. Use it only when you write "
        "into a live web root.")] = False
    indexnow_endpoint: Annotated[str, Option(
        Group.PUBLISHING, "The IndexNow service to tell.",
        "URL", check=urls.checked)] = "https://api.indexnow.org/indexnow"
    email_report: Annotated[str | None, Option(
        Group.MAIL, "Mail the run's summary, or its failure, to this address.",
        "ADDRESS", check=_email)] = None
    email_from: Annotated[str | None, Option(
        Group.MAIL, "The mail's sender.",
        "ADDRESS", check=_email, unset="the recipient")] = None
    smtp: Annotated[str | None, Option(
        Group.MAIL, "The mail server, as smtp://user@host:587 or smtps://; "
        "the password is read from SITEMAP_SMTP_PASSWORD.", "URL", check=_smtp)] = None

    base_url: Annotated[str | None, Option(
        Group.ADDRESS, "The address that the site is published at.",
        "URL", check=urls.as_base, unset="found in the site, as in its canonical links")] = None
    url_style: Annotated[Literal["as-built", "clean", "bare", "slash"] | None, Option(
        Group.ADDRESS, "How to spell addresses. as-built keeps .html, clean drops it, bare drops "
        "the final slash too, and slash ends each address with a slash.",
        unset="as the site and its host spell them")] = None

    include: Annotated[Texts, Option(
        Group.SELECTION, "List only the pages that match this gitignore-style pattern.", "GLOB",
        unset="every page")] = ()
    exclude: Annotated[Texts, Option(
        Group.SELECTION, "Skip the pages that match this gitignore-style pattern.", "GLOB")] = ()
    exclude_regex: Annotated[Texts, Option(
        Group.SELECTION, "Skip the URLs whose path or query matches this regular expression.",
        "RE", check=_regex)] = ()
    allow_lost: Annotated[Texts, Option(
        Group.SELECTION, "Accept the loss of the URLs that match this gitignore-style pattern.",
        "GLOB", check=_path_glob)] = ()
    max_depth: Annotated[Count, Option(
        Group.SELECTION, "Go at most this many folders deep, or clicks deep in a crawl.",
        "N", "-d", unset=_NO_LIMIT)] = 0
    max_urls: Annotated[Count, Option(
        Group.SELECTION, "List at most this many URLs, shallowest first.",
        "N", "-u", unset=_NO_LIMIT)] = 0
    docs: Annotated[Literal["linked", "all", "none"], Option(
        Group.SELECTION, "Which PDF and Office documents to list.")] = "linked"
    orphans: Annotated[bool, Option(
        Group.SELECTION, "List the pages that the generator's sitemap leaves out, even if no page "
        "links to them.")] = False
    versions: Annotated[Literal["current", "all"], Option(
        Group.SELECTION, "Which versions to list, of a site that mike has deployed.")] = "current"
    canonical_only: Annotated[bool, Option(
        Group.SELECTION, "Skip pages whose canonical link names another page.")] = True
    respect_robots: Annotated[bool, Option(
        Group.SELECTION, "Obey robots.txt.")] = True

    images: Annotated[bool, Option(
        Group.CONTENT, "List the images of each page's main content.")] = True
    hreflang: Annotated[bool, Option(
        Group.CONTENT, "List each page's translations.")] = True
    videos: Annotated[bool, Option(
        Group.CONTENT, "List each page's videos.")] = False
    news: Annotated[bool, Option(
        Group.CONTENT, "Write the last 48 hours' news articles to sitemap-news.xml.")] = False
    lastmod: Annotated[bool, Option(
        Group.CONTENT, "Write each page's date.")] = True
    priority: Annotated[bool | None, Option(
        Group.CONTENT, "Give every page a priority by its depth. With --no-priority, no page "
        "gets one.",
        unset="by depth in `dir`, `crawl` and `tree`; elsewhere only where one is given")] = None
    state: Annotated[str | None, Option(
        Group.CONTENT, "Remember each page's content in this file, and move the page's date when "
        "the content changes. Give a URL below the base URL to keep the file on the live site.",
        "FILE")] = None

    kind: Annotated[Literal["build", "source"] | None, Option(
        Group.FOLDER, "Whether the folder is build output or a source tree.",
        unset="guessed from its files")] = None
    hosting: Annotated[HostName | None, Option(
        Group.FOLDER, "The web host whose redirects and headers apply. With none, no host's files "
        "are read.", unset="detected from the host's files and environment variables")] = None
    page_extensions: Annotated[Texts, Option(
        Group.FOLDER, "Extensions of pages besides html and htm, such as php.", "LIST")] = ()
    sources: Annotated[str | Literal[False] | None, Option(
        Group.FOLDER, "Where to look for a built site's sources, which give dates and front "
        "matter. --no-sources, or false, turns the search off.", "DIR",
        unset="the whole git work tree that holds the built folder")] = None
    ignore_commits: Annotated[Texts, Option(
        Group.FOLDER, "Commits that must not change any page's date. Those in "
        ".git-blame-ignore-revs are always ignored.", "LIST", check=_commit)] = ()
    explain_dates: Annotated[bool, Option(
        Group.FOLDER, "Like -v, and also name each file and commit considered for a date.",
        short="-vv")] = False
    page_dates: Annotated[bool, Option(
        Group.FOLDER, "Write each page's date into its <time data-lastmod> elements. A plugin "
        "also gives the date to the theme. This changes the built pages.")] = False
    page_date_format: Annotated[str, Option(
        Group.FOLDER, "How a page shows its date: full, long, medium, short, or a CLDR pattern "
        "such as d MMM y.", "FORMAT", check=date_names.checked_style)] = "long"

    sitemap_seeds: Annotated[bool, Option(
        Group.CRAWL, "Read the site's own sitemaps, for more pages and their dates.")] = True
    render: Annotated[bool, Option(
        Group.CRAWL, "Run each page's scripts in a headless browser; needs the extra [render].",
    )] = False
    max_requests: Annotated[Count, Option(
        Group.CRAWL, "Stop after this many requests, and write the pages found so far.", "N",
        unset=f"no limit of your own, but a crawl fails past {limits.CRAWL_REQUESTS:,}")] = 0
    time_limit: Annotated[Seconds, Option(
        Group.CRAWL, "Fail, and write nothing, if the crawl takes longer.", "SECONDS",
        unset=_NO_LIMIT)] = 0
    concurrency: Annotated[Annotated[int, Meta(ge=1, le=256)], Option(
        Group.CRAWL, "How many requests to make at a time.", "N")] = 4
    delay: Annotated[Seconds, Option(
        Group.CRAWL, "Pause between requests; 60/100 is 100 requests a minute.", "SECONDS",
        unset="no pause, unless robots.txt asks for one")] = 0
    query: Annotated[Literal["keep", "strip", "skip"], Option(
        Group.CRAWL, "What to do with URLs that have a query.")] = "keep"
    html_only: Annotated[bool, Option(
        Group.CRAWL, "Follow only folders and .html and .htm URLs, with no query.")] = False
    link_attrs: Annotated[Texts, Option(
        Group.CRAWL, "The HTML attributes that hold the links to follow.", "LIST",
        unset="`href` of `a` and `area`, and `src` of frames")] = ()
    scheme: Annotated[Literal["http", "https"] | None, Option(
        Group.CRAWL, "The scheme to write in the URLs.",
        unset="the one that the site answers on")] = None
    skip_extensions: Annotated[Texts, Option(
        Group.CRAWL, "Extensions never to download. This replaces the default list of media and "
        "archives.", "LIST")] = tuple(_MEDIA_AND_ARCHIVES.split())
    doc_types: Annotated[str, Option(
        Group.CRAWL, "The content types that count as documents. This replaces the default, which "
        "is PDF, Office, OpenDocument and forced downloads.", "RE", check=_regex)] = _DOCUMENT_TYPES

    user_agent: Annotated[str, Option(
        Group.NETWORK, "The User-Agent to send.",
        "TEXT", "-a", _one_line)] = f"sitemap-ssg/{__version__}"
    timeout: Annotated[Annotated[float, Meta(gt=0, le=10**7)], Option(
        Group.NETWORK, "How long one request may take.", "SECONDS")] = 30
    verify_ssl: Annotated[bool, Option(
        Group.NETWORK, "Check the site's TLS certificate.")] = True
    user: Annotated[str | None, Option(
        Group.NETWORK, "Sign in with basic auth. The password is read from SITEMAP_PASSWORD, or "
        "else asked for.", "NAME", check=_user)] = None
    auth_match: Annotated[str | None, Option(
        Group.NETWORK, "Send the password only to the paths that match this regular expression.",
        "RE", check=_regex, unset="every path of the site")] = None
    header: Annotated[Texts, Option(
        Group.NETWORK, "Send this header, only to the origin that you typed; it is never shown.",
        "'NAME: VALUE'", check=_header)] = ()

    recursive: Annotated[bool, Option(
        Group.READING, "Follow an index to the sitemaps that it names.", short="-r")] = False
    recursive_depth: Annotated[Count, Option(
        Group.READING, "Follow indexes only this many levels down. This implies -r.", "N",
        unset=f"no limit of your own, but at most {limits.INDEX_DEPTH} levels")] = 0

    verbose: Annotated[bool, Option(
        Group.MESSAGES, "Say more: for a sitemap, why each page is in or out.", short="-v")] = False
    quiet: Annotated[bool, Option(
        Group.MESSAGES, "Print only warnings and errors.", short="-q")] = False

    rules: Annotated[tuple[Rule, ...], Option(
        Group.CONFIG_ONLY, "Priorities and change frequencies for groups of pages. Each rule has "
        "match, which is a glob, and priority or changefreq. The last matching rule wins.")] = ()
    extra_urls: Annotated[tuple[str | dict[str, Any], ...], Option(
        Group.CONFIG_ONLY, "More URLs to list, absolute or below the base URL. Each is a URL, or a "
        "table of url and other fields of an entry, such as lastmod.")] = ()
    extra_sitemaps: Annotated[Texts, Option(
        Group.CONFIG_ONLY, "The URLs of other sitemaps that this site's index should name.")] = ()

    @property
    def follows_indexes(self) -> bool:
        """Whether to read the sitemaps that an index names. Giving a depth implies it."""
        return self.recursive or self.recursive_depth > 0

    def extra_entries(self, base_url: str) -> list["Entry"]:
        """The `extra_urls` as entries, with their URLs in full."""
        from sitemap_ssg.model.entry import Entry

        tables = (one if isinstance(one, dict) else {"url": one} for one in self.extra_urls)
        try:
            return [Entry.from_dict(table).checked(base_url) for table in tables]
        except InvalidValueError as error:
            raise SettingsError(f"extra_urls: {error}") from error
# fmt: on


TYPES: dict[str, Any] = Settings.__annotations__
OPTIONS: dict[str, Option] = {name: get_args(hint)[-1] for name, hint in TYPES.items()}
