"""The Sphinx extension: `extensions = ["sphinx_sitemap_ssg"]`."""

from sphinx_sitemap_ssg.extension import setup

__all__ = ["setup"]
