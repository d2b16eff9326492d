# Builds an image that has code for one GPU only. Put rocm-audit-VERSION-linux-ARCH.tar.gz beside this file, and run:
#   docker build -f slim.Dockerfile --build-arg IMAGE=llama:full --build-arg GPUS=gfx1100 -t llama:gfx1100 .
ARG IMAGE
ARG BUILDER=debian:stable-slim
FROM $IMAGE AS full

FROM $BUILDER AS slimming
COPY rocm-audit-*-linux-*.tar.gz /tmp/rocm-audit.tar.gz
RUN tar -C /usr/local --strip-components=1 -xf /tmp/rocm-audit.tar.gz
ARG GPUS
RUN --mount=type=bind,from=full,target=/full rocm-audit extract rootfs:/full --target "$GPUS" --thin --to /slim

FROM scratch
COPY --from=slimming /slim/ /
# A new stage has no configuration. Repeat here the ENV, USER, WORKDIR, ENTRYPOINT and CMD of the full image.
ENV PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin
