"""A small MkDocs project in `p`, and its real build."""

import json
import sys

from support import BASE, run, sitemap, write

MAP = "p/site/sitemap.xml"
MATERIAL = "theme: {name: material, font: false, features: [navigation.instant]}"
PAGES = {"docs/index.md": "# Home", "docs/a.md": "# A", "docs/b.md": "# B"}


def project(files=PAGES, config="", plugins="[search, sitemap]", url=BASE):
    site_url = f"site_url: {url}" if url else ""
    text = f"site_name: T\n{site_url}\nplugins: {plugins}\n{config}"
    return write("p", {"mkdocs.yml": text} | files)


def build(*flags, folder="p", host="mkdocs", status=0):
    return run(
        sys.executable, "-m", host, "build", "-f", f"{folder}/mkdocs.yml", *flags, status=status
    )


def codes(folder, status):
    return {
        finding["code"]
        for finding in json.loads(sitemap("check", folder, "--json", status=status).stdout)[
            "findings"
        ]
    }
