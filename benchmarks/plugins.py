"""What each plugin adds to a build: python3 benchmarks/plugins.py. See docs/performance.md."""

import argparse
import shutil
import sys
from pathlib import Path
from statistics import median

import inputs
from measure import Job, once
from run import expect, programs

_PAGES = 1_000
_OURS, _PEER = "sitemap_ssg", "mkdocs_git_revision_date_localized"
_MATERIAL = "mkdocs-material", "mkdocs-git-revision-date-localized-plugin"
_UNLISTED = "404.html", "genindex.html", "search.html"

# The site, what to install, the package to time, the build into `out`, and the highest share.
BUILDS = {
    "material": (inputs.material_history, _MATERIAL, _OURS, "mkdocs build -f ours.yml -d out", 5),
    "peer": (inputs.material_history, _MATERIAL, _PEER, "mkdocs build -f peer.yml -d out", None),
    "sphinx": (inputs.sphinx_history, ("sphinx",), _OURS, "sphinx -q docs out", 5),
    "pelican": (inputs.pelican_history, ("pelican[markdown]",), _OURS, "pelican -o out", 10),
}


def timed(python: Path, folder: Path, package: str, build: str) -> tuple[float, float]:
    """The seconds of one clean build without the package's, and the package's."""
    out, times = folder / "out", []

    def verify(printed: bytes) -> None:
        times.extend(map(float, printed.split()[-2:]))
        if package == _OURS:
            pages = [path for path in out.rglob("*.html") if path.name not in _UNLISTED]
            expect((out / "sitemap.xml").read_bytes().count(b"<lastmod>"), len(pages))

    shutil.rmtree(out, ignore_errors=True)
    command = [python, Path(__file__).with_name("share.py").resolve(), package, *build.split()]
    once(Job(command, folder, verify=verify))
    return times[0] - times[1], times[1]


def main() -> None:
    """Print the results as a Markdown table, and exit with 1 if a target is missed."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(BUILDS)}")
    parser.add_argument("--runs", type=int, default=3, help="how often to run each build")
    options = parser.parse_args()
    if unknown := set(options.names) - BUILDS.keys():
        parser.error(f"no such build: {', '.join(unknown)}")
    print("| Build | Its own time | The plugin's | Adds | Target |\n" + "| --- " * 5 + "|")
    is_missed = False
    for name in options.names or BUILDS:
        site, requirements, package, build, target = BUILDS[name]
        folder, python = site(_PAGES), programs(build.split()[0], *requirements) / "python"
        runs = [timed(python, folder, package, build) for _ in range(options.runs)]
        host, plugin = map(median, zip(*runs, strict=True))
        share = median(100 * plugin / host for host, plugin in runs)
        is_missed |= target is not None and share > target
        limit = f"{target}%" if target else ""
        print(f"| {name} | {host:.1f} s | {plugin:.2f} s | {share:.1f}% | {limit} |", flush=True)
    sys.exit(1 if is_missed else 0)


if __name__ == "__main__":
    main()
