"""The Action's own steps, in the manual's workflow for GitHub Pages."""

import os
import re
import shutil
from pathlib import Path

import pytest
import yaml

from real_generators.deploying import (
    HUGO,
    KEY,
    MKDOCS,
    SITE,
    TRUE_DATES,
    Internet,
    dates,
    origin,
    recipe,
)
from real_generators.github import OUR_ACTION, Action, Run
from samples import STORING
from support import ROOT, commit, field, git, needs, noon, paths, run, unavailable, urlset, write

ALL_JOBS = ["build", "deploy", "announce"]


@pytest.fixture(scope="session")
def action(tmp_path_factory):
    if not (wheels := os.environ.get("SITEMAP_TEST_WHEELS")):
        unavailable("the Action is installed from wheels that scripts/dev.py generators gets")
    folder = tmp_path_factory.mktemp("the action")  # A copy, since pip builds in the folder.
    for name in ("action", "adapters", "sitemap_ssg"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("action.yml", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    return Action(folder, wheels, tmp_path_factory.mktemp("machines"))


@pytest.fixture
def internet(serve):
    return Internet(serve)


@pytest.fixture
def github(action, internet):
    def start(event="push", ref="main", key=KEY, build=None, inputs=None, folder=""):
        workflow = yaml.safe_load(recipe("GitHub Pages"))
        steps = workflow["jobs"]["build"]["steps"]
        position = steps.index({"run": "mkdocs build --strict"})
        steps[position] = build or steps[position]
        steps[position + 1]["with"] |= inputs or {}
        context = {"github.event_name": event, "secrets.INDEXNOW_KEY": key, "folder": folder}
        return Run(workflow, action, internet, Path("origin").resolve(), ref, context)

    return start


def test_a_first_deploy_an_edit_and_a_lost_page(github, internet):
    origin(MKDOCS | {"json.py": "raise SystemExit('the site has a module of this name')"}, "docs")
    first = github()
    assert first.passed == ALL_JOBS, first.log
    assert (first.outputs, "a first deploy" in first.summary) == ({"first-deploy": "true"}, True)
    assert dates("live/sitemap.xml") == TRUE_DATES
    assert internet.announced() == ["", "brewing/", "serving/"]
    assert Path(f"live/{KEY}.txt").read_text() == KEY
    assert KEY not in first.log + first.summary

    commit("origin", "2024-01-01", {"docs/serving.md": f"# serving\n\n{STORING}"})
    edit = github()
    assert (edit.passed, edit.outputs) == (ALL_JOBS, {"first-deploy": "false"}), edit.log
    assert internet.announced() == ["serving/"]

    git("origin", "mv", "docs/brewing.md", "docs/steeping.md")
    commit("origin", "2024-02-02")
    lost = github()
    assert (lost.passed, lost.failed, internet.announced()) == ([], "build", [])
    assert f"::error title=lost::{SITE}brewing/: lost" in lost.log
    assert f"| ` {SITE}brewing/ ` | **lost** | ` {SITE}steeping/ ` |" in lost.summary
    rules = lost.summary.partition("### Suggested redirects")[2]
    assert re.search("brewing/,.*steeping/", rules)

    commit("origin", "2024-03-03", {"sitemap.yml": "allow_lost: [/brewing/]\nping: true"})
    assert github().passed == ALL_JOBS
    assert internet.announced() == ["brewing/", "steeping/"]


def test_a_forks_pull_request_with_the_plugin(github, internet):
    origin({"mkdocs.yml": MKDOCS["mkdocs.yml"] + "plugins: [sitemap: {indexnow_key_file: true}]"})
    commit("origin", "2023-06-01", {"sitemap.yml": "email_report: web@example.com"})
    write("live", {"sitemap.xml": urlset(SITE, SITE + "brewing/")})
    # GitHub builds a merge commit that is on no branch.
    git("origin", "checkout", "--detach")
    commit("origin", "2024-01-01", {"docs/storing.md": STORING})
    git("origin", "update-ref", "refs/pull/1/merge", "HEAD")
    git("origin", "checkout", "main")
    fork = github("pull_request", "refs/pull/1/merge", key="")
    assert (fork.passed, fork.failed, internet.announced()) == (["build"], None, []), fork.log
    assert "the MkDocs plugin wrote" in fork.summary
    assert dates(fork.workspace / "site/sitemap.xml") == (*TRUE_DATES, noon("2024-01-01"))
    assert list(fork.workspace.glob("site/*.txt")) == []


PLAIN = {"run": "mkdir site; echo '<html><p>Tea</p></html>' > site/index.html"}


def test_a_site_that_cannot_be_read_is_no_first_deploy(github, serve, internet):
    origin({"sitemap.yml": "header: ['Token: secret']"})
    live = serve({"*": (403, {}, "")})
    inputs = {"base-url": SITE, "live-url": live.url}
    refused = github(build=PLAIN, inputs=inputs)
    assert not any("Token" in headers for _, headers, _ in live.seen)
    assert (refused.failed, internet.announced()) == ("build", [])
    assert re.search("::error .*HTTP 403; only a 404", refused.log)
    keyless = github(build=PLAIN, inputs=inputs | {"strict": "false"}, key="")
    assert (keyless.passed, internet.announced()) == (ALL_JOBS, []), keyless.log
    assert "::warning title=sitemap::nothing was compared" in keyless.log


def test_a_first_deploy_beside_another_site(github, internet):
    origin({})
    write("live", {"sitemap.xml": urlset(SITE), "robots.txt": f"Sitemap: {SITE}sitemap.xml"})
    done = github(build=PLAIN, inputs={"base-url": SITE + "docs"}, folder="docs")
    assert done.passed == ALL_JOBS, done.log
    assert f'"{SITE}docs/{KEY}.txt"'.encode() in internet.indexnow.seen[0][2]
    assert internet.announced() == ["docs/"]


def test_the_root_of_builds_that_are_deployed_apart(github, internet):
    origin({"sitemap.yml": recipe("One domain, several builds", 1)})
    assert github(build=PLAIN, inputs={"base-url": SITE}).passed == ALL_JOBS
    assert paths("live/sitemap.xml", SITE)[1:] == ["docs/sitemap.xml", "blog/sitemap.xml"]
    assert internet.announced() == [""]
    write("live", {"docs/sitemap.xml": urlset(SITE + "docs/")})
    assert github(build=PLAIN, inputs={"base-url": SITE}).passed == ALL_JOBS
    assert internet.announced() == []


def test_an_error_of_check_fails_unless_it_is_ignored(github):
    origin({})
    ours = "<!-- Written by sitemap-ssg; plugin=MkDocs -->"
    stale = urlset(SITE, SITE + "gone/").replace("<urlset", f"{ours}\n<urlset")
    build = {"run": f"{PLAIN['run']}; echo '{stale}' > site/sitemap.xml"}
    failed = github("pull_request", build=build, inputs={"base-url": SITE})
    [code] = re.findall(r"::error file=site/sitemap.xml,.*title=([\w-]+)::", failed.log)
    assert failed.failed == "build"
    assert github("pull_request", build=build, inputs={"base-url": SITE, "ignore": code}).passed


@pytest.mark.parametrize(
    ("inputs", "cause"),
    [
        ({"path": "$(touch ran)`touch ran`\n::warning::x"}, "$(touch ran)"),
        ({"path": ""}, "needs the input path"),
        ({"stage": "later"}, "must be one of before-build"),
        ({"strict": "maybe"}, "true or false"),
    ],
)
def test_a_bad_input_is_one_error_and_stays_text(github, inputs, cause):
    origin({})
    done = github(build=PLAIN, inputs=inputs)
    [line] = re.findall("^::.*", done.log, re.M)
    assert (done.failed, line.startswith("::error"), cause in line) == ("build", True, True)
    assert not (done.workspace / "ran").exists()


@needs("hugo")
def test_one_domain_of_two_builds(github):
    home = {"www/content/_index.md": STORING}
    origin(
        {f"www/{name}": text for name, text in HUGO.items()}
        | {"mkdocs.yml": f"site_name: Tea\nsite_url: {SITE}docs/\n"}
        | home
    )
    [build] = yaml.safe_load(recipe("One domain, several builds"))
    done = github(build=build)
    assert done.passed == ALL_JOBS, done.log
    assert paths("live/sitemap.xml", SITE) == ["", "docs/", "docs/brewing/", "docs/serving/"]
    assert tuple(field("live/sitemap.xml", "lastmod").values()) == (TRUE_DATES[0], *TRUE_DATES)


def test_the_history_of_a_submodule_and_of_a_remote_that_is_gone():
    content = origin({})
    commit("outer", "2024-01-01", {"a": ""})
    git("outer", "submodule", "add", content.as_uri(), "content")
    commit("outer", "2024-01-02")
    flags = "--depth=1", "--recurse-submodules", "--shallow-submodules"
    for name in ("clone", "cut-off"):
        git(".", "clone", *flags, Path("outer").resolve().as_uri(), name)
    script = "bash", ROOT / "action/history.sh"
    assert run(*script, cwd="clone", GIT_ALLOW_PROTOCOL="file") == ""
    counts = [git(one, "rev-list", "--count", "HEAD") for one in ("clone", "clone/content")]
    assert counts == ["2\n", "3\n"]
    shutil.rmtree("outer")
    assert "::warning title=no-history::" in run(*script, cwd="cut-off")


def test_the_workflows_pass_actionlint():
    """With the Action as a local one, actionlint holds each step to the inputs of action.yml."""
    actionlint = os.environ.get("SITEMAP_TEST_ACTIONLINT")
    shellcheck = os.environ.get("SITEMAP_TEST_SHELLCHECK")
    if not (actionlint and shellcheck):
        unavailable("the linters need micromamba and scripts/dev.py generators")
    manual = "".join(page.read_text(encoding="utf-8") for page in (ROOT / "docs").glob("*.md"))
    workflows = dict(re.findall(r"```yaml\n# (\.github/\S+)\n(.*?)```", manual, re.S))
    assert len(workflows) == manual.count("\njobs:\n") > 0
    local = {name: text.replace(f"{OUR_ACTION}@main", "./") for name, text in workflows.items()}
    action = yaml.safe_load(text := (ROOT / "action.yml").read_text(encoding="utf-8"))
    # actionlint does not read a composite action's steps, so they stand in a workflow too.
    inputs = {name: {"type": "string"} for name in action["inputs"]}
    steps = {"runs-on": "ubuntu-latest", "steps": action["runs"]["steps"]}
    wrapped = {"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"steps": steps}}
    local[".github/workflows/steps.yml"] = yaml.safe_dump(wrapped)
    commit(".", "2024-01-01", local | {"action.yml": text})
    assert run(actionlint, "-shellcheck", shellcheck) == ""
    assert run(shellcheck, *(ROOT / "action").glob("*.sh")) == ""
