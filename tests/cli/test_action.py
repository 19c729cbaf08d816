"""What needs no run of the Action or of a recipe. Those are in real_generators/."""

import json
import re
import sys

import lxml.html
import pytest
import yaml
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from real_generators.deploying import recipe
from sitemap_ssg import Diff, Fate, UrlFate
from sitemap_ssg.cli.action import summary
from support import BASE, ROOT, run, write

ACTION = yaml.safe_load((ROOT / "action.yml").read_text(encoding="utf-8"))


def test_inputs_reach_the_shell_only_through_the_environment():
    scripts = [step["run"] for step in ACTION["runs"]["steps"] if "run" in step]
    assert scripts
    assert not any("${{" in script for script in scripts)


def test_the_manual_has_every_input():
    text = (ROOT / "docs/action.md").read_text(encoding="utf-8").partition("## Inputs")[2]
    assert re.findall(r"^\| `([\w-]+)` \|", text, re.M) == list(ACTION["inputs"])


def test_only_the_deploy_of_the_github_recipe_may_write():
    workflow = yaml.safe_load(recipe("GitHub Pages"))
    jobs = workflow["jobs"]
    assert {
        name: job.get("permissions", workflow["permissions"]) for name, job in jobs.items()
    } == {
        "build": {"contents": "read"},
        "deploy": {"pages": "write", "id-token": "write"},
        "announce": {},
    }


def test_the_gitlab_recipe_names_an_image_and_deploys_one_branch():
    config = yaml.safe_load(recipe("GitLab Pages"))
    assert config["default"]["image"].startswith("python:")
    [job] = (job for job in config.values() if job.get("pages"))
    assert job["rules"] == [{"if": "$CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH"}]


def test_the_cloudflare_recipe_is_one_line():
    assert len(recipe("Cloudflare Pages").splitlines()) == 1


@pytest.mark.parametrize(
    ("event", "answer", "requests", "status"),
    [("push", 200, 1, 0), ("push", 403, 1, 1), ("pull_request", 200, 0, 0)],
)
def test_after_a_deploy(serve, tmp_path, event, answer, requests, status):
    indexnow = serve({"/": (answer, {}, "about 0123-key")})
    write("sitemap-ssg/changes", {"changes.json": json.dumps({"base_url": BASE, "urls": [BASE]})})
    variables = {
        "INPUT_STAGE": "after-deploy",
        "INPUT_INDEXNOW_KEY": "0123-key",
        "INPUT_INDEXNOW_ENDPOINT": indexnow.url,
        "GITHUB_EVENT_NAME": event,
        "GITHUB_STEP_SUMMARY": "summary.md",
        "RUNNER_TEMP": str(tmp_path),
    }
    said = run(sys.executable, "-m", "sitemap_ssg.cli.action", status=status, **variables)
    assert len(indexnow.seen) == requests
    assert "0123-key" not in said


def table(*fates):
    return "\n".join(summary.fates(Diff([], [], [], 0, fates=list(fates))))


@given(st.lists(st.sampled_from([*"`|*_<>[]()&# a", "<img>", "```"]), max_size=9).map("".join))
@example("`|<img>`")
def test_a_sites_text_stays_text_in_the_summary(text):
    text = f"a{text}a"
    markdown = table(UrlFate(text, Fate.LOST, text, text)) + "\n" + "\n".join(summary.block(text))
    shown = lxml.html.fromstring(MarkdownIt().enable("table").render(markdown))
    assert [cell.text_content() for cell in shown.iter("td")] == [text, "lost", text, text]
    assert shown.findtext("pre/code") == text + "\n"


def test_a_long_summary_fits_and_keeps_its_problems():
    long = "|" * 5000
    fine = [UrlFate(long, Fate.REDIRECTED, long, long)] * (summary.MOST_ROWS + 4)
    text = table(*fine, UrlFate("last", Fate.LOST, is_problem=True))
    assert "| ` last ` | **lost** |" in text
    assert "And 5 more" in text
    assert len(text.encode()) < 1024 * 1024 / 2


@pytest.mark.parametrize("more", [0, 1])
def test_the_summary_speaks_of_more_rows_only_if_it_left_some_out(more):
    text = table(*[UrlFate("gone", Fate.LOST)] * (summary.MOST_ROWS + more))
    assert text.count("` gone `") == summary.MOST_ROWS
    assert re.findall(r"And (\d+) more", text) == ["1"] * more
