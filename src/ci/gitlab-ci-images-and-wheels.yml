# Audits a container image and Python wheels that earlier jobs have built. Keep the job that you need.
# Set the CI variable ROCM_AUDIT_TARBALL to the address of your copy of rocm-audit-VERSION-linux-x86_64.tar.gz,
# and GPUS below to your targets.
.rocm-audit:
  stage: test
  image: buildpack-deps:stable-curl
  variables:
    GPUS: gfx90a gfx942 gfx1100
  before_script:
    - curl -fsSL "$ROCM_AUDIT_TARBALL" | tar -C /usr/local --strip-components=1 -xz
  artifacts:
    when: always
    reports:
      junit: rocm-audit.xml

# The job that builds the image has to push it as $CI_REGISTRY_IMAGE:$CI_COMMIT_SHA.
audit-image:
  extends: .rocm-audit
  script:
    - export REGISTRY_AUTH_FILE="$(mktemp)"
    - |
      login=$(printf '%s:%s' "$CI_REGISTRY_USER" "$CI_REGISTRY_PASSWORD" | base64 -w0)
      printf '{"auths": {"%s": {"auth": "%s"}}}' "$CI_REGISTRY" "$login" > "$REGISTRY_AUTH_FILE"
    - rocm-audit check --expect "$GPUS" --output junit=rocm-audit.xml "docker://$CI_REGISTRY_IMAGE:$CI_COMMIT_SHA"

# The job that builds the wheels has to leave them in dist/, as artifacts.
audit-wheels:
  extends: .rocm-audit
  script:
    # If the wheels leave ROCm to the system, name its libraries: --system-lib 'libamdhip64.so.*'
    - rocm-audit check --expect "$GPUS" --output junit=rocm-audit.xml dist/*.whl
