#!/bin/sh
# Makes one image for each family of GPUs, and pushes them. The images share all but their last layer.
# Usage: slim-fleet.sh IMAGE REPOSITORY [OPTION OF SKOPEO COPY]...
#   slim-fleet.sh oci:llama:latest docker://registry.example.org/llama
set -eu
image=$1
repository=$2
shift 2
fleet=$(mktemp -d -p .)
trap 'rm -rf "$fleet"' EXIT

# Each line names a tag and its GPUs, which commas separate. The image must have been built for all of them.
while read -r family gpus; do
    rocm-audit extract "$image" --target "$gpus" --thin --keep-layers --to "oci:$fleet:$family"
    skopeo copy --preserve-digests "$@" "oci:$fleet:$family" "$repository:$family"
done <<FAMILIES
cdna2 gfx90a
rdna2 gfx1030
rdna3 gfx1100,gfx1101
FAMILIES
