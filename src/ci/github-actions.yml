# Builds a Debian package, audits it and shows the findings under "Code scanning".
# Set the repository variable ROCM_AUDIT_DEB to the address of a rocm-audit .deb.
name: rocm-audit
on: [push, pull_request]

permissions:
  contents: read
  security-events: write

jobs:
  audit:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - name: Install
        env:
          ROCM_AUDIT_DEB: ${{ vars.ROCM_AUDIT_DEB }}
        run: |
          curl -fsSL -o /tmp/rocm-audit.deb "$ROCM_AUDIT_DEB"
          sudo apt-get update
          sudo apt-get install -y /tmp/rocm-audit.deb
          sudo apt-get build-dep -y ./
      - name: Build
        run: dpkg-buildpackage -b -us -uc
      - name: Audit
        run: rocm-audit check --output sarif=rocm-audit.sarif
      - if: always() && hashFiles('rocm-audit.sarif') != ''
        uses: github/codeql-action/upload-sarif@v3
        with:
          sarif_file: rocm-audit.sarif
