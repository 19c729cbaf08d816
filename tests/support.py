"""What the tests share: sites on disk, the command, git, and servers on loopback."""

import gzip
import json
import os
import re
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import cache
from http.server import BaseHTTPRequestHandler, SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from pathlib import Path
from time import monotonic, sleep
from urllib.parse import urlsplit

import pytest
from click.testing import CliRunner
from lxml import etree

from sitemap_ssg.cli import main

BASE = "https://example.com/"
ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"
COMMAND = [sys.executable, "-m", "sitemap_ssg"]
NAMESPACE = 'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"'
NOINDEX = '<meta name="robots" content="noindex">'

# A test with this mark skips where the thing is missing, and fails there in CI: see conftest.py.
needs_shared = pytest.mark.requires(
    SHARED.is_dir(),
    reason="../shared is not here: no sitemap is held to the schemas, and no public one is read",
)


def needs(program):
    is_here = shutil.which(program) is not None
    return pytest.mark.requires(is_here, reason=f"{program} is not installed")


def unavailable(reason):
    """Skip; but in CI fail, since nobody there would notice what went untested."""
    if os.environ.get("CI") == "true":
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)


_numbers = count()


def html(body=None, head="", lang="en"):
    """A whole page. With no `body` it has a text of its own, and so is no other's twin."""
    body = f"Text {next(_numbers)}" if body is None else body
    return f'<!DOCTYPE html><html lang="{lang}"><head>{head}</head><body>{body}</body></html>'


def pages(*names):
    return {name: html() for name in names}


def canonical(url):
    return f'<link rel="canonical" href="{url}">'


def links(*hrefs):
    return "".join(f'<a href="{href}">link</a>' for href in hrefs)


def json_ld(value):
    return f'<script type="application/ld+json">{json.dumps(value)}</script>'


def urlset(*entries):
    """Each entry is a URL, or the XML inside a <url>."""
    inner = (entry if entry.startswith("<") else f"<loc>{entry}</loc>" for entry in entries)
    extensions = (
        'xmlns:xhtml="http://www.w3.org/1999/xhtml" '
        'xmlns:image="http://www.google.com/schemas/sitemap-image/1.1" '
        'xmlns:video="http://www.google.com/schemas/sitemap-video/1.1" '
        'xmlns:news="http://www.google.com/schemas/sitemap-news/0.9"'
    )
    body = "".join(f"<url>{text}</url>\n" for text in inner)
    declaration = '<?xml version="1.0" encoding="UTF-8"?>'
    return f"{declaration}\n<urlset {NAMESPACE} {extensions}>\n{body}</urlset>"


def index(*children):
    body = "".join(f"<sitemap><loc>{child}</loc></sitemap>\n" for child in children)
    return f"<sitemapindex {NAMESPACE}>\n{body}</sitemapindex>"


def write(folder, files):
    for name, content in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return Path(folder)


