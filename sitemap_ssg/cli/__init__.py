"""The `sitemap` command."""

from sitemap_ssg.cli import inspecting, making, redirecting
from sitemap_ssg.cli.app import main

__all__ = ["inspecting", "main", "making", "redirecting"]
