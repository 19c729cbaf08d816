"""Spread work over all cores, if there is enough of it.

The workers are plain subprocesses. `multiprocessing` would, on platforms that spawn, run the
caller's script again in each of them; these start only this module.
"""

import os
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from typing import TYPE_CHECKING, Any, TypeVar

from sitemap_ssg.base.log import Progress
from sitemap_ssg.base.memory import without_garbage_collection

if TYPE_CHECKING:
    from subprocess import Popen

Item = TypeVar("Item")
Result = TypeVar("Result")

_ITEMS_TIMED = 40
SECONDS_TO_START = 0.08
"""About what a worker takes to start, and so the least work that is worth giving it."""
# A worker reads its job before its slow imports, so that the parent, which is writing the job to
# a pipe, need not wait for them.
_BOOT = """
import sys
job, sys.path[:] = sys.stdin.buffer.read(), sys.argv[1:]
from sitemap_ssg.disk.workers import serve
serve(job)
"""
_RESULTS = b"\0results\n"
"""Ends whatever else a worker has printed, as a `sitecustomize` may."""


def cores() -> int:
    """How many cores this process may use, which can be fewer than the machine has."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def spread(
    function: Callable[[Item], Result], items: Sequence[Item], progress: Progress | None = None
) -> list[Result]:
    """Like `map`, with the results in order, but in several processes if that pays.

    The time that the first items take decides how many processes share the rest.
    """
    results: list[Any] = [None] * len(items)

    def do(positions: range) -> None:
        for position in positions:
            results[position] = function(items[position])
            # The workers keep about this process's pace, so its position stands for them all.
            if progress:
                progress(position + 1, len(items))

    everything = range(len(items))
    do(everything[:1])  # Not timed, because the first item also pays for imports.
    start = time.perf_counter()
    do(everything[1:_ITEMS_TIMED])
    elapsed = max(time.perf_counter() - start, 1e-6)
    # How many items this process can do in the time that a worker takes to start.
    per_start = int(SECONDS_TO_START * _ITEMS_TIMED / elapsed) + 1
    remaining = everything[_ITEMS_TIMED:]
    while_starting, shared = remaining[:per_start], remaining[per_start:]
    shares = min(cores() if _is_run_by_python() else 1, len(shared) // per_start + 1)
    with ExitStack() as stack:
        workers = [(slice(first, None, shares), _start(stack)) for first in shared[1:shares]]
        for share, worker in workers:
            _send(worker, (function, items[share]))
        do(while_starting)
        do(shared[::shares])
        for share, worker in workers:
            # Whatever kept a worker from answering, the work is done here. So is its error raised.
            results[share] = _receive(worker) or list(map(function, items[share]))
    return results


def _is_run_by_python() -> bool:
    """In a frozen or an embedding program, `sys.executable` would start that program again."""
    name = os.path.basename(sys.executable or "").lower()
    return not getattr(sys, "frozen", False) and ("python" in name or "pypy" in name)


def _start(stack: ExitStack) -> "Popen[bytes] | None":
    from subprocess import DEVNULL, PIPE, Popen

    command = [sys.executable, "-c", _BOOT, *map(str, sys.path)]
    try:
        worker = stack.enter_context(Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL))
    except OSError:
        return None
    stack.callback(worker.kill)
    return worker


def _send(worker: "Popen[bytes] | None", job: object) -> None:
    import pickle

    if worker and worker.stdin:
        with suppress(OSError), worker.stdin:
            pickle.dump(job, worker.stdin)


def _receive(worker: "Popen[bytes] | None") -> Any:
    """The worker's results; None if it gave none."""
    import pickle

    with suppress(OSError, EOFError, pickle.UnpicklingError):
        if worker and worker.stdout and any(line.endswith(_RESULTS) for line in worker.stdout):
            return pickle.load(worker.stdout)
    return None


def serve(job: bytes) -> None:
    """Run in a worker: do a pickled job, and pickle its results to standard output."""
    import pickle

    function, items = pickle.loads(job)
    with without_garbage_collection():
        results = list(map(function, items))
    with open(1, "wb", closefd=False) as output:
        output.write(_RESULTS)
        pickle.dump(results, output)
