# Builds a container image and Python wheels, and audits each. Keep the job that you need.
# Set the repository variable ROCM_AUDIT_DEB to the address of a rocm-audit .deb, and GPUS below to your targets.
name: rocm-audit
on: [push, pull_request]

permissions:
  actions: read
  contents: read
  security-events: write

env:
  GPUS: gfx90a gfx942 gfx1100
  ROCM_AUDIT_DEB: ${{ vars.ROCM_AUDIT_DEB }}

jobs:
  image:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - name: Install
        run: |
          curl -fsSL -o /tmp/rocm-audit.deb "$ROCM_AUDIT_DEB"
          sudo apt-get update
          sudo apt-get install -y /tmp/rocm-audit.deb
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
          curl -fsSL -o /tmp/rocm-audit.deb "$ROCM_AUDIT_DEB"
          sudo apt-get update
          sudo apt-get install -y /tmp/rocm-audit.deb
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
