"""Each host's recipe, run as the manual has it, in that host's kind of clone."""

import json
import os
import shutil
import tomllib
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
from support import commit, git, needs, run, unavailable, write

SPHINX = {"docs/conf.py": "project = 'Tea'\nsource_suffix = {'.md': 'restructuredtext'}\n"}


@pytest.fixture
def internet(serve):
    return Internet(serve)


@pytest.fixture
def shell(internet):
    def run_lines(*lines, status=0, **variables):
        script = "\n".join(lines)
        return run(
            "bash", "-c", script, cwd="clone", status=status, **internet.variables | variables
        )

    return run_lines


def clone(*flags):
    shutil.rmtree("clone", ignore_errors=True)
    git(".", "clone", *flags, Path("origin").resolve().as_uri(), "clone")


def test_gitlab_pages(shell, internet):
    config = yaml.safe_load(recipe("GitLab Pages"))
    variables = config["variables"]

    def job(name, status=0, **secrets):
        lines = [*config["default"]["before_script"], *config[name]["script"]]
        endpoint = f"indexnow_endpoint: {internet.indexnow.url}"
        write("clone", {"sitemap.yml": endpoint})
        return shell("set -e", *lines, status=status, **variables, **secrets)

    origin(SPHINX)
    clone(*([] if variables["GIT_DEPTH"] == "0" else ["--depth=1"]))
    job("publish", SITEMAP_INDEXNOW_KEY=KEY)
    assert dates("clone/public/sitemap.xml") == TRUE_DATES
    internet.deploy("clone/public")
    git(
        "clone",
        "clean",
        "-dfx",
        *(f"--exclude={one}" for one in config["publish"]["artifacts"]["paths"]),
    )
    job("announce", SITEMAP_INDEXNOW_KEY=KEY)
    assert internet.announced() == ["", "brewing.html", "serving.html"]
    git("origin", "rm", "docs/serving.md")
    commit("origin", "2024-01-01")
    clone()
    assert "this breaks 1 published URL" in job("review", status=1)


@needs("hugo")
def test_netlify(shell, internet):
    origin(HUGO | {"netlify.toml": recipe("Netlify")}, "content", "_index")
    build = tomllib.loads(recipe("Netlify"))["build"]
    variables = {"NETLIFY": "true", "URL": SITE.rstrip("/")}
    clone("--filter=blob:none")
    shell(build["command"], **variables)
    assert dates(f"clone/{build['publish']}/sitemap.xml") == TRUE_DATES
    internet.deploy(f"clone/{build['publish']}")
    git("origin", "rm", "content/serving.md")
    commit("origin", "2024-01-01")
    clone("--filter=blob:none")
    assert "this breaks 1 published URL" in shell(build["command"], status=1, **variables)


def test_cloudflare_pages(shell):
    if not (modules := os.environ.get("SITEMAP_TEST_NODE_MODULES")):
        unavailable("the npm generators need Node.js, npm and scripts/dev.py generators")
    layout = {"_includes/page.html": "<html><main>{{ content }}</main></html>"}
    origin(layout | {"_data/layout.json": '"page.html"', "package.json": "{}"}, ".")
    clone("--depth=1")
    Path("clone/node_modules").symlink_to(modules)
    command = recipe("Cloudflare Pages").replace("https://example.com", SITE)
    for _ in ("a shallow clone", "a whole one, for which the fetch fails"):
        shell(command, CF_PAGES="1", npm_config_offline="true")
        assert dates("clone/_site/sitemap.xml") == TRUE_DATES
        shutil.rmtree("clone/_site")


def test_vercel(shell):
    config = json.loads(recipe("Vercel").replace("https://example.com", SITE))
    origin(MKDOCS | {"vercel.json": json.dumps(config)})
    clone()  # As with VERCEL_DEEP_CLONE.
    # This environment stands for the one that the install command fills.
    said = shell('ln -s "$(dirname "$(command -v mkdocs)")/.." .venv', config["buildCommand"])
    assert "vercel (from vercel.json)" in said
    assert dates(f"clone/{config['outputDirectory']}/sitemap.xml") == TRUE_DATES


def test_read_the_docs(shell):
    config = yaml.safe_load(recipe("Read the Docs"))
    name = config["sphinx"]["configuration"]
    origin({name: SPHINX[name] + "extensions = ['sphinx_sitemap_ssg']"})
    clone("--depth=1")
    jobs = config["build"]["jobs"]["post_checkout"]
    shell(*jobs, "sphinx-build docs out", READTHEDOCS="True", READTHEDOCS_CANONICAL_URL=SITE)
    assert dates("clone/out/sitemap.xml") == TRUE_DATES
