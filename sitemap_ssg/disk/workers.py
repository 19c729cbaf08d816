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
from sitemap_ssg.errors import SitemapError

if TYPE_CHECKING:
    from subprocess import Popen

Item = TypeVar("Item")
Result = TypeVar("Result")

_ITEMS_TIMED = 40
SECONDS_TO_START = 0.08
"""About what a worker takes to start, and so the least work that is worth giving it."""
# It takes its job before the slow imports, so that the parent need not wait for those.
_BOOT = """
import sys
job, sys.path[:] = sys.stdin.buffer.read(), sys.argv[1:]
from sitemap_ssg.disk.workers import serve
serve(job)
"""


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def spread(
    function: Callable[[Item], Result], items: Sequence[Item], progress: Progress | None = None
) -> list[Result]:
    """`map`, in order. The time that the first items take decides how many processes share the rest."""
    results: list[Any] = [None] * len(items)

    def do(positions: range) -> None:
        for position in positions:
            results[position] = function(items[position])
            if progress:  # The workers keep about the same pace.
                progress(position + 1, len(items))

    everything = range(len(items))
    do(everything[:1])  # This one also pays for imports.
    start = time.perf_counter()
    do(everything[1:_ITEMS_TIMED])
    per_start = int(SECONDS_TO_START * _ITEMS_TIMED / max(time.perf_counter() - start, 1e-6)) + 1
    while_starting, shared = (
        everything[_ITEMS_TIMED:][:per_start],
        everything[_ITEMS_TIMED:][per_start:],
    )
    shares = min(cores(), len(shared) // per_start + 1)
    with ExitStack() as stack:
        workers = [(slice(first, None, shares), _start(stack)) for first in shared[1:shares]]
        for share, worker in workers:
            _send(worker, (function, items[share]))
        do(while_starting)
        do(shared[::shares])
        for share, worker in workers:
            results[share] = _receive(worker)
    return results


def _start(stack: ExitStack) -> "Popen[bytes]":
    from subprocess import DEVNULL, PIPE, Popen

    command = [sys.executable, "-c", _BOOT, *map(str, sys.path)]
    worker = stack.enter_context(Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL))
    stack.callback(worker.kill)
    return worker


def _send(worker: "Popen[bytes]", job: object) -> None:
    import pickle

    assert worker.stdin is not None
    with suppress(OSError), worker.stdin:  # If it has died, `_receive` says so.
        pickle.dump(job, worker.stdin)


def _receive(worker: "Popen[bytes]") -> Any:
    import pickle

    assert worker.stdout is not None
    try:
        answer = pickle.load(worker.stdout)
    except (OSError, EOFError, pickle.UnpicklingError) as error:
        raise SitemapError(
            "a worker process died while reading pages, perhaps for lack of memory"
        ) from error
    if isinstance(answer, Exception):
        raise answer
    return answer


def serve(job: bytes) -> None:
    """The worker's side."""
    import pickle

    function, items = pickle.loads(job)
    try:
        answer: object = list(map(function, items))
    except Exception as error:  # noqa: BLE001 - raised again in the parent
        answer = error
    pickle.dump(answer, sys.stdout.buffer)
    sys.stdout.buffer.flush()
