# Audits the packages that Salsa CI's build job made. Add this to debian/salsa-ci.yml.
#
# Where the suite has no rocm-audit, the build job cannot install dh-sequence-rocm-audit. Put the .deb into an apt
# repository, describe that in a deb822 file with its key in Signed-By, and name the file below. The build job and this
# one then both install from it. A package that does not use the add-on can set ROCM_AUDIT_DEB to the address of the
# .deb instead.
#
# If you set ROCM_TARGET_ARCH_FIXED, DEB_BUILD_PROFILES or DEB_BUILD_OPTIONS, set them for the whole pipeline, so that
# this job expects what the build was asked for.
include:
  - https://salsa.debian.org/salsa-ci-team/pipeline/raw/master/recipes/debian.yml

variables:
  # The suite of the build and of the audit. Debian has an image for each, such as trixie or experimental.
  RELEASE: unstable
  # SALSA_CI_EXTRA_REPOSITORY_SOURCES: debian/ci/rocm-audit.sources

rocm-audit:
  stage: test
  image: debian:$RELEASE
  needs:
    - job: build
      artifacts: true
  script:
    - apt-get update
    - apt-get install -y curl ca-certificates
    - |
      if [ -n "${SALSA_CI_EXTRA_REPOSITORY_SOURCES:-}" ]; then
        cp "$SALSA_CI_EXTRA_REPOSITORY_SOURCES" /etc/apt/sources.list.d/extra.sources
        apt-get update
      fi
      if [ -n "${ROCM_AUDIT_DEB:-}" ]; then
        curl -fsSL -o /tmp/rocm-audit.deb "$ROCM_AUDIT_DEB"
        apt-get install -y /tmp/rocm-audit.deb
      else
        apt-get install -y rocm-audit
      fi
    # The build dependencies bring rocm-target-arch, and the libraries that the packages are held against.
    - apt-get build-dep -y -t "$RELEASE" ./
    - rocm-audit check --with installed:/ --output junit=rocm-audit.xml --output html=rocm-audit.html "$WORKING_DIR"/*.changes
  artifacts:
    when: always
    paths:
      - rocm-audit.html
    reports:
      junit: rocm-audit.xml
