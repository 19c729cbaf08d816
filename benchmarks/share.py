"""Run a module, and print how long it took and how much of that was spent below one package.

Usage: python share.py PACKAGE MODULE [ARGUMENT ...]

Both times come from one run, so a busy machine changes their ratio little. The package's time
includes its import, and its waiting for git or for workers.
"""

import atexit
import runpy
import signal
import sys
import time
from types import FrameType

_SAMPLE_SECONDS = 0.005

package, module = sys.argv[1:3]
start = last = time.perf_counter()
inside = 0.0


def sample(_: int, frame: FrameType | None) -> None:
    """Give the time since the last sample to the package, if it is on the stack."""
    global inside, last
    while frame and package not in frame.f_globals.get("__name__", ""):
        frame = frame.f_back
    now = time.perf_counter()
    inside, last = inside + (now - last if frame else 0), now


@atexit.register
def report() -> None:
    """Print both times as the last line."""
    signal.setitimer(signal.ITIMER_REAL, 0)
    print(f"\n{time.perf_counter() - start} {inside}")


signal.signal(signal.SIGALRM, sample)
signal.setitimer(signal.ITIMER_REAL, _SAMPLE_SECONDS, _SAMPLE_SECONDS)
del sys.argv[:2]
runpy.run_module(module, run_name="__main__", alter_sys=True)
