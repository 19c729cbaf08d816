"""Tell IndexNow of the URLs that differed from the live site's before the deploy."""

import json

import sitemap_ssg as api
from sitemap_ssg.cli.action import runner
from sitemap_ssg.cli.terminal import say
from sitemap_ssg.settings.secrets import has_indexnow_key


def after_deploy() -> None:
    """Run the stage, which needs no checkout. With no key it passes, so that forks can deploy."""
    if runner.is_pull_request() or not has_indexnow_key():
        reason = "this is a pull request" if runner.is_pull_request() else "there is no key"
        say("note", f"sent nothing to IndexNow, since {reason}")
        return
    file = runner.changes_file()
    if not file.is_file():
        raise api.SettingsError("after-deploy needs a step with stage: after-build that has passed")
    changes = json.loads(file.read_bytes())
    answer = api.notify(
        changes["urls"],
        say=runner.annotate,
        base_url=changes["base_url"],
        indexnow_endpoint=runner.given("indexnow-endpoint") or None,
    )
    say("summary", f"Sent {answer}")
    runner.append("GITHUB_STEP_SUMMARY", [f"Sent {answer}."])
