package org.rocmaudit.internal.input.image;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.bytes.Digest;

/** An OCI descriptor: the digest and size by which one document refers to a manifest, configuration or layer. */
record Descriptor(
        String mediaType,
        String digest,
        long size,
        @Nullable Platform platform,
        Map<String, String> annotations) {
    record Platform(String os, String architecture, String variant) {
        /** For example, linux/arm64/v8 satisfies "linux/arm64/v8", "linux/arm64" and "arm64". */
        boolean satisfies(String wanted) {
            return wanted.equals(toString()) || wanted.equals(os + "/" + architecture) || wanted.equals(architecture);
        }

        @Override
        public String toString() {
            return os + "/" + architecture + (variant.isEmpty() ? "" : "/" + variant);
        }
    }

    Digest parsedDigest() throws BadInputException {
        Digest parsed = Digest.parse(digest);
        if (!parsed.algorithm().equals("sha256") && !parsed.algorithm().equals("sha512")) {
            throw new BadInputException("the digest algorithm " + parsed.algorithm() + " is too weak");
        }
        return parsed;
    }

    String blobName() throws BadInputException {
        return "/blobs/" + parsedDigest().algorithm() + "/" + parsedDigest().hex();
    }

    String tag() {
        return annotations.getOrDefault("org.opencontainers.image.ref.name", "");
    }

    boolean isNamed(String reference) {
        return reference.equals(tag())
                || reference.equals(digest)
                || ImageName.areSame(reference, annotations.getOrDefault("io.containerd.image.name", ""));
    }

    /** BuildKit lists provenance and SBOM manifests in an index as if they were images, for unknown/unknown. */
    boolean isAttestation() {
        return "attestation-manifest".equals(annotations.get("vnd.docker.reference.type"))
                || (platform != null && platform.architecture().equals("unknown"));
    }
}
