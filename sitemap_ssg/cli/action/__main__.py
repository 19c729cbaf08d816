"""Run the stage that the step's inputs name."""

import os
import sys

from sitemap_ssg import SettingsError, SitemapError
from sitemap_ssg.base.log import quoted
from sitemap_ssg.cli.action import runner
from sitemap_ssg.cli.action.after_build import after_build
from sitemap_ssg.cli.action.after_deploy import after_deploy

_STAGES = {"after-build": after_build, "after-deploy": after_deploy}


def main() -> None:
    """Run the stage. A failure gives one annotation and exit status 1."""
    if key := runner.given("indexnow-key"):
        os.environ["SITEMAP_INDEXNOW_KEY"] = key
    try:
        if (stage := runner.given("stage")) not in _STAGES:
            known = ", ".join(["before-build", *_STAGES])
            raise SettingsError(f"the input stage must be one of {known}, not {quoted(stage)}")
        _STAGES[stage]()
    except SitemapError as error:
        runner.annotate("error", str(error))
        sys.exit(1)


if __name__ == "__main__":
    main()
