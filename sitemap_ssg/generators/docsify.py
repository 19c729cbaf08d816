"""docsify, which is one shell that renders Markdown in the browser."""

import re

from msgspec import structs

from sitemap_ssg.generators.profile import Profile
from sitemap_ssg.model.content import Content

# These match only at a script's start, so a page that just mentions docsify is not taken for its
# shell.
_CONFIG = re.compile(r"(?:\s|//.*|(?s:/\*.*?\*/))*+(window\.)?\$docsify\s*=")
_PROGRAM = re.compile(r"([^\s\"']*/)?docsify(@[^/]*/?|(\.min)?\.js(\?.*)?)?$")
_HISTORY_MODE = re.compile(r"routerMode\W+history")


def _read_scripts(content: Content) -> Content:
    has_config = any(map(_CONFIG.match, content.scripts))
    if not (has_config or any(map(_PROGRAM.match, content.scripts))):
        return content
    has_hash_routes = has_config and not any(map(_HISTORY_MODE.search, content.scripts))
    return structs.replace(content, anchor_parameter="id", has_hash_routes=has_hash_routes)


PROFILE = Profile(name="docsify", script_word="docsify", read_scripts=_read_scripts)