def snapshot(folder):
    return {str(path): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def sitemap(*arguments, status=0, stdin=None):
    result = CliRunner().invoke(
        main, [*map(str, arguments)], input=stdin, catch_exceptions=False, prog_name="sitemap"
    )
    assert result.exit_code == status, result.output
    return result


def run(*command, cwd=None, status=0, **variables):
    result = subprocess.run(
        [*map(str, command)],
        cwd=cwd,
        env=os.environ | variables,
        capture_output=True,
        encoding="utf-8",
        timeout=150,
    )
    assert result.returncode == status, result.stdout + result.stderr
    return result.stdout + result.stderr


@cache
def _schema():
    return etree.XMLSchema(etree.parse(SHARED / "schemas/all.xsd"))


def xml(path):
    """A written sitemap, read by lxml alone, and held to the official schemas if they are here.

    Where they are not, the tests in sitemaps/test_schemas.py say so: they skip, and in CI fail.
    """
    data = Path(path).read_bytes()
    root = etree.fromstring(gzip.decompress(data) if str(path).endswith(".gz") else data)
    if SHARED.is_dir() and len(root):
        _schema().assertValid(root)
    return root


def locs(path):
    return [loc.text for loc in xml(path).findall("*/{*}loc")]


def paths(path, base=BASE):
    return [url.removeprefix(base) for url in locs(path)]


def field(path, name, base=BASE):
    return {
        url.findtext("{*}loc").removeprefix(base): url.findtext(f"{{*}}{name}") for url in xml(path)
    }


def hreflang(path, base=BASE):
    found = {url.findtext("{*}loc").removeprefix(base): url.findall("{*}link") for url in xml(path)}
    return {
        page: {link.get("hreflang"): link.get("href").removeprefix(base) for link in links}
        for page, links in found.items()
        if links
    }


def reasons(result, base=BASE):
    """From a `Sitemap` or a report's path."""
    if isinstance(result, str | Path):
        skipped = json.loads(Path(result).read_bytes())["skipped"]
        return {one["url"].removeprefix(base): one["reason"] for one in skipped}
    return {one.url.removeprefix(base): one.reason for one in result.skipped}


def listed(result, base=BASE):
    return [entry.url.removeprefix(base) for entry in result.entries]


def llms_sections(path, base=BASE):
    """An llms.txt as the format's reference parser reads it: the last section of a name wins."""
    parts = re.split(r"^## (.*)$", Path(path).read_text(encoding="utf-8"), flags=re.M)[1:]
    link = re.compile(rf"^- \[([^]]+)\]\({re.escape(base)}([^)]*)\)", re.M)
    return {name: link.findall(text) for name, text in zip(parts[::2], parts[1::2], strict=True)}


def git(folder, *arguments, **variables):
    identity = "-c user.name=Test -c user.email=test@example.com -c protocol.file.allow=always"
    # Otherwise each commit starts a second process, to see whether the repository needs tidying.
    no_upkeep = "-c", "maintenance.auto=false"
    return run("git", *identity.split(), *no_upkeep, *arguments, cwd=folder, **variables)


def commit(folder, day, files=None):
    write(folder, files or {})
    if not Path(folder, ".git").exists():
        git(folder, "init", "-b", "main", "--template=")  # It need not copy the sample hooks.
    git(folder, "add", "-A")
    moment = f"{day}T12:00:00Z"
    git(folder, "commit", "-m", day, GIT_AUTHOR_DATE=moment, GIT_COMMITTER_DATE=moment)


def manuals_hook(page):
    """The example of the site's own code on that page of the manual."""
    section = (ROOT / "docs" / page).read_text(encoding="utf-8").partition("## Your own code")[2]
    return section.partition("```python\n")[2].partition("```")[0]


def noon(day):
    return f"{day}T12:00:00Z"


def eventually(condition, seconds=30):
    deadline = monotonic() + seconds
    while not condition():
        assert monotonic() < deadline, "it never happened"
        sleep(0.05)


class Routes(BaseHTTPRequestHandler):
    """Answers from `server.routes`.

    A route is a body, (status, headers, body), or a function of the request that gives either.
    """

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.seen.append((self.path, dict(self.headers), self.body))
        route = self.server.routes.get(
            self.path, self.server.routes.get("*", (404, {}, "Not found"))
        )
        answer = route(self) if callable(route) else route
        if answer is None:
            self.close_connection = True
            return
        status, headers, body = answer if isinstance(answer, tuple) else (200, {}, answer)
        body = body if isinstance(body, bytes) else body.encode()
        self.send_response(status)
        for name, value in (
            {"Content-Type": "text/html", "Content-Length": len(body)} | headers
        ).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET  # noqa: N815

    def log_message(self, *arguments):
        pass


class Files(SimpleHTTPRequestHandler):
    def translate_path(self, path):
        # As a proxy, it is asked for whole URLs.
        return super().translate_path(urlsplit(path).path)

    def log_message(self, *arguments):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request, address):
        """Clients hang up on purpose."""

    @property
    def paths(self):
        return [path for path, _, _ in self.seen]


@contextmanager
def serving(handler, routes=None, tls=None):
    with Server(("127.0.0.1", 0), handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.routes, server.seen = routes, []
        scheme = "https" if tls else "http"
        server.url = f"{scheme}://127.0.0.1:{server.server_port}/"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


PELICAN_PYTHON = os.environ.get("SITEMAP_TEST_PELICAN_PYTHON")
needs_pelican = pytest.mark.requires(
    bool(PELICAN_PYTHON), reason="Pelican has its own environment; use scripts/dev.py test"
)
