"""Run the demo, the tests or the linters, in environments that this script makes for itself."""

import argparse
import os
import shutil
import subprocess
import sys
import tomllib
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PYPROJECT = (ROOT / "pyproject.toml").read_text(encoding="utf-8")
CONFIG = tomllib.loads(PYPROJECT)
GROUPS: dict[str, list[str]] = CONFIG["dependency-groups"]
GENERATOR_TESTS = ROOT / "tests/real_generators"
HUGO_SCAN_TESTS = "tests/generators/test_hugo.py"
QUICK_TESTS = "quick or not slow"
HUGO = "hugo=0.162.1"
OLDEST_GIT = "git=2.25.0"
NEWEST_PYTHON = "3.14"


def run(*command: str | Path, **variables: str) -> None:
    """Run a command in the checkout, and stop if it fails."""
    # The tests start hundreds of processes. Without bytecode, each would compile the package anew.
    variables = os.environ | {"PYTHONDONTWRITEBYTECODE": ""} | variables
    status = subprocess.run(command, cwd=ROOT, env=variables, check=False).returncode
    if status:
        sys.exit(status)


def environment(name: str, requirements: list[str]) -> Path:
    """The Python of an environment with the project and `requirements`, made only once."""
    folder = ROOT / f".venv-{name}-{sys.version_info.major}.{sys.version_info.minor}"
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    stamp = folder / "installed.txt"
    wanted = "\n".join([str(ROOT), *requirements, PYPROJECT])
    if not stamp.exists() or stamp.read_text(encoding="utf-8") != wanted:
        print(f"Setting up {folder.name} ...", file=sys.stderr, flush=True)
        venv.create(folder, with_pip=True, symlinks=os.name != "nt")
        run(python, "-m", "pip", "install", "--quiet", "--editable", ".", *requirements)
        stamp.write_text(wanted, encoding="utf-8")
    return python


def demo(arguments: list[str]) -> None:
    """Write a sitemap for the example site."""
    run(environment("demo", []), "-m", "sitemap_ssg", "dir", "examples/static-site", *arguments)


def run_tests(marks: str, arguments: list[str], variant: str = "", *pins: str) -> None:
    """Run the tests that have these marks, on all cores."""
    python = environment(f"test{variant}", [*GROUPS["test"], *pins])
    pelican = environment(f"pelican{variant}", [*GROUPS["test-pelican"], *pins])
    # With worksteal, a file's tests mostly stay in one process, and so share their fixtures.
    flags = "-q", "-n", "auto", "--dist", "worksteal", "-m", marks
    run(python, "-m", "pytest", *flags, *arguments, SITEMAP_TEST_PELICAN_PYTHON=str(pelican))


def test(arguments: list[str]) -> None:
    """Run the quick tests."""
    run_tests(QUICK_TESTS, arguments)


def test_slow(arguments: list[str]) -> None:
    """Run the tests that the quick ones leave out."""
    run_tests(f"not ({QUICK_TESTS})", arguments)


def test_lowest(arguments: list[str]) -> None:
    """Run the quick tests with the lowest dependencies that the project and its extras allow."""
    project = CONFIG["project"]
    groups = project["dependencies"], *project["optional-dependencies"].values()
    pins = (requirement.replace(">=", "==") for group in groups for requirement in group)
    # As constraints, the pins bind each environment to only the extras that it installs.
    constraints = ROOT / ".generators/lowest.txt"
    constraints.parent.mkdir(exist_ok=True)
    constraints.write_text("\n".join(pins), encoding="utf-8")
    run_tests(QUICK_TESTS, arguments, "-lowest", "--constraint", str(constraints))


def install_once(folder: Path, files: dict[str, str], *command: str | Path) -> None:
    """Run an installer in a new folder that holds `files`, unless it was already run just so."""
    stamp = folder / "installed.txt"
    wanted = "\n".join([*map(str, command), *files.values()])
    if stamp.exists() and stamp.read_text(encoding="utf-8") == wanted:
        return
    print(f"Setting up {folder.relative_to(ROOT)} ...", file=sys.stderr, flush=True)
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    run(*command)
    stamp.write_text(wanted, encoding="utf-8")


