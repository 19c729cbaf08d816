"""Time `diff` against a scan of the same build: python3 benchmarks/fates.py [--pages N]."""

import argparse
import json
import os
import shutil
import sys
from collections import Counter
from pathlib import Path

import inputs
from inputs import BASE, WORK, kept
from measure import Job, in_turn
from run import expect, programs

_TARGET = 2.0
_PLAIN_RULES = 10_000


@kept
def reorganised_site(folder: Path, pages: int) -> None:
    """A site with redirects, and `old.xml`, of which no URL is listed now.

    A quarter of the old URLs each are lost, spelled otherwise, redirected, and redirected twice.
    """
    site = folder / "site"
    shutil.copytree(inputs.site(pages), site, copy_function=os.link, dirs_exist_ok=True)
    for sitemap in site.glob("sitemap*"):
        sitemap.unlink()
    files = sorted(path.relative_to(site).as_posix() for path in site.rglob("index.html"))
    forms = "gone/{}", "{}", "docs/{}", "older/{}"
    old = [forms[number % len(forms)].format(file) for number, file in enumerate(files)]
    rules = [f"/plain/{number} /c0/ 301" for number in range(min(pages, _PLAIN_RULES))]
    rules += ["/older/* /docs/:splat 301", "/docs/* /:splat 301"]
    (site / "_redirects").write_text("\n".join(rules), encoding="utf-8")
    entries = "".join(f"<url><loc>{BASE}{path}</loc></url>\n" for path in old)
    (folder / "old.xml").write_text(f"<urlset>\n{entries}</urlset>", encoding="utf-8")


def main() -> None:
    """Print both times and their ratio, and exit with 1 if that misses the target."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=100_000, help="and as many old URLs")
    parser.add_argument("--runs", type=int, default=3, help="how often to run each")
    options = parser.parse_args()
    WORK.mkdir(exist_ok=True)
    folder, program = reorganised_site(options.pages), programs() / "sitemap"

    def verify(output: bytes) -> None:
        fates = Counter(one["fate"] for one in json.loads(output)["fates"])
        expect(fates.total(), options.pages)
        expect(fates["lost"], options.pages // 4)
        expect(fates["redirected"], options.pages // 2)

    def clear() -> None:
        shutil.rmtree(folder / "out", ignore_errors=True)

    base = ["--base-url", BASE]
    diff = Job([program, "diff", "old.xml", "site", "--json", *base], folder, verify=verify)
    scan = Job([program, "dir", "site", "-o", "out/", *base], folder, before=clear)
    ours, theirs, ratio = in_turn(diff, scan, options.runs)
    print(f"diff: {ours.seconds:.1f} s, {ours.megabytes:,.0f} MB")
    print(f"dir:  {theirs.seconds:.1f} s, {theirs.megabytes:,.0f} MB")
    print(f"ratio {ratio:.2f}, target {_TARGET:g}")
    sys.exit(1 if ratio > _TARGET else 0)


if __name__ == "__main__":
    main()
