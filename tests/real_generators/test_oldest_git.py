"""Dates need no newer git than the manual names."""

import os
import shutil
from pathlib import Path

import pytest

from dated import FIRST, days, history
from samples import BREWING, PICKING, SERVING, STORING
from support import commit, git, write

OLDEST_GIT = os.environ.get("SITEMAP_TEST_OLDEST_GIT")


@pytest.mark.requires(bool(OLDEST_GIT), reason="an old git needs micromamba; use scripts/dev.py")
def test_the_oldest_git(monkeypatch):
    history({"old/tea.md": BREWING, "tin.md": STORING}, {"tin.md": PICKING})
    git("p", "mv", "old", "new")
    commit("p", "2025-01-01")
    write("p", {"tin.md": SERVING})
    monkeypatch.setenv("PATH", str(Path(OLDEST_GIT).parent))
    assert shutil.which("git") == OLDEST_GIT
    assert days({"tea.html": BREWING, "tin.html": SERVING}) == {"tea.html": FIRST, "tin.html": ""}
