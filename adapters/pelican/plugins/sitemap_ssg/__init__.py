"""The Pelican plugin. Pelican imports it even when it is off, so the work starts in `register`."""


def register() -> None:
    """Called by Pelican only when the plugin is on, so the slow imports happen here."""
    from pelican.plugins.sitemap_ssg.plugin import connect

    connect()
