name: sitemap-ssg
description: True sitemap dates, a gate against lost URLs, and IndexNow, for any site generator.
branding: {icon: map, color: green}

inputs:
  stage:
    description: Where this step stands in the workflow, as before-build, after-build or after-deploy.
    required: true
  path:
    description: The folder of the built site. The stage after-build needs it.
    default: ""
  base-url:
    description: The address that the site is published at, if the site does not give it.
    default: ""
  live-url:
    description: The published site to compare with, if it is not at the base URL.
    default: ""
  config:
    description: The config file, if it is not sitemap.yml or pyproject.toml.
    default: ""
  ignore:
    description: The codes of findings to ignore, with commas or spaces between them.
    default: ""
  strict:
    description: With false, a broken address or an unreadable live site only warns.
    default: "true"
  indexnow-key:
    description: The IndexNow key, for after-build and after-deploy. With none, nothing is sent.
    default: ""
  indexnow-endpoint:
    description: The IndexNow service to tell, if not the shared one.
    default: ""
  artifact-name:
    description: The artifact that takes the changed URLs to the deploy. Each site of a run needs its own.
    default: sitemap-changes
  working-directory:
    description: The folder that the other paths start from. It must be in the site's repository.
    default: "."

outputs:
  first-deploy:
    description: From after-build, true if the live site answers 404 for its sitemap, and otherwise false.
    value: ${{ steps.run.outputs.first-deploy }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.13"
        update-environment: false # The site's build keeps the Python that it chose.

    - name: Install sitemap-ssg
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: bash "$GITHUB_ACTION_PATH/action/install.sh"

    - name: Fetch the history
      if: inputs.stage == 'before-build'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: bash "$GITHUB_ACTION_PATH/action/history.sh"

    - if: inputs.stage == 'after-deploy' && github.event_name != 'pull_request' && github.event_name != 'pull_request_target'
      uses: actions/download-artifact@v4
      with:
        name: ${{ inputs.artifact-name }}
        path: ${{ runner.temp }}/sitemap-ssg/changes

    - id: run
      name: Run sitemap-ssg
      if: inputs.stage != 'before-build'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_STAGE: ${{ inputs.stage }}
        INPUT_PATH: ${{ inputs.path }}
        INPUT_BASE_URL: ${{ inputs.base-url }}
        INPUT_LIVE_URL: ${{ inputs.live-url }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_IGNORE: ${{ inputs.ignore }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_INDEXNOW_KEY: ${{ inputs.indexnow-key }}
        INPUT_INDEXNOW_ENDPOINT: ${{ inputs.indexnow-endpoint }}
      # -I keeps the site's own modules from standing in for ours.
      run: '"$RUNNER_TEMP/sitemap-ssg/venv/bin/python" -I -m sitemap_ssg.cli.action'

    - if: inputs.stage == 'after-build' && github.event_name != 'pull_request' && github.event_name != 'pull_request_target'
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.artifact-name }}
        path: ${{ runner.temp }}/sitemap-ssg/changes
        overwrite: true
        if-no-files-found: error
