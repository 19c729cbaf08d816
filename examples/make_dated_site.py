"""Make a small git repository with five commits and a built site, to try the dates on.

Usage: python3 make_dated_site.py FOLDER
"""

import os
import subprocess
import sys
from pathlib import Path

WELCOME = "Kettle boils water for your tea, and tells you when it is ready."
FIRST_RELEASE = "The first release can boil one litre of water at a time."
SECOND_RELEASE = "The second release keeps the water warm for half an hour."
OLD_DOCSTRING = "Heat the water in the kettle until it boils, and then stop."
NEW_DOCSTRING = "Heat the water in the kettle until it boils, and then ring the bell."

SOURCES = {
    "index.md": f"# Kettle\n\n{WELCOME}\n",
    "changes.md": '# Changes\n\n--8<-- "CHANGES.md"\n',
    "api.md": "# API\n\n::: tool\n",
}
BUILT_PAGES = {
    "": ("Kettle", [WELCOME]),
    "changes/": ("Changes", [SECOND_RELEASE, FIRST_RELEASE]),
    "api/": ("API", [NEW_DOCSTRING]),
}


def write(files: dict[str, str]) -> None:
    """Write each text under its name."""
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8", newline="\n")


def git(*arguments: str, day: str = "2026-03-01") -> None:
    """Run git with a fixed author and time, so that each commit always has the same hash."""
    variables = {"GIT_CONFIG_GLOBAL": os.devnull}
    for role in ("AUTHOR", "COMMITTER"):
        variables[f"GIT_{role}_NAME"] = "Kettle"
        variables[f"GIT_{role}_EMAIL"] = "kettle@example.com"
        variables[f"GIT_{role}_DATE"] = f"{day}T09:00:00Z"
    subprocess.run(["git", *arguments], env=os.environ | variables, check=True)


def commit(day: str, subject: str, files: dict[str, str]) -> None:
    """Write the files and commit them."""
    write(files)
    git("add", "--all")
    git("commit", "--quiet", "--message", subject, day=day)


def tool(docstring: str, degrees: int) -> dict[str, str]:
    """The module whose docstring the API page shows."""
    return {"tool.py": f'def boil():\n    """{docstring}"""\n    return {degrees}\n'}


def make_history() -> None:
    """Make the commits of the example in docs/dates.md."""
    git("init", "--quiet")
    manual = {f"manual/{name}": text for name, text in SOURCES.items()}
    others = {".gitignore": "/site/\n", "CHANGES.md": f"{FIRST_RELEASE}\n"}
    commit("2026-03-01", "Add the manual", manual | others | tool(OLD_DOCSTRING, 99))
    changes = {"CHANGES.md": f"{SECOND_RELEASE}\n\n{FIRST_RELEASE}\n"}
    commit("2026-04-02", "Describe a release", changes)
    commit("2026-05-03", "Reword a docstring", tool(NEW_DOCSTRING, 99))
    commit("2026-06-04", "Change the code", tool(NEW_DOCSTRING, 100))
    git("mv", "manual", "docs")
    rewrapped = SOURCES["index.md"].replace(", ", ",\n")
    commit("2026-07-05", "Tidy up", {"docs/index.md": f"---\nlang: en\n---\n{rewrapped}"})


def build() -> None:
    """Write the pages that a generator would build from the last commit."""
    for path, (title, paragraphs) in BUILT_PAGES.items():
        head = f'<title>{title}</title><link rel="canonical" href="https://example.com/{path}">'
        main = f"<h1>{title}</h1>" + "".join(f"<p>{text}</p>" for text in paragraphs)
        page = f"<!DOCTYPE html><html><head>{head}</head><body><main>{main}</main></body></html>"
        write({f"site/{path}index.html": page})


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    Path(sys.argv[1]).mkdir()
    os.chdir(sys.argv[1])
    make_history()
    build()
