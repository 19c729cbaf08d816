"""The Pelican plugin. Pelican imports it even when it is off, so the work starts in `register`."""

from blinker import signal

sitemap_ready = signal("sitemap_ready")
"""Sent with the `Sitemap` before it is written, for the site's own code to change."""


def register() -> None:
    """Called by Pelican only when the plugin is on, so the slow imports happen here."""
    from pelican.plugins.sitemap_ssg.plugin import connect

    connect()
