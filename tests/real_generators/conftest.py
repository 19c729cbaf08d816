import shutil
from contextlib import chdir

import pytest

pytest.register_assert_rewrite("real_generators.building")

from real_generators.building import make  # noqa: E402
from real_generators.truth import PROJECTS  # noqa: E402
from support import sitemap  # noqa: E402


@pytest.fixture(scope="session", params=PROJECTS, ids=lambda project: project.name)
def project(request):
    return request.param


@pytest.fixture(scope="session")
def built(project, tmp_path_factory):
    """The project's repository, as the generator left it. Tests change only copies of it."""
    folder = tmp_path_factory.mktemp(project.name) / "project"
    make(project, folder)
    return folder


@pytest.fixture
def repository(project, built, tmp_path):
    """A copy of the built project, after `sitemap dir` with no flag."""
    folder = shutil.copytree(built, tmp_path / "plain", symlinks=True)
    with chdir(folder):
        sitemap("dir", project.output)
    return folder


@pytest.fixture
def ours(project, repository):
    return repository / project.output / "sitemap.xml"


@pytest.fixture
def report(project, built, tmp_path):
    """The report of a first run. It has a copy of its own, so that the run above needs no flag."""
    with chdir(shutil.copytree(built, tmp_path / "reported", symlinks=True)):
        sitemap("dir", project.output, "--report", tmp_path / "report.json")
    return tmp_path / "report.json"
