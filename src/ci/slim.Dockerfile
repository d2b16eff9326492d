# Builds an image that has code for one GPU only. Put a rocm-audit .deb beside this file, as rocm-audit.deb, and run:
#   docker build -f slim.Dockerfile --build-arg IMAGE=llama:full --build-arg GPUS=gfx1100 -t llama:gfx1100 .
ARG IMAGE
ARG BUILDER=debian:stable-slim
FROM $IMAGE AS full

FROM $BUILDER AS slimming
COPY rocm-audit.deb /tmp/
RUN apt-get update && apt-get install -y --no-install-recommends /tmp/rocm-audit.deb
ARG GPUS
RUN --mount=type=bind,from=full,target=/full rocm-audit extract rootfs:/full --target "$GPUS" --thin --to /slim

FROM scratch
COPY --from=slimming /slim/ /
# A new stage has no configuration. Repeat here the ENV, USER, WORKDIR, ENTRYPOINT and CMD of the full image.
ENV PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin
