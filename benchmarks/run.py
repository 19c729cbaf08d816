"""Run the benchmarks: python3 benchmarks/run.py [NAME ...]. See docs/performance.md."""

import argparse
import re
import shutil
import socket
import subprocess
import sys
import time
import venv
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path

import inputs
import repositories
from inputs import BASE, WORK
from measure import Job, in_turn, once

Row = tuple[str, Job, str, Job, float]
"""Our work's name and job, those of what to compare it with, and the highest ratio we accept."""


@cache
def programs(name: str = "core", *requirements: str) -> Path:
    """An environment with this checkout installed as a user would have it."""
    venv.create(WORK / name, with_pip=True, symlinks=True)
    pip = [WORK / name / "bin/pip", "install", "--quiet"]
    subprocess.run(
        [*pip, Path(__file__).parent.parent, *requirements], check=True, stderr=subprocess.DEVNULL
    )
    return WORK / name / "bin"


@cache
def peers() -> Path:
    """Install the npm tools that we compare with, and return the folder of their programs."""
    packages = ["static-sitemap-cli", "sitemap"]
    subprocess.run(["npm", "install", "--silent", "--prefix", WORK / "npm", *packages], check=True)
    return WORK / "npm/node_modules/.bin"


def expect(found: int, wanted: int) -> None:
    """Exit unless the count of URLs is right, so that incomplete work is never timed."""
    if found != wanted:
        raise SystemExit(f"incomplete output: {found:,} URLs instead of {wanted:,}")


def listed_in(folder: Path) -> int:
    """The number of URLs in all of a folder's sitemap files."""
    return sum(path.read_bytes().count(b"<url>") for path in folder.glob("sitemap*.xml"))


def clear(folder: Path) -> None:
    """Delete a folder's sitemaps, so that no run starts from the last one's output."""
    for path in folder.glob("sitemap*.xml*"):
        path.unlink()


def writing(folder: Path, urls: int, *arguments: str) -> Job:
    """A job that runs `sitemap` with these arguments and must list exactly `urls` URLs."""
    command = [programs() / "sitemap", *arguments]
    return Job(
        command,
        folder,
        before=lambda: clear(folder),
        verify=lambda _: expect(listed_in(folder), urls),
    )


def scanning(pages: int) -> Job:
    """A job that runs `sitemap dir` on a generated site."""
    return writing(inputs.site(pages), inputs.indexable(pages), "dir", ".")


def building(size: int) -> Job:
    """A job that runs `sitemap build` on a generated list of URLs."""
    return writing(inputs.url_list(size), size, "build", "urls.txt", "--base-url", BASE)


@contextmanager
def crawling(pages: int, site: Callable[[int], Path] = inputs.site) -> Iterator[tuple[Job, str]]:
    """Serve a generated site with nginx on loopback. Gives a job that crawls it, and its URL."""
    folder = WORK / f"nginx-{site.__name__}-{pages}"
    folder.mkdir(exist_ok=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    scratch = "".join(
        f"{kind}_temp_path tmp;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    server = (
        "access_log off; types { text/html html; } "
        f"server {{ listen {address}; root {site(pages)}; }}"
    )
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid pid; events {{}} http {{ {scratch} {server} }}"
    )
    with subprocess.Popen(["nginx", "-p", folder, "-c", "nginx.conf", "-e", "error.log"]) as nginx:
        time.sleep(0.5)
        url = f"http://{address}/"
        arguments = ["crawl", url, "--concurrency", "16", "--base-url", BASE]
        try:
            yield writing(folder, inputs.indexable(pages), *arguments), url
        finally:
            nginx.terminate()


