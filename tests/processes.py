"""The command in a process of its own, which a test may limit or kill."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest

from support import COMMAND, run

posix_only = pytest.mark.skipif(os.name == "nt", reason="uses POSIX signals and resource limits")


def after(setup, *arguments, **options):
    """Run the command in a process of its own, after some Python."""
    code = f"{setup}\nfrom sitemap_ssg.cli import main; main()"
    return run(sys.executable, "-c", code, *arguments, **options)


def capped(*arguments, status=1):
    caps = (
        "import resource as r\n"
        "r.setrlimit(r.RLIMIT_DATA, (400 << 20,) * 2)\n"
        "r.setrlimit(r.RLIMIT_CPU, (10, 10))"
    )
    output = after(caps, *arguments, status=status)
    assert "Traceback" not in output
    return output


@contextmanager
def interruptible(*arguments):
    """Start the command so that SIGINT reaches it, and kill it if it outlives the block.

    A shell starts a background job with SIGINT ignored, and every child inherits that. A handler
    is not inherited, so we hold one while the child starts.
    """
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        process = subprocess.Popen([*COMMAND, *arguments], stderr=subprocess.PIPE)
    finally:
        signal.signal(signal.SIGINT, inherited)
    with process:
        try:
            yield process
        finally:
            process.kill()
