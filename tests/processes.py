"""The command in a process of its own, which a test may limit or kill."""

import os
import sys

import pytest

from support import run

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