def dir_() -> Iterator[Row]:
    """Scan a built site, beside static-sitemap-cli."""
    command = [peers() / "sscli", "-b", BASE, "-r", ".", "-f", "xml", "-o"]
    folder = inputs.usual_site(10_000)
    usual = replace(
        writing(folder, inputs.indexable(10_000) + 1, "dir", "."),
        before=lambda: shutil.copy(folder / "theirs.txt", folder / "sitemap.xml"),
    )
    yield (
        "dir, 10,000 pages, a sitemap, a PDF",
        usual,
        "static-sitemap-cli",
        Job(command, folder),
        1,
    )
    plain = scanning(10_000)
    yield "dir, 10,000 pages", plain, "static-sitemap-cli", Job(command, plain.folder), 1


def dating(repository: Callable[[int], Path], pages: int, listed: int = 0) -> Job:
    """A job that scans a site in its repository, and must give every page its commit's date."""
    folder = repository(pages) / "site"

    def verify(_: bytes) -> None:
        written = b"".join(path.read_bytes() for path in folder.glob("sitemap*.xml"))
        expect(len(re.findall(rb"<lastmod>201[789]", written)), listed or inputs.indexable(pages))

    return replace(writing(folder, 0, "dir", "."), verify=verify)


def history() -> Iterator[Row]:
    """Trace 10,000 pages to their sources, and those through 2,000 commits."""
    by_path = dating(repositories.same_paths, 10_000)
    plain = writing(by_path.folder, inputs.indexable(10_000), "dir", ".", "--no-sources")
    yield "history, sources found by path", by_path, "--no-sources", plain, 3
    by_text = dating(repositories.other_paths, 10_000)
    yield "history, sources found by text", by_text, "--no-sources", plain, 8
    among_code = dating(repositories.among_code, 10_000)
    yield "history, with 50,000 unrelated files", among_code, "without them", by_path, 2


def data() -> Iterator[Row]:
    """Date 600 pages from one data file with 600 versions, and four times as many."""
    small = dating(repositories.data_file, 600, 600)
    plain = writing(small.folder, 600, "dir", ".", "--no-lastmod")
    yield "data file, 600 pages", small, "--no-lastmod", plain, 20
    # Four times the versions of a file that is four times as large are a history of 16 times.
    yield "data file, 2,400 pages", dating(repositories.data_file, 2400, 2400), "600", small, 16


def deploys() -> Iterator[Row]:
    """Date 200 built pages through 100 deploys, each of which rewrote them all."""
    job = dating(repositories.deploys, 200)
    plain = writing(job.folder, inputs.indexable(200), "dir", ".", "--no-lastmod")
    yield "deploys, 200 pages", job, "--no-lastmod", plain, 20


def build() -> Iterator[Row]:
    """Turn a list of URLs into sitemaps, beside npm's `sitemap`."""
    folder = inputs.url_list(1_000_000)
    command = [peers() / "sitemap", "--index", "--limit=50000", "--index-base-url", BASE]
    peer = Job(command, folder, folder / "urls.txt", before=lambda: clear(folder))
    yield "build, 1,000,000 URLs", building(1_000_000), "npm sitemap", peer, 0.65


def parse() -> Iterator[Row]:
    """Read a sitemap of 50,000 URLs, beside npm's `sitemap`."""
    folder = inputs.sitemap(50_000)
    ours = Job(
        [programs() / "sitemap", "parse", "sitemap.xml"],
        folder,
        verify=lambda out: expect(out.count(b"\n"), 50_000),
    )
    peer = Job([peers() / "sitemap", "--parse"], folder, folder / "sitemap.xml")
    yield "parse, 50,000 URLs", ours, "npm sitemap", peer, 0.4


def crawl() -> Iterator[Row]:
    """Crawl a local server, beside wget's spider."""
    with crawling(3_000) as (ours, url):
        # The pages' images are not there, which wget reports with status 8.
        peer = Job(
            ["wget", "--spider", "-r", "-nd", "-q", "--no-proxy", url], ours.folder, statuses=(0, 8)
        )
        yield "crawl, 3,000 pages", ours, "wget --spider -r", peer, 2.0


