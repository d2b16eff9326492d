# Audits the packages that Salsa CI's build job made. Add this job to debian/salsa-ci.yml, and set the
# variable ROCM_AUDIT_DEB to the address of a rocm-audit .deb. Salsa CI changes the package's version, so this job
# cannot ask the source which targets it wanted: name them with --expect or --dist in debian/rocm-audit.conf.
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
    - rocm-audit check --output junit=rocm-audit.xml --output html=rocm-audit.html "$WORKING_DIR"/*.changes
  artifacts:
    when: always
    paths:
      - rocm-audit.html
    reports:
      junit: rocm-audit.xml
