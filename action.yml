name: tfknot
description: Find and explain Terraform and OpenTofu dependency cycles
branding:
  icon: scissors
  color: purple

inputs:
  paths:
    description: >-
      Root modules, errors, logs, plans or state files to check, one on each line.
      If empty, tfknot is only put on the PATH, for `tfknot run` in a later step.
    default: .
  recursive:
    description: Check every root module below each directory.
    default: "true"
  since:
    description: >-
      Check the change since this revision. On a pull request that is the branch which it is to be merged into.
      If empty, every root module is checked.
    default: ${{ github.base_ref && format('origin/{0}', github.base_ref) || '' }}
  exclude:
    description: Paths to leave out, as in .gitignore, one on each line.
    default: ""
  var-files:
    description: Variable files, one on each line.
    default: ""
  install-modules:
    description: First run `terraform get` or `tofu get` where a module is not installed, if either is on the PATH.
    default: "true"
  strict:
    description: Fail the step when something could not be checked, such as a loop through a missing module.
    default: "false"
  fail-on:
    description: The kinds of finding that fail the step, separated by commas, or `none`. All of them if empty.
    default: ""
  terraform-version:
    description: The release in use, such as 1.5.7 or opentofu-1.11.5. As the configuration tells if empty.
    default: ""
  out-dir:
    description: Where to write the HTML report, pictures, Markdown, JSON, SARIF and patches.
    default: tfknot-report
  version:
    description: >-
      The release of tfknot to download, such as v0.2.0. If empty, it is the tag that the action is used at,
      and without such a tag tfknot is built from the action's source.
    default: ""

runs:
  using: composite
  steps:
    - id: download
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/.github/action/download.sh"
      env:
        VERSION: ${{ inputs.version }}
        ACTION_REF: ${{ github.action_ref }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
    - id: source
      if: steps.download.outputs.done != 'true'
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        hash=$(find Cargo.toml Cargo.lock src book/src/causes -type f | sort | git hash-object --stdin-paths | git hash-object --stdin)
        echo "hash=$hash" >> "$GITHUB_OUTPUT"
    - id: cache
      if: steps.download.outputs.done != 'true'
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/tfknot
        key: tfknot-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}
    - id: build
      if: steps.download.outputs.done != 'true' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: cargo install --locked --path "$GITHUB_ACTION_PATH" --root "$RUNNER_TEMP/tfknot"
    # Saved now, as the job fails when there are findings.
    - if: steps.build.outcome == 'success'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/tfknot
        key: ${{ steps.cache.outputs.cache-primary-key }}
    - shell: bash
      run: echo "$RUNNER_TEMP/tfknot/bin" >> "$GITHUB_PATH"
    - if: inputs.paths != ''
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/.github/action/check.sh"
      env:
        PATHS: ${{ inputs.paths }}
        RECURSIVE: ${{ inputs.recursive }}
        SINCE: ${{ inputs.since }}
        EXCLUDE: ${{ inputs.exclude }}
        VAR_FILES: ${{ inputs.var-files }}
        INSTALL_MODULES: ${{ inputs.install-modules }}
        STRICT: ${{ inputs.strict }}
        FAIL_ON: ${{ inputs.fail-on }}
        TERRAFORM_VERSION: ${{ inputs.terraform-version }}
        OUT_DIR: ${{ inputs.out-dir }}
