"""A small MkDocs project in `p`, and its real build."""

import json
import sys

from support import BASE, run, sitemap, write

MAP = "p/site/sitemap.xml"
MATERIAL = "theme: {name: material, font: false, features: [navigation.instant]}"
PAGES = {"docs/index.md": "# Home", "docs/a.md": "# A", "docs/b.md": "# B"}


def project(files=PAGES, config="", plugins="[search, sitemap]", url=BASE):
    return write(
        "p",
        {
            "mkdocs.yml": f"site_name: T\n{f'site_url: {url}' * bool(url)}\nplugins: {plugins}\n{config}"
        }
        | files,
    )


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