def from_conda_forge(program: str, package: str) -> Path | None:
    """A program that micromamba installs for this checkout; None without micromamba."""
    micromamba = shutil.which("micromamba")
    if micromamba is None:
        return None
    folder = ROOT / ".generators" / program
    flags = "--yes --quiet --override-channels --channel conda-forge".split()
    install_once(folder, {}, micromamba, "create", "--prefix", folder / "env", *flags, package)
    return folder / "env/bin" / program


def wheels(python: Path) -> Path:
    """A folder with all that the Action installs, so that its test needs no index."""
    folder = ROOT / ".generators/wheels"
    needed = [*CONFIG["build-system"]["requires"], *CONFIG["project"]["dependencies"]]
    install_once(folder, {}, python, "-m", "pip", "wheel", "--quiet", "-w", folder, *needed)
    return folder


def test_newest(arguments: list[str]) -> None:
    """Run the quick tests on the newest Python that the project supports."""
    name = f"python{NEWEST_PYTHON}"
    python = shutil.which(name) or from_conda_forge(name, f"python={NEWEST_PYTHON}")
    if python is None:
        sys.exit(f"This needs {name} or micromamba on the path.")
    run(python, "scripts/dev.py", "test", *arguments)


def generators(arguments: list[str]) -> None:
    """Run the slow tests on what real generators build, and the Hugo scans on a current Hugo."""
    python = environment("generators", GROUPS["test-generators"])
    variables = {}
    if npm := shutil.which("npm"):
        folder = ROOT / ".generators/npm"
        files = {"package.json": (GENERATOR_TESTS / "package.json").read_text(encoding="utf-8")}
        flags = "--ignore-scripts --no-package-lock --no-audit --no-fund --loglevel=error".split()
        install_once(folder, files, npm, "install", "--prefix", folder, *flags)
        variables["SITEMAP_TEST_NODE_MODULES"] = str(folder / "node_modules")
    # Debian's Hugo is years old. Without micromamba, the tests take the one on the path.
    if hugo := from_conda_forge("hugo", HUGO):
        variables["SITEMAP_TEST_HUGO"] = str(hugo)
    if git := from_conda_forge("git", OLDEST_GIT):
        variables["SITEMAP_TEST_OLDEST_GIT"] = str(git)
    for linter in ("actionlint", "shellcheck"):
        if program := from_conda_forge(linter, linter):
            variables[f"SITEMAP_TEST_{linter.upper()}"] = str(program)
    variables["SITEMAP_TEST_WHEELS"] = str(wheels(python))
    # One process, so that each site is built once. A path among the arguments overrules testpaths.
    testpaths = f"testpaths={GENERATOR_TESTS.relative_to(ROOT).as_posix()} {HUGO_SCAN_TESTS}"
    run(python, "-m", "pytest", "-q", "-o", testpaths, *arguments, **variables)


def lint(arguments: list[str]) -> None:
    """Run ruff, mypy and import-linter."""
    extras = CONFIG["project"]["optional-dependencies"]
    tools = environment("lint", [*GROUPS["lint"], *extras["mkdocs"], *extras["sphinx"]]).parent
    run(tools / "ruff", "check", *arguments)
    run(tools / "ruff", "format", "--check")
    run(tools / "mypy")
    run(tools / "lint-imports")


TASKS = {
    "demo": demo,
    "test": test,
    "test-slow": test_slow,
    "test-lowest": test_lowest,
    "test-newest": test_newest,
    "generators": generators,
    "lint": lint,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=TASKS)
    parser.add_argument(
        "arguments", nargs=argparse.REMAINDER, help="passed on to sitemap, pytest or ruff"
    )
    options = parser.parse_args()
    TASKS[options.task](options.arguments)
