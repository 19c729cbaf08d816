#!/usr/bin/env bash
# Install this checkout, once in a job. It gets an environment of its own, so that its dependencies
# cannot clash with the generator's.
set -euo pipefail

home="$RUNNER_TEMP/sitemap-ssg"
if [ ! -e "$home/bin/sitemap" ]; then
  "${PYTHON:-python3}" -I -m venv "$home/venv"
  "$home/venv/bin/python" -I -m pip install --quiet --disable-pip-version-check --no-compile \
    "$GITHUB_ACTION_PATH"
  # Later steps get the command alone, and not this environment's python and pip.
  mkdir -p "$home/bin"
  ln -s "$home/venv/bin/sitemap" "$home/bin/sitemap"
  echo "$home/bin" >>"$GITHUB_PATH"
fi
