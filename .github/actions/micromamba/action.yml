name: Install micromamba
description: Puts micromamba on the PATH, by the conda that comes with the runner.

runs:
  using: composite
  steps:
    - shell: bash
      run: |
        "$CONDA/bin/conda" create --yes --quiet --prefix "$RUNNER_TEMP/micromamba" \
          --override-channels --channel conda-forge micromamba
        echo "$RUNNER_TEMP/micromamba/bin" >> "$GITHUB_PATH"
