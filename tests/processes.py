"""The command in a process of its own, which a test may limit or kill."""

import os
import sys

import pytest

from support import run

posix_only = pytest.mark.skipif(os.name == "nt", reason="uses POSIX signals and resource limits")


def after(setup, *arguments, **options):
    """Run the command in a process of its own, after some Python."""
    return run(
        sys.executable,
        "-c",
        f"{setup}\nfrom sitemap_ssg.cli import main; main()",
        *arguments,
        **options,
    )


def capped(*arguments, status=1):
    caps = "import resource as r; r.setrlimit(r.RLIMIT_DATA, (400 << 20,) * 2); r.setrlimit(r.RLIMIT_CPU, (10, 10))"
    output = after(caps, *arguments, status=status)
    assert "Traceback" not in output
    return output
