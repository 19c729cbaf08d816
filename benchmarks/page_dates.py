"""What each plugin adds to a build with and without page_dates: python3 benchmarks/page_dates.py"""

import argparse
from statistics import median

from plugins import BUILDS, timed
from run import expect, programs

# The build without the setting, and what turns it on. Sphinx's default theme shows no date.
_SETTINGS = {
    "material": ("mkdocs build -d out -f ours.yml", "-f dates.yml"),
    "sphinx": ("sphinx -q docs out -D html_theme=classic", "-D sitemap_ssg.page_dates=true"),
    "pelican": ("pelican -o out", '-e SITEMAP_SSG={"page_dates":true}'),
}
_SIGNS_OF_A_DATE = b" datetime=", b'class="modified"'
_MKDOCS_WITH_DATES = "INHERIT: ours.yml\nplugins: [search, {sitemap: {page_dates: true}}]\n"


def shares(name: str, pages: int, runs: int) -> tuple[float, float]:
    """The plugin's time in percent of the build's own: without the setting, and with it."""
    site, requirements, package, _, _ = BUILDS[name]
    build, turn_on = _SETTINGS[name]
    folder, python = site(pages), programs(build.split()[0], *requirements) / "python"
    (folder / "dates.yml").write_text(_MKDOCS_WITH_DATES)
    off, on = [], []
    for _ in range(runs):
        for found, command in ((off, build), (on, f"{build} {turn_on}")):
            host, plugin = timed(python, folder, package, command)
            found.append(100 * plugin / host)
        built = (file.read_bytes() for file in (folder / "out").rglob("*.html"))
        dated = sum(any(sign in page for sign in _SIGNS_OF_A_DATE) for page in built)
        expect(min(dated, pages), pages)
    return median(off), median(on)


def main() -> None:
    """Print the results as a Markdown table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(_SETTINGS)}")
    parser.add_argument("--runs", type=int, default=3, help="how often to run each build")
    parser.add_argument("--pages", type=int, default=1_000, help="the size of each site")
    options = parser.parse_args()
    if unknown := set(options.names) - _SETTINGS.keys():
        parser.error(f"no such build: {', '.join(unknown)}")
    print("| Build | Adds, off | Adds, on | Target |\n" + "| --- " * 4 + "|")
    for name in options.names or _SETTINGS:
        off, on = shares(name, options.pages, options.runs)
        print(f"| {name} | {off:.1f}% | {on:.1f}% | {BUILDS[name][-1]}% |", flush=True)


if __name__ == "__main__":
    main()
