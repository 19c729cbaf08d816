"""Reports by mail, against a server on loopback."""

import socket
import ssl
from contextlib import contextmanager
from email import message_from_bytes, policy

import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from support import BASE, NOINDEX, html, sitemap, write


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
    flags = "--email-report", "me@example.com", "--smtp", smtp
    return sitemap("dir", "site", "--base-url", BASE, *flags, status=status)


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