def render() -> Iterator[Row]:
    """Crawl a single-page app in Chromium. With no peer, it prints its own row."""
    pages = 200
    with crawling(pages, inputs.app) as (job, url):
        program = programs("render", "playwright") / "sitemap"
        result = once(replace(job, command=[program, url, "--render", "--base-url", BASE]))
    speed = f"{result.seconds:.1f} s, {pages / result.seconds:.1f} pages a second"
    print(f"| crawl --render, {pages} pages | {speed} | {result.megabytes:,.0f} MB | | | | |")
    yield from ()


def startup() -> Iterator[Row]:
    """Runs with almost no work to do, beside a Python that does nothing."""
    bare = Job([programs() / "python", "-c", "pass"], WORK)
    yield "--help", Job([programs() / "sitemap", "--help"], WORK), "python -c pass", bare, 10
    yield "dir, 20 pages", scanning(20), "python -c pass", bare, 20


def scale() -> Iterator[Row]:
    """Each large job beside a tenth of it, to show whether time grows linearly."""
    yield "dir, 100,000 pages", scanning(100_000), "a tenth", scanning(10_000), 12
    for name, make in (("path", repositories.same_paths), ("text", repositories.other_paths)):
        yield (
            f"history by {name}, 10,000 pages",
            dating(make, 10_000),
            "a tenth",
            dating(make, 1_000),
            12,
        )
    yield "build, 10,000,000 URLs", building(10_000_000), "a tenth", building(1_000_000), 12
    with crawling(30_000) as (large, _), crawling(3_000) as (small, _):
        yield "crawl, 30,000 pages", large, "a tenth", small, 12


def watch() -> Iterator[Row]:
    """The delay from an edit to the new sitemap. With no peer, it prints its own row."""
    folder = inputs.site(10_000)
    page, sitemap = folder / "c1/t1/index.html", folder / "sitemap.xml"
    original, delays = page.read_bytes(), []
    clear(folder)
    with subprocess.Popen([programs() / "sitemap", "dir", folder, "--watch", "-q"]) as watcher:
        while not sitemap.exists():
            time.sleep(0.1)
        for text in [original.replace(b"2025-03", b"2025-04"), original] * 3:
            time.sleep(1)
            start, before = time.perf_counter(), sitemap.stat().st_mtime_ns
            page.write_bytes(text)
            while sitemap.stat().st_mtime_ns == before:
                time.sleep(0.005)
            delays.append(time.perf_counter() - start)
        watcher.terminate()
    spread = f"{min(delays):.2f} to {max(delays):.2f} s"
    print(f"| watch, 10,000 pages: one edit | {spread} | | | | | 1 s |")
    yield from ()


BENCHMARKS = {
    run.__name__.rstrip("_"): run
    for run in (dir_, history, data, deploys, build, parse, crawl, render, startup, watch, scale)
}


def main() -> None:
    """Print the results as a Markdown table, and exit with 1 if a target is missed."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help=f"any of {', '.join(BENCHMARKS)}; all by default"
    )
    parser.add_argument("--runs", type=int, default=5, help="how often to run each pair")
    options = parser.parse_args()
    if unknown := set(options.names) - BENCHMARKS.keys():
        parser.error(f"no such benchmark: {', '.join(unknown)}")
    WORK.mkdir(exist_ok=True)
    print("| Work | Time | Peak memory | Beside | Its time and memory | Ratio | Target |")
    print("| --- " * 7 + "|")
    is_missed = False
    for name in options.names or BENCHMARKS:
        for work, job, beside, peer, target in BENCHMARKS[name]():
            ours, theirs, ratio = in_turn(job, peer, options.runs)
            verdict = ""
            if ratio > target:
                is_missed, verdict = True, " MISSED"
            memory = f", {theirs.megabytes:,.0f} MB" if theirs.megabytes else ""
            print(
                f"| {work} | {ours.seconds:.3f} s | {ours.megabytes:,.0f} MB | {beside} "
                f"| {theirs.seconds:.3f} s{memory} | {ratio:.2f} | {target:g}{verdict} |",
                flush=True,
            )
    sys.exit(1 if is_missed else 0)


if __name__ == "__main__":
    main()
