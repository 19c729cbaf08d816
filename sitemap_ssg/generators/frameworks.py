"""The JavaScript frameworks."""

import re
from collections.abc import Callable
from pathlib import Path

from msgspec import structs

from sitemap_ssg.generators.profile import Profile
from sitemap_ssg.model.content import Content

# A route with a parameter, such as users/[id], is built once as a shell for all of its values.
_ROUTE_PATTERN = r"(.*/)?\[[^/]+\](/|\.html$|$)"
_NEXT_ERROR = "__next_error__"
_NEXT_REDIRECT = re.compile(r'NEXT_REDIRECT;\w+;(.+?);(?:30\d|true|false);?\\?"')


def _any_of(*globs: str) -> Callable[[Path], bool]:
    """A test for whether any of the globs, which are relative to the built folder, has a match."""
    return lambda built: any(any(built.glob(glob)) for glob in globs)


def _next_has_server(built: Path) -> bool:
    """Whether the build has a server's files, and not the file that marks a static export."""
    builds = (
        built.parent / ".next",
        *(folder for folder in built.parents if folder.name == ".next"),
    )
    return any(
        (folder / "required-server-files.json").exists()
        and not (folder / "export-detail.json").exists()
        for folder in builds
    )


def _read_next_scripts(content: Content) -> Content:
    """Recognise the empty shell that Next.js exports for `redirect()` and `notFound()`."""
    if content.root_id != _NEXT_ERROR or content.has_text:
        return content
    code = "\n".join(content.scripts)
    if match := _NEXT_REDIRECT.search(code):
        target = re.sub(r"\\+u([0-9a-f]{4})", lambda escape: chr(int(escape[1], 16)), match[1])
        return structs.replace(content, refresh=content.refresh or target)
    # Up to version 14, a real page that only the browser can render gets that shell too. Its
    # scripts then hold the whole page, with the build's id, and no row for an error.
    if content.refresh or ("buildId" in code and ":E{" not in code):
        return content
    return structs.replace(content, not_a_page="it is the empty shell of an error in Next.js")


GATSBY = Profile(
    name="Gatsby",
    meta_word="gatsby",
    signs=("page-data/", "offline-plugin-app-shell-fallback/"),
    machinery=rf"(offline-plugin-app-shell-fallback|dev-404-page|_gatsby)/|{_ROUTE_PATTERN}",
)
NEXT = Profile(
    name="Next.js",
    signs=("_next/",),
    machinery=rf"_(not-match|error)(/|\.html)|{_ROUTE_PATTERN}",
    script_word=_NEXT_ERROR,
    read_scripts=_read_next_scripts,
    has_server=_next_has_server,
)
ASTRO = Profile(
    name="Astro", has_server=_any_of("../server/entry.mjs", "../.netlify/build/entry.mjs")
)
NUXT = Profile(name="Nuxt", has_server=_any_of("../server/chunks/nitro", "../server/index.mjs"))
SVELTEKIT = Profile(
    name="SvelteKit",
    placeholders=("http://sveltekit-prerender", "http://prerender"),
    has_server=_any_of("../server/manifest*.js", "../server/chunks/manifest.js*"),
)
# The adapters of all these frameworks write the same files for Cloudflare, and for Vercel.
ADAPTER = Profile(
    name="the host's adapter", has_server=_any_of("_worker.js", "../../output/functions/*.func")
)
