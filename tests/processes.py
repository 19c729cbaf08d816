"""Processes of their own: the command, which a test may limit or kill, and nginx."""

import os
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from support import COMMAND, eventually, run, write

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
        process = subprocess.Popen(
            [*COMMAND, *arguments], stderr=subprocess.PIPE, start_new_session=True
        )
    finally:
        signal.signal(signal.SIGINT, inherited)
    with process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def nginx(folder, rules=""):
    """Serve a folder on loopback, where `/a` is a.html or a/index.html. Gives its URL."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    temporary = "".join(
        f"{kind}_temp_path tmp;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    alone = "daemon off; master_process off; pid pid;"
    types = "types { text/html html; text/xml xml; application/pdf pdf; }"
    site = f'root "{Path(folder).resolve()}"; try_files $uri $uri.html $uri/index.html =404;'
    site += rules
    http = f"http {{ access_log off; {temporary} {types} server {{ listen {address}; {site} }} }}"
    home = write("nginx", {"nginx.conf": f"{alone} events {{}} {http}"}).resolve()
    with subprocess.Popen(["nginx", "-p", home, "-c", "nginx.conf", "-e", "error.log"]) as server:
        try:
            eventually((home / "pid").exists)
            yield f"http://{address}/"
        finally:
            server.terminate()
