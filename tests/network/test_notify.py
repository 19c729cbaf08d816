"""IndexNow and mail, against mocks on loopback."""

import json
import socket
import ssl
from contextlib import contextmanager
from email import message_from_bytes, policy
from pathlib import Path
from time import sleep

import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from support import BASE, NOINDEX, html, sitemap, urlset, write

KEY = "0123-secret-key"


@pytest.fixture
def indexnow(serve, monkeypatch):
    monkeypatch.setenv("SITEMAP_INDEXNOW_KEY", KEY)
    server = serve({"/": ""})
    server.flags = "--indexnow-endpoint", server.url
    server.sent = lambda: [json.loads(body) for _, _, body in server.seen]
    return server


def test_only_changes_are_sent(indexnow):
    write(
        ".",
        {
            "old.xml": urlset(BASE + "same", BASE + "gone"),
            "new.xml": urlset(BASE + "same", BASE + "new"),
        },
    )
    assert sitemap("notify", "new.xml", "--dry-run", *indexnow.flags).stdout.split() == [
        BASE + "new",
        BASE + "same",
    ]
    sitemap("notify", "new.xml", "--since", "new.xml", *indexnow.flags)
    assert indexnow.sent() == []
    sitemap("notify", "new.xml", "--since", "old.xml", *indexnow.flags)
    assert indexnow.sent() == [
        {"host": "example.com", "key": KEY, "urlList": [BASE + "gone", BASE + "new"]}
    ]


def test_batches(indexnow):
    write(".", {"new.txt": "\n".join(f"{BASE}{n}" for n in range(10_001))})
    sitemap("notify", "new.txt", *indexnow.flags)
    assert [len(batch["urlList"]) for batch in indexnow.sent()] == [10_000, 1]


@pytest.mark.parametrize(
    ("answer", "status"),
    [(200, 0), (202, 0), (403, 1), (422, 1), (429, 1), (307, 1), ("no whole answer", 1)],
)
def test_the_services_real_answer(indexnow, answer, status):
    indexnow.routes["/"] = (
        (answer, {"Location": "/x"}, f"about {KEY}")
        if isinstance(answer, int)
        else lambda _: sleep(2)
    )
    result = sitemap(
        "notify",
        write(".", {"new.xml": urlset(BASE)}) / "new.xml",
        "--timeout",
        "1",
        *indexnow.flags,
        status=status,
    )
    assert str(answer) in result.stderr
    assert KEY not in result.output
    assert indexnow.paths == ["/"]


def test_ping_and_the_key_file(indexnow):
    flags = "dir", write("site", {"a.html": html()}), "--base-url", BASE + "docs", *indexnow.flags
    assert (
        KEY
        not in sitemap(*flags, "--indexnow-key-file", "--report", "r.json").output
        + Path("r.json").read_text()
    )
    assert Path(f"site/{KEY}.txt").read_text() == KEY
    assert indexnow.sent() == []
    write("site", {"b.html": html()})
    sitemap(*flags, "--ping")
    sitemap(*flags, "--ping")
    assert indexnow.sent() == [
        {
            "host": "example.com",
            "key": KEY,
            "keyLocation": f"{BASE}docs/{KEY}.txt",
            "urlList": [BASE + "docs/b.html"],
        }
    ]


def test_ping_with_no_key_does_no_work(indexnow, monkeypatch):
    monkeypatch.delenv("SITEMAP_INDEXNOW_KEY")
    message = sitemap("crawl", indexnow.url, "--ping", *indexnow.flags, status=2).stderr
    assert "gone" in message
    assert "SITEMAP_INDEXNOW_KEY" in message
    assert indexnow.seen == []


@contextmanager
def mail_server(**options):
    class Mailbox(list):
        async def handle_DATA(self, server, session, envelope):  # noqa: N802
            self.append(message_from_bytes(envelope.content, policy=policy.default))
            return "250 OK"

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    controller = Controller(
        Mailbox(), hostname="127.0.0.1", port=port, server_hostname="localhost", **options
    )
    controller.start()
    try:
        yield f"127.0.0.1:{port}", controller.handler
    finally:
        controller.stop()


def mailed(smtp, status=0):
    return sitemap(
        "dir",
        "site",
        "--base-url",
        BASE,
        "--email-report",
        "me@example.com",
        "--smtp",
        smtp,
        status=status,
    )


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(("scheme", "option"), [("smtp", "tls_context"), ("smtps", "ssl_context")])
def test_mail_over_tls(monkeypatch, scheme, option):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path("ca.pem")
    write("site", {"a.html": html()})

    def sign_in(server, session, envelope, mechanism, data):
        return AuthResult(success=(data.login, data.password) == (b"me", b"right"), handled=False)

    with mail_server(
        authenticator=sign_in, auth_require_tls=scheme == "smtp", **{option: context}
    ) as (address, mails):
        smtp = f"{scheme}://me@{address}"
        monkeypatch.setenv("SITEMAP_SMTP_PASSWORD", "wrong")
        assert "certificate" in mailed(smtp, 1).stderr
        monkeypatch.setenv("SSL_CERT_FILE", "ca.pem")
        assert "SITEMAP_SMTP_PASSWORD" in mailed(smtp, 1).stderr
        monkeypatch.setenv("SITEMAP_SMTP_PASSWORD", "right")
        mailed(smtp)
        write("site", {"a.html": html(head=NOINDEX)})
        mailed(smtp, 1)
    assert [mail["Subject"] for mail in mails] == ["Sitemap written", "Sitemap failed"]
    assert "Listed  1 URL" in mails[0].get_content()
    assert "1 noindex" in mails[1].get_content()


def test_a_password_never_goes_in_the_clear():
    write("site", {"a.html": html()})
    with mail_server() as (address, mails):
        assert "STARTTLS" in mailed(f"smtp://me@{address}", 1).stderr
        assert "hunter2" not in mailed(f"smtp://me:hunter2@{address}", 2).output
        mailed(f"smtp://{address}")
    assert len(mails) == 1
