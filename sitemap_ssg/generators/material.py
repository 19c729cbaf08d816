"""Material for MkDocs, and Zensical, which continues it."""

from sitemap_ssg.generators.profile import Profile

MATERIAL = Profile(
    name="Material for MkDocs",
    meta_word="mkdocs-material",
    script_id="__config",
    theme_parts=".md-sidebar, .md-content__button, .md-source-file, .md-top",
    reads_sitemap=True,
)
ZENSICAL = Profile(name="Zensical", meta_word="zensical", reads_sitemap=True)
