"""Mail a run's summary."""

import os
import smtplib
import ssl
from email.message import EmailMessage
from email.utils import formatdate, make_msgid
from urllib.parse import unquote, urlsplit

from sitemap_ssg.base import urls
from sitemap_ssg.base.credentials import redact
from sitemap_ssg.errors import SitemapError
from sitemap_ssg.settings import Settings


def send_report(subject: str, lines: list[str], settings: Settings) -> None:
    """Mail the lines to `email_report` as plain text, without the credentials of any URL."""
    sender = settings.email_from or settings.email_report or ""
    message = EmailMessage()
    message["Subject"], message["From"], message["To"] = subject, sender, settings.email_report
    message["Date"] = formatdate()
    message["Message-ID"] = make_msgid(domain=sender.rpartition("@")[2])
    message.set_content(redact("\n".join(lines)).encode(errors="replace").decode() + "\n")
    server = urlsplit(settings.smtp or "")
    try:
        with _connect(settings.smtp or "", settings.timeout) as connection:
            if server.username:
                password = os.environ.get("SITEMAP_SMTP_PASSWORD", "")
                connection.login(unquote(server.username), password)
            connection.send_message(message)
    except smtplib.SMTPAuthenticationError as error:
        raise SitemapError(
            f"{server.hostname} refused the sign-in for the mail; check SITEMAP_SMTP_PASSWORD"
        ) from error
    except UnicodeError as error:  # This error's text has the password, so it is not shown.
        raise SitemapError(
            "cannot mail the report: the SMTP user and password must be ASCII"
        ) from error
    except (OSError, ValueError) as error:
        raise SitemapError(f"cannot mail the report through {server.hostname}: {error}") from error


def _connect(url: str, timeout: float) -> smtplib.SMTP:
    server, context = urlsplit(url), ssl.create_default_context()
    if server.scheme == "smtps":
        return smtplib.SMTP_SSL(
            server.hostname or "", server.port or 465, timeout=timeout, context=context
        )
    connection = smtplib.SMTP(server.hostname or "", server.port or 587, timeout=timeout)
    try:
        connection.ehlo()
        # Only a relay on this machine, which takes no password, may go without TLS.
        if connection.has_extn("starttls") or server.username or not urls.is_loopback(url):
            connection.starttls(context=context)
    except OSError:
        connection.close()
        raise
    return connection
