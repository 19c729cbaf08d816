"""A worker for jobs that come one at a time, each a while before its result is needed."""

import os
import pickle
import sys
import weakref
from collections import deque
from collections.abc import Callable
from contextlib import ExitStack, suppress
from queue import SimpleQueue
from threading import Thread
from typing import IO, Generic, TypeVar

from sitemap_ssg import limits
from sitemap_ssg.disk import workers

Item = TypeVar("Item")
Result = TypeVar("Result")


class Assistant(Generic[Item, Result]):
    """Calls a function in another process, and gives the results in the order of the jobs.

    The process starts with the first job. It ends when this object is closed or collected.
    """

    def __init__(self, function: Callable[[Item], Result]) -> None:
        self._function = function
        self.asked: deque[Item] = deque()
        """The jobs whose results have not been taken."""
        self._pipes: tuple[IO[bytes], IO[bytes]] | None = None
        self._stack = ExitStack()
        self._end = weakref.finalize(self, self._stack.close)

    def ask(self, item: Item) -> None:
        """Hand a job to the other process, without waiting for its result."""
        self.asked.append(item)
        try:
            if self._end.alive:
                self._pipes = self._pipes or self._start()
                workers.send(item, self._pipes[0])
        except OSError:
            self.close()

    def _start(self) -> tuple[IO[bytes], IO[bytes]]:
        pipes = workers.start_python((_work, [self._function]), self._stack)
        if sys.platform == "linux":
            import fcntl

            with suppress(OSError):  # A default pipe holds about two web pages, and is often full.
                fcntl.fcntl(pipes[0], fcntl.F_SETPIPE_SZ, limits.MB)
        return pipes

    def answer(self) -> Result:
        """The result of the oldest job. If the other process gives none, it is worked out here."""
        item = self.asked.popleft()
        results: list[Result] | None = workers.receive(self._pipes[1]) if self._pipes else None
        if results:
            return results[0]
        self.close()
        return self._function(item)

    def close(self) -> None:
        """End the other process."""
        self._pipes = None
        self._end()


def _work(function: Callable[[Item], Result]) -> None:
    """Run in the worker. A thread writes the results, or both sides might wait on a full pipe."""
    results: SimpleQueue[Result] = SimpleQueue()

    def write() -> None:
        try:
            while True:
                workers.reply([results.get()], workers.STDOUT)
        finally:
            os._exit(1)

    Thread(target=write).start()
    try:
        while True:
            results.put(function(pickle.load(sys.stdin.buffer)))
    finally:  # Whatever ends either thread ends the process, so that no one waits for it.
        os._exit(1)
