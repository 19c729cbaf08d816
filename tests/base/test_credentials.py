"""No password in a URL is shown, however it is typed."""

from base64 import b64encode
from contextlib import suppress

import pytest

from samples import site
from sitemap_ssg import SitemapError, parse_settings
from sitemap_ssg.base.credentials import redact, require_clear
from sitemap_ssg.cli import main
from support import html, sitemap, snapshot, write

PASSWORDS = [
    *(f"hush{mark}hush" for mark in ("", *"/@#? :\\%[", "://")),
    *("hush@hush/hush", "/hush", "12/hush", "12#hush", "12?hush", "hush/", "hush" * 40),
]
COMMANDS = [
    "dir site --base-url http://{}/",
    "dir site --base-url {}",
    "dir site --base-url ftp://{}/",
    "dir site --base-url http://HOST/ --state http://{}/state.txt",
    "dir site --state ftp://{}/state.txt",
    "dir site --xsl http://{}/a.xsl",
    "dir site --indexnow-endpoint http://{}/",
    "dir site --email-report a@example.com --smtp smtp://{}",
    "dir site --email-report a@example.com --smtp smtp://me@{}",
    "dir site -o http://{}/a.xml",
    "dir site --sources http://{}/",
    "crawl http://{}/",
    "fetch http://{}/a.xml",
    "check http://{}/a.xml",
    "parse http://{}/a.xml",
]


@pytest.mark.parametrize("command", COMMANDS)
def test_no_command_shows_or_writes_a_password(command, serve, capsys):
    host = serve({}).url.split("/")[2]
    site()
    if command.startswith(("dir", "crawl")):
        command += " -v --report report.json"
    for password in PASSWORDS:
        # Were the user taken for the host, it would still be this machine.
        typed = f"a.localhost:{password}@{host}"
        arguments = [word.replace("HOST", host).format(typed) for word in command.split()]
        with suppress(SystemExit):
            main(arguments)
        assert "hush" not in f"{capsys.readouterr()} {snapshot('.')}", password


@pytest.mark.parametrize("name", ["base_url", "state", "indexnow_endpoint", "smtp", "format"])
def test_nor_does_an_error_that_a_plugin_or_a_program_gets(name):
    for password in ("hush/hush", "hush hush#hush", "hush" * 40 + "/"):
        with pytest.raises(SitemapError) as raised:
            parse_settings({name: f"https://bob:{password}@example.com/"})
        assert "hush" not in str(raised.value)


@pytest.mark.usefixtures("short_backoff")
@pytest.mark.parametrize("password", [one for one in PASSWORDS if "%" not in one])
def test_a_proxy_gets_its_password_as_typed(password, serve, monkeypatch):
    target = serve({}).url
    proxy = serve({target: html()})
    monkeypatch.setenv("http_proxy", proxy.url.replace("//", f"//bob:{password}@"))
    assert "hush" not in sitemap("crawl", target, "-v").output
    sent = proxy.seen[0][1]["Proxy-Authorization"]
    assert sent == "Basic " + b64encode(f"bob:{password}".encode()).decode()


@pytest.mark.usefixtures("short_backoff")
@pytest.mark.parametrize("proxy", ["http://bob:hush/hush@127.0.0.1:x", "bob:12/hush@127.0.0.1:x"])
def test_a_broken_proxy(proxy, serve, monkeypatch):
    monkeypatch.setenv("http_proxy", proxy)
    assert "hush" not in sitemap("crawl", serve({}).url, status=1).output


def test_an_address_given_for_a_folder():
    write("site", {})
    assert "hush" not in sitemap("dir", "https://bob:hush/hush@example.com/", status=1).output


@pytest.mark.parametrize(
    "url",
    [
        "https://example.com/@ann/logo@2x.png",
        "https://example.com:8443/@ann/",
        "http://localhost:8000/logo@2x.png",
        "http://[::1]:8000/?to=ann@example.com",
    ],
)
def test_an_at_sign_in_a_path_is_no_password(url):
    require_clear(url)
    line = f"sitemap.xml:3: {url}: ask mailto:ann@example.com"
    assert redact(line) == line
