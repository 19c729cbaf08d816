"""The JavaScript frameworks."""

from collections.abc import Callable
from pathlib import Path

from sitemap_ssg.generators.profile import Profile

# A route with a parameter, such as users/[id], is built once as a shell for all of its values.
_ROUTE_PATTERN = r"(.*/)?\[[^/]+\](/|\.html$|$)"


def _any_of(*globs: str) -> Callable[[Path], bool]:
    """A test for files near the built folder."""
    return lambda built: any(any(built.glob(glob)) for glob in globs)


def _next_has_server(built: Path) -> bool:
    """A static export leaves a server's files behind too, but says that it was one."""
    builds = (
        built.parent / ".next",
        *(folder for folder in built.parents if folder.name == ".next"),
    )
    return any(
        (folder / "required-server-files.json").exists()
        and not (folder / "export-detail.json").exists()
        for folder in builds
    )


GATSBY = Profile(
    name="Gatsby",
    meta_word="gatsby",
    signs=("page-data/", "offline-plugin-app-shell-fallback/"),
    machinery=rf"(offline-plugin-app-shell-fallback|dev-404-page|_gatsby)/|{_ROUTE_PATTERN}",
)
NEXT = Profile(
    name="Next.js",
    signs=("_next/",),
    machinery=rf"_(not-found|error)(/|\.html)|{_ROUTE_PATTERN}",
    has_server=_next_has_server,
)
ASTRO = Profile(
    name="Astro", has_server=_any_of("../server/entry.mjs", "../.netlify/build/entry.mjs")
)
NUXT = Profile(name="Nuxt", has_server=_any_of("../server/chunks/nitro", "../server/index.mjs"))
SVELTEKIT = Profile(
    name="SvelteKit", has_server=_any_of("../server/manifest.js", "../server/manifest-full.js")
)
# The adapters of all these frameworks write the same files for Cloudflare, and for Vercel.
ADAPTER = Profile(
    name="the host's adapter", has_server=_any_of("_worker.js", "../../output/functions/*.func")
)
