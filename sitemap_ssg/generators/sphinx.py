"""Sphinx, with its common themes."""

from sitemap_ssg.generators.profile import Profile

PROFILE = Profile(
    name="Sphinx",
    meta_word="docutils",
    script_id="documentation_options",
    signs=(
        "_static/", "_sources/", "_modules/", "searchindex.js", "objects.inv", "genindex.html",
        "genindex/", "py-modindex.html", "py-modindex/",
    ),
    signs_needed=2,
    sure_sign="_static/documentation_options.js",
    theme_parts=".prev-next-area",
    machinery=r"_(modules|static)/|(genindex(-[^/]+)?|\w+-modindex|search)(/index)?\.html$",
)  # fmt: skip
