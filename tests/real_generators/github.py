"""As much of GitHub's runner as it takes to run a workflow of the manual, with our Action in it.

Each `run` step goes to bash as it is written. GitHub's own actions are played by a few lines each.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import mkdtemp

import yaml

from support import git

OUR_ACTION = "OWNER/sitemap-ssg"


def expand(text, context):
    return re.sub(r"\$\{\{ (\S+) \}\}", lambda found: context.get(found[1], ""), str(text))


def holds(condition, context):
    tests = (re.fullmatch(r"(\S+) ([=!])= '(.*)'", one).groups() for one in condition.split(" && "))
    return all((context[name] == value) == (sign == "=") for name, sign, value in tests)


class StepFailedError(Exception):
    pass


class Run:
    """One run of a workflow, to its end or to its first failure."""

    def __init__(self, workflow, action, internet, repository, ref, context):
        self._action, self._internet = action, internet
        self._repository, self._ref, self._context = repository, ref, context
        self._artifacts = Path(mkdtemp(dir=Path.cwd()))
        self.log = self.summary = ""
        self.passed, self.failed, self.outputs = [], None, {}
        for name, job in workflow["jobs"].items():
            is_ready = "needs" not in job or job["needs"] in self.passed
            if is_ready and ("if" not in job or holds(job["if"], context)):
                self._run_job(name, job)

    def _run_job(self, name, job):
        machine = Path(mkdtemp(prefix="a machine ", dir=self._action.machines))
        self.workspace, self._temp = machine / "work", machine / "temp"
        self.workspace.mkdir()
        self._action.prepare(self._temp)
        try:
            self._run_steps(job["steps"], self._context | {"runner.temp": str(self._temp)})
            self.passed.append(name)
        except StepFailedError:
            self.failed = name

    def _run_steps(self, steps, context):
        for step in steps:
            if "if" not in step or holds(step["if"], context):
                outputs = self._use(step, context) if "uses" in step else self._bash(step, context)
                context |= {f"steps.{step.get('id')}.outputs.{k}": v for k, v in outputs.items()}

    def _use(self, step, context):
        name = step["uses"].partition("@")[0]
        given = {key: expand(value, context) for key, value in step.get("with", {}).items()}
        if name == OUR_ACTION:
            self._our_action(given, context)
        elif name == "actions/checkout":
            git(self.workspace, "init")
            git(self.workspace, "remote", "add", "origin", self._repository.as_uri())
            sha = git(self._repository, "rev-parse", self._ref).strip()
            git(self.workspace, "fetch", "--depth=1", "origin", sha)
            git(self.workspace, "checkout", sha)
        elif name == "actions/setup-python":
            return {"python-path": sys.executable}
        elif name in ("actions/upload-artifact", "actions/upload-pages-artifact"):
            artifact = self._artifacts / given.get("name", "github-pages")
            shutil.copytree(self.workspace / given["path"], artifact)
        elif name == "actions/download-artifact":
            shutil.copytree(self._artifacts / given["name"], given["path"], dirs_exist_ok=True)
        else:
            assert name == "actions/deploy-pages"
            self._internet.deploy(self._artifacts / "github-pages", context.get("folder", ""))
        return {}

    def _our_action(self, given, context):
        action = yaml.safe_load((self._action.folder / "action.yml").read_text(encoding="utf-8"))
        assert given.keys() <= action["inputs"].keys()
        inputs = {name: one.get("default", "") for name, one in action["inputs"].items()} | given
        inputs["indexnow-endpoint"] = self._internet.indexnow.url
        context = context | {f"inputs.{name}": value for name, value in inputs.items()}
        self._run_steps(action["runs"]["steps"], context)
        for name, output in action["outputs"].items():
            if value := expand(output["value"], context):
                self.outputs[name] = value

    def _bash(self, step, context):
        files = {name: self._temp / name for name in ("OUTPUT", "STEP_SUMMARY", "PATH")}
        for file in files.values():
            file.write_text("")
        variables = {f"GITHUB_{name}": str(file) for name, file in files.items()} | {
            "GITHUB_ACTION_PATH": str(self._action.folder),
            "GITHUB_EVENT_NAME": context["github.event_name"],
            "RUNNER_TEMP": str(self._temp),
            "PIP_FIND_LINKS": self._action.wheels,
        }
        variables |= {name: expand(value, context) for name, value in step.get("env", {}).items()}
        done = subprocess.run(
            ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]],
            cwd=self.workspace / expand(step.get("working-directory", "."), context),
            env=os.environ | self._internet.variables | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        self.log += done.stdout
        self.summary += files["STEP_SUMMARY"].read_text(encoding="utf-8")
        if done.returncode:
            raise StepFailedError
        self._action.remember(self._temp)
        return dict(line.split("=", 1) for line in files["OUTPUT"].read_text().splitlines())


class Action:
    """A checkout of the Action. The first job installs it. To save time, the others reuse that."""

    def __init__(self, folder, wheels, machines):
        self.folder, self.wheels, self._installed = folder, wheels, None
        self.machines = machines  # Outlives each test, whose own folder is deleted when it passes.

    def remember(self, temp):
        if not self._installed and (temp / "sitemap-ssg/bin").exists():
            self._installed = temp / "sitemap-ssg"

    def prepare(self, temp):
        (temp / "sitemap-ssg").mkdir(parents=True)
        for name in ("bin", "venv") if self._installed else ():
            (temp / "sitemap-ssg" / name).symlink_to(self._installed / name)
