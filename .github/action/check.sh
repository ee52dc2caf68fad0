#!/usr/bin/env bash
# The action's check. Its inputs arrive as environment variables, so none is ever read as shell.
set -euo pipefail

arguments=()
add_lines() {
  while read -r line; do
    if [[ -n $line ]]; then arguments+=("$1$line"); fi
  done <<< "$2"
}
if [[ $RECURSIVE == true ]]; then arguments+=(--recursive); fi
if [[ $STRICT == true ]]; then arguments+=(--strict); fi
add_lines --since= "$SINCE"
add_lines --exclude= "$EXCLUDE"
add_lines --var-file= "$VAR_FILES"
add_lines --fail-on= "${FAIL_ON// /}"
add_lines --terraform-version= "$TERRAFORM_VERSION"
arguments+=(--)
add_lines "" "$PATHS"

# actions/checkout fetches one commit unless it is told otherwise. If this fails, tfknot says what is missing.
if [[ $SINCE == origin/* && $(git rev-parse --is-shallow-repository) == true ]]; then
  git fetch --quiet --no-tags --unshallow origin "$(git rev-parse HEAD)" "+refs/heads/${SINCE#origin/}:refs/remotes/$SINCE" || true
fi

if [[ $INSTALL_MODULES == true ]] && program=$(command -v terraform || command -v tofu); then
  while read -r root; do
    (cd -- "$root" && "$program" get -no-color < /dev/null > /dev/null 2>&1) || echo "Could not install the modules of ./$root"
  done < <(tfknot --list-uninstalled --time-limit=0 "${arguments[@]}" 2> /dev/null)
fi

status=0
tfknot --format=github "--out-dir=$OUT_DIR" "${arguments[@]}" || status=$?
if [[ -f $OUT_DIR/.tfknot-files ]]; then cat -- "$OUT_DIR/report.md" >> "$GITHUB_STEP_SUMMARY"; fi
exit "$status"
