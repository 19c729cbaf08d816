"""A repository, the live site that is deployed from it, and the manual's recipes."""

import json
import os
import re
import shutil
import sys
from pathlib import Path

from samples import BREWING, PICKING, SERVING
from support import BASE, ROOT, commit, field, git, noon

# A loopback address is never taken for a site's. So a proxy on loopback plays this host, which
# cannot exist.
SITE = "http://site.invalid/"
KEY = "0123-secret-key"
CREATED, EDITED, REWRAPPED = "2021-03-01", "2022-04-02", "2023-05-03"
TRUE_DATES = noon(CREATED), noon(EDITED), noon(CREATED)
"""Of the home page, `brewing` and `serving`."""
MKDOCS = {"mkdocs.yml": f"site_name: Tea\nsite_url: {SITE}\n"}
HUGO = {
    "hugo.toml": f"baseURL = '{SITE}'\ndisableKinds = ['taxonomy', 'term', 'rss']\n",
    "layouts/index.html": "<html><main>{{ .Content }}</main></html>",
    "layouts/_default/single.html": "<html><main>{{ .Content }}</main></html>",
}


def recipe(heading, position=0):
    """A block of code under that heading of the manual's recipes."""
    text = (ROOT / "docs/recipes.md").read_text(encoding="utf-8")
    section = text.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
    return re.findall(r"^```\w+\n(.*?)^```", section, re.M | re.S)[position].replace(BASE, SITE)


def origin(files, folder="docs", home="index"):
    """A repository of three pages. One is edited, and later another is only rewrapped."""
    texts = {home: PICKING, "brewing": BREWING, "serving": SERVING}
    pages = {name: f"# {name.strip('_')}\n\n{text}\n" for name, text in texts.items()}
    files = files | {f"{folder}/{name}.md": text for name, text in pages.items()}
    commit("origin", CREATED, files | {"requirements.txt": "pip\n"})
    commit("origin", EDITED, {f"{folder}/brewing.md": pages["brewing"] + "\nUse soft water.\n"})
    rewrapped = "# serving\n\n" + SERVING.replace(" ", "\n", 3) + "\n"
    commit("origin", REWRAPPED, {f"{folder}/serving.md": rewrapped})
    git("origin", "config", "uploadpack.allowFilter", "true")
    return Path("origin").resolve()


def dates(sitemap):
    found = field(sitemap, "lastmod", SITE)
    return tuple(found[url] for url in sorted(found, key=lambda url: url.replace("index.html", "")))


class Internet:
    """The live site and IndexNow. With `variables`, a program reaches these and nothing else."""

    def __init__(self, serve):
        self.live = Path("live").resolve()
        self.indexnow = serve({"/": ""})
        self.variables = {
            "http_proxy": serve(self.live).url,
            "https_proxy": serve({}).url,
            "no_proxy": "127.0.0.1",
            "PIP_NO_INDEX": "1",
            "PIP_CONFIG_FILE": os.devnull,
            "PIP_DISABLE_PIP_VERSION_CHECK": "1",
            "PATH": os.pathsep.join([*_tool_folders(), os.environ["PATH"]]),
        }

    def deploy(self, folder, below=""):
        shutil.rmtree(self.live / below, ignore_errors=True)
        shutil.copytree(folder, self.live / below)

    def announced(self):
        """The paths that were sent since the last call."""
        sent = [json.loads(body) for _, _, body in self.indexnow.seen]
        self.indexnow.seen.clear()
        return [url.removeprefix(SITE) for one in sent for url in one["urlList"]]


def _tool_folders():
    programs = sys.executable, os.environ.get("SITEMAP_TEST_HUGO")
    return [str(Path(program).parent) for program in programs if program]
