"""Time whole processes, and watch their memory. Linux only, since it reads /proc."""

import os
import subprocess
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median

_SAMPLE_SECONDS = 0.05


@dataclass(frozen=True)
class Job:
    """A command to time, with the untimed steps that prepare it and verify its work."""

    command: list[str | Path]
    folder: Path
    stdin: Path | None = None
    before: Callable[[], object] = lambda: None
    verify: Callable[[bytes], None] = lambda output: None
    """Gets standard output, and raises if the work is not complete."""
    statuses: tuple[int, ...] = (0,)


@dataclass(frozen=True)
class Result:
    """A job's wall-clock time, and the peak resident memory of all its processes."""

    seconds: float
    megabytes: float


def _resident(pid: int | str) -> int:
    """The resident memory of a process and all its descendants, in bytes."""
    with suppress(OSError):
        children = [
            child
            for task in Path(f"/proc/{pid}/task").iterdir()
            for child in (task / "children").read_text().split()
        ]
        pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE") + sum(map(_resident, children))
    return 0


def once(job: Job) -> Result:
    """Run and measure a job. Exits if it fails or its output is incomplete."""
    job.before()
    output, errors = job.folder / ".stdout", job.folder / ".stderr"
    peak, is_done = 0, threading.Event()

    def sample() -> None:
        nonlocal peak
        while not is_done.wait(_SAMPLE_SECONDS):
            peak = max(peak, _resident(process.pid))

    with (
        open(job.stdin or os.devnull, "rb") as stdin,
        output.open("wb") as stdout,
        errors.open("wb") as stderr,
    ):
        start = time.perf_counter()
        process = subprocess.Popen(
            job.command, cwd=job.folder, stdin=stdin, stdout=stdout, stderr=stderr
        )
        threading.Thread(target=sample, daemon=True).start()
        process.wait()
        seconds = time.perf_counter() - start
        is_done.set()
    if process.returncode not in job.statuses:
        raise SystemExit(f"{job.command} failed:\n{errors.read_text()[-2000:]}")
    job.verify(output.read_bytes())
    return Result(seconds, peak / 2**20)


def in_turn(first: Job, second: Job, runs: int) -> tuple[Result, Result, float]:
    """Each job's median time and highest memory, and the median of the ratios of their times."""
    for job in (first, second):
        once(job)  # Not counted: it fills the file cache.
    pairs = [(once(first), once(second)) for _ in range(runs)]
    ours, theirs = (
        Result(median(one.seconds for one in side), max(one.megabytes for one in side))
        for side in zip(*pairs, strict=True)
    )
    return ours, theirs, median(one.seconds / other.seconds for one, other in pairs)
