"""Sphinx, with its common themes."""

from sitemap_ssg.generators.profile import Profile

PROFILE = Profile(name="Sphinx", theme_parts=".prev-next-area")
