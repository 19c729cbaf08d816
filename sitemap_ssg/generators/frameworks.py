"""The JavaScript frameworks."""

from sitemap_ssg.generators.profile import Profile

GATSBY = Profile(
    name="Gatsby",
    meta_word="gatsby",
    signs=("page-data/", "offline-plugin-app-shell-fallback/"),
    machinery=r"(offline-plugin-app-shell-fallback|dev-404-page|_gatsby)/",
)
NEXT = Profile(name="Next.js", signs=("_next/",), machinery=r"_(not-found|error)(/|\.html)")
