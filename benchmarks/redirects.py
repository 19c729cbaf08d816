"""Time `redirects` where every page has moved: python3 benchmarks/redirects.py [--pages N]."""

import argparse
import json
import re
import sys
from pathlib import Path
from statistics import median

import inputs
from inputs import BASE, WORK, kept
from measure import Job, once
from run import expect, programs

_TARGET_SECONDS = 30
_TARGET_PAGES = 10_000
_MOST_GROWTH = 1.25
"""How much longer a page may take in a site that is four times as large."""
_ADDRESS = re.compile(r"\b([ct])(\d+)/")
_EDIT = "<p>This sentence is new, and so no page is the very same as before.</p></article>"


def _moved(text: str) -> str:
    """`c1/t2/` becomes `cx1/tx2/`, in a path or in all the links of a page."""
    return _ADDRESS.sub(r"\1x\2/", text)


@kept
def moved_site(folder: Path, pages: int) -> None:
    """The benchmarks' site, with each page edited and at another address."""
    old = inputs.site(pages)
    for file in old.rglob("index.html"):
        path = folder / "site" / _moved(file.relative_to(old).as_posix())
        path.parent.mkdir(parents=True, exist_ok=True)
        text = _moved(file.read_text(encoding="utf-8")).replace("</article>", _EDIT)
        path.write_text(text, encoding="utf-8")


def seconds_for(pages: int, program: Path, runs: int) -> float:
    """Print and give the median time. Exits unless every pair is there, and is right."""

    def verify(output: bytes) -> None:
        moves = json.loads(output)["moves"]
        right = sum(_moved(move["from"]) == move["to"] for move in moves)
        expect(right, inputs.indexable(pages) - 1)  # The home page stays.

    command = [program, "redirects", inputs.site(pages), "site", "--json", "--base-url", BASE]
    results = [once(Job(command, moved_site(pages), verify=verify)) for _ in range(runs)]
    seconds = median(result.seconds for result in results)
    print(f"{pages:,} pages: {seconds:.1f} s, {max(one.megabytes for one in results):,.0f} MB")
    return seconds


def main() -> None:
    """Time a site and one a quarter of its size, and exit with 1 if that misses a target."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=_TARGET_PAGES, help="on either side")
    parser.add_argument("--runs", type=int, default=3, help="how often to run each")
    options = parser.parse_args()
    WORK.mkdir(exist_ok=True)
    program = programs() / "sitemap"
    small, large = (
        seconds_for(pages, program, options.runs) for pages in (options.pages // 4, options.pages)
    )
    growth, allowed = large / small / 4, _TARGET_SECONDS * options.pages / _TARGET_PAGES
    print(f"target {allowed:g} s; growth {growth:.2f} a page, target {_MOST_GROWTH:g}")
    sys.exit(1 if large > allowed or growth > _MOST_GROWTH else 0)


if __name__ == "__main__":
    main()
