"""Spread work over all cores, if there is enough of it.

Where it is safe, a worker is a fork of this process, which has the work in its memory already.
Elsewhere it is a new Python that starts only this module. `multiprocessing` would there run the
caller's script again.
"""

import os
import pickle
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from typing import IO, TYPE_CHECKING, Any, TypeVar

from sitemap_ssg.base.log import Progress
from sitemap_ssg.base.memory import collector_paused

if TYPE_CHECKING:
    from subprocess import Popen

Item = TypeVar("Item")
Result = TypeVar("Result")
_Job = tuple[Callable[[Any], Any], Sequence[Any]]

STDOUT = 1
"""The file descriptor on which a new Python gives its results."""
_ITEMS_TIMED = 40
# About what a worker takes to start, and so the least work that is worth giving it.
SECONDS_TO_FORK = 0.01
SECONDS_TO_START = 0.15
# A worker reads its job as bytes before its slow imports, so that the parent, which is writing the
# job to a pipe, need not wait for them.
_BOOT = """
import sys
sys.path[:] = sys.argv[1:]
import pickle
job = pickle.load(sys.stdin.buffer)
from sitemap_ssg.disk.workers import STDOUT, serve
serve(pickle.loads(job), STDOUT)
"""
_RESULTS = b"\0results\n"
"""Marks where a worker's results start. A `sitecustomize` may have printed other text first."""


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

    begin, seconds = (_fork, SECONDS_TO_FORK) if can_fork() else (_spawn, SECONDS_TO_START)
    # How many items this process can do in the time that a worker takes to start.
    per_start = int(seconds * _ITEMS_TIMED / elapsed) + 1
    remaining = everything[_ITEMS_TIMED:]
    while_starting, shared = remaining[:per_start], remaining[per_start:]
    processes = min(cores(), len(shared) // per_start + 1)
    with ExitStack() as stack:
        answers = {}
        # The processes take the shared items in turn, and this process takes the first.
        for first in shared[1:processes]:
            with suppress(OSError):  # There is no Python to start, or no room for another process.
                answers[first] = begin((function, items[first::processes]), stack)
        do(while_starting)
        do(shared[::processes])
        for first in shared[1:processes]:
            # If a worker gives no answer, its share is done here, which also raises any error.
            answer = receive(answers[first]) if first in answers else None
            results[first::processes] = answer or list(map(function, items[first::processes]))
    return results


def can_fork() -> bool:
    """Whether this is Linux and no other thread runs, which might hold a lock that a fork needs."""
    with suppress(OSError):
        return sys.platform == "linux" and len(os.listdir("/proc/self/task")) == 1
    return False


def _fork(job: _Job, stack: ExitStack) -> IO[bytes]:
    """Have a fork of this process do a job. Returns the stream to `receive` from."""
    read_end, write_end = os.pipe()
    answer = stack.enter_context(os.fdopen(read_end, "rb"))
    try:
        worker = os.fork()
        if not worker:
            try:
                answer.close()  # Or else the worker would block for ever if its parent is killed.
                serve(job, write_end)
            finally:
                os._exit(0)  # A fork must neither return to the caller nor run its clean-up.
    finally:
        os.close(write_end)
    stack.callback(_end, worker)
    return answer


def _end(worker: int) -> None:
    from signal import SIGKILL

    with suppress(OSError):  # A program that ignores SIGCHLD has no children to wait for.
        if not os.waitpid(worker, os.WNOHANG)[0]:
            os.kill(worker, SIGKILL)
            os.waitpid(worker, 0)


def _spawn(job: _Job, stack: ExitStack) -> IO[bytes]:
    return start_python(job, stack)[1]


def start_python(job: _Job, stack: ExitStack) -> tuple[IO[bytes], IO[bytes]]:
    """Have a new Python do a job. Gives its standard input, and the stream to `receive` from."""
    from subprocess import DEVNULL, PIPE, Popen

    # In a frozen or an embedding program, `sys.executable` would start that program again.
    name = os.path.basename(sys.executable or "").lower()
    if getattr(sys, "frozen", False) or not ("python" in name or "pypy" in name):
        raise FileNotFoundError(name)
    # The standard library goes first. A config may have put its own project on `sys.path`, and a
    # copy.py in there must not replace Python's.
    command = [sys.executable, "-c", _BOOT, os.path.dirname(os.__file__), *map(str, sys.path)]
    worker = Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL)
    stack.callback(_stop, worker)
    assert worker.stdin is not None and worker.stdout is not None
    send(pickle.dumps(job), worker.stdin)
    return worker.stdin, worker.stdout


def _stop(worker: "Popen[bytes]") -> None:
    with suppress(OSError), worker:  # A dead worker cannot take the rest of its input.
        worker.kill()


def send(value: object, to_worker: IO[bytes]) -> None:
    """Pickle a value to a worker's standard input."""
    pickle.dump(value, to_worker)
    to_worker.flush()


def receive(answer: IO[bytes]) -> Any:
    """A worker's results; None if it gave none."""
    with suppress(OSError, EOFError, pickle.UnpicklingError):
        if any(line.endswith(_RESULTS) for line in answer):
            return pickle.load(answer)
    return None


def serve(job: _Job, descriptor: int) -> None:
    """Run in a worker: do the job, and write its results to that file descriptor."""
    with collector_paused():
        reply(list(map(*job)), descriptor)


def reply(results: list[Any], descriptor: int) -> None:
    """Run in a worker: write results for `receive`."""
    with open(descriptor, "wb", closefd=False) as output:
        output.write(_RESULTS)
        pickle.dump(results, output)
