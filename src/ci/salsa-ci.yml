# Audits the packages that Salsa CI's build job made. Add this job to debian/salsa-ci.yml, and set the
# variable ROCM_AUDIT_DEB to the address of a rocm-audit .deb. If you set ROCM_TARGET_ARCH_FIXED for the build,
# set it for the whole pipeline, so that this job expects the same targets.
include:
  - https://salsa.debian.org/salsa-ci-team/pipeline/raw/master/recipes/debian.yml

rocm-audit:
  stage: test
  image: debian:sid
  needs:
    - job: build
      artifacts: true
  script:
    - apt-get update
    - apt-get install -y curl ca-certificates
    - curl -fsSL -o /tmp/rocm-audit.deb "$ROCM_AUDIT_DEB"
    - apt-get install -y /tmp/rocm-audit.deb
    # The build dependencies bring rocm-target-arch, and the libraries that the packages are held against.
    - apt-get build-dep -y ./
    - rocm-audit check --with installed:/ --output junit=rocm-audit.xml --output html=rocm-audit.html "$WORKING_DIR"/*.changes
  artifacts:
    when: always
    paths:
      - rocm-audit.html
    reports:
      junit: rocm-audit.xml
