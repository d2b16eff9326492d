# Builds a container image and Python wheels, and audits each. Keep the job that you need.
# Set the repository variable ROCM_AUDIT_TARBALL to the address of your copy of rocm-audit-VERSION-linux-x86_64.tar.gz,
# and GPUS below to your targets.
name: rocm-audit
on: [push, pull_request]

permissions:
  actions: read
  contents: read
  security-events: write

env:
  GPUS: gfx90a gfx942 gfx1100
  ROCM_AUDIT_TARBALL: ${{ vars.ROCM_AUDIT_TARBALL }}

jobs:
  image:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - name: Install
        run: |
          curl -fsSL -o "$RUNNER_TEMP/rocm-audit.tar.gz" "$ROCM_AUDIT_TARBALL"
          mkdir "$RUNNER_TEMP/rocm-audit"
          tar -C "$RUNNER_TEMP/rocm-audit" --strip-components=1 -xf "$RUNNER_TEMP/rocm-audit.tar.gz"
          echo "$RUNNER_TEMP/rocm-audit/bin" >> "$GITHUB_PATH"
      - name: Build
        run: docker build --tag audited .
      - name: Audit
        # With "shell: bash", a failure on either side of the pipe fails the step.
        shell: bash
        run: docker save audited | rocm-audit check --expect "$GPUS" --output sarif=rocm-audit.sarif -
      - if: always() && hashFiles('rocm-audit.sarif') != ''
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: rocm-audit.sarif
          category: image

  wheels:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - name: Install
        run: |
          curl -fsSL -o "$RUNNER_TEMP/rocm-audit.tar.gz" "$ROCM_AUDIT_TARBALL"
          mkdir "$RUNNER_TEMP/rocm-audit"
          tar -C "$RUNNER_TEMP/rocm-audit" --strip-components=1 -xf "$RUNNER_TEMP/rocm-audit.tar.gz"
          echo "$RUNNER_TEMP/rocm-audit/bin" >> "$GITHUB_PATH"
      - name: Build
        run: pipx run build --wheel
      - name: Audit
        # If the wheels leave ROCm to the system, name its libraries: --system-lib 'libamdhip64.so.*'
        run: rocm-audit check --expect "$GPUS" --output sarif=rocm-audit.sarif dist/*.whl
      - if: always() && hashFiles('rocm-audit.sarif') != ''
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: rocm-audit.sarif
          category: wheels
