# Builds a Debian package, audits it and shows the findings under "Code scanning".
# Set the repository variable ROCM_AUDIT_DEB to the address of a rocm-audit .deb.
name: rocm-audit
on: [push, pull_request]

permissions:
  actions: read
  contents: read
  security-events: write

jobs:
  audit:
    runs-on: ubuntu-latest
    container: debian:sid
    steps:
      - name: Install
        env:
          ROCM_AUDIT_DEB: ${{ vars.ROCM_AUDIT_DEB }}
        run: |
          apt-get update
          apt-get install -y ca-certificates curl git
          curl -fsSL -o /tmp/rocm-audit.deb "$ROCM_AUDIT_DEB"
          apt-get install -y /tmp/rocm-audit.deb
      - uses: actions/checkout@v5
      - name: Build
        env:
          # This keeps dh_rocm_audit_check from failing the build before the next step has written its report.
          DEB_BUILD_OPTIONS: nocheck
        run: |
          apt-get build-dep -y ./
          dpkg-buildpackage -b -us -uc
      - name: Audit
        run: rocm-audit check --with installed:/ --output sarif=rocm-audit.sarif
      - if: always() && hashFiles('rocm-audit.sarif') != ''
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: rocm-audit.sarif
          category: packages
