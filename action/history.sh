#!/usr/bin/env bash
# Fetch the history of the commit that is checked out, and that of each submodule.
set -euo pipefail
export GIT_TERMINAL_PROMPT=0

deepen() {
  local shallow fetch=(git fetch --quiet --unshallow --no-tags --no-recurse-submodules origin)
  shallow=$(git rev-parse --is-shallow-repository) || return
  [ "$shallow" = true ] || return 0
  # A pull request's merge commit is on no branch, so ask for the commit itself. If an earlier step
  # has committed, the remote lacks that, and the branches are the next best.
  "${fetch[@]}" "$(git rev-parse HEAD)" || "${fetch[@]}"
}

deepen_submodules() {
  local folder
  git submodule --quiet foreach --recursive pwd | while IFS= read -r folder; do
    (cd "$folder" && deepen </dev/null) || exit
  done
}

# Undated pages are no reason to stop a deploy, and a state file may still date them.
if ! { deepen && deepen_submodules; }; then
  echo "::warning title=no-history::git could not fetch the history, so pages may have no date." \
    "Run actions/checkout before this step, with fetch-depth: 0."
fi
