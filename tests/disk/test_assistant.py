"""A worker for jobs that come one at a time."""

import os
from pathlib import Path

import pytest

from sitemap_ssg.disk.assistant import Assistant
from support import write

OWN_ID = "__import__('os').getpid()"


def answers(jobs):
    assistant = Assistant(eval)
    for job in jobs:
        assistant.ask(job)
    return [assistant.answer() for _ in jobs]


def test_many_large_jobs_and_results_may_wait():
    jobs = [f"{'x' * 100_000!r} + str({number}), {OWN_ID}" for number in range(40)]
    texts, processes = zip(*answers(jobs), strict=True)
    assert [text.lstrip("x") for text in texts] == list(map(str, range(40)))
    assert os.getpid() not in processes


@pytest.mark.parametrize("mishap", ["1 / 0", "(lambda: 'cannot be pickled')"])
def test_a_job_that_fails_in_the_worker_is_done_here_and_so_are_the_rest(mishap):
    large = [repr("x" * 100_000)] * 20
    failing = f"'here' if {OWN_ID} == {os.getpid()} else {mishap}"
    assert answers([*large, failing, *large]) == [*map(eval, large), "here", *map(eval, large)]


def test_a_projects_script_is_not_taken_for_a_module_of_python(monkeypatch):
    monkeypatch.syspath_prepend(write("project", {"queue.py": "open('ran', 'w')"}).resolve())
    assert answers([OWN_ID]) != [os.getpid()]
    assert not Path("ran").exists()
