package org.rocmaudit.internal.input.recognise;

import java.nio.file.Files;
import java.nio.file.Path;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.support.http.Http;

/**
 * An input as the user wrote it. "oci:app:v1" has the prefix OCI, the location "app" and the reference "v1".
 *
 * @param location a path, "-" for standard input, or the name of an image in a registry
 * @param reference chooses among the images of a local layout or archive; may be empty
 * @param shown the text for reports, without credentials
 */
record InputName(Prefix prefix, String location, String reference, String shown) {
    /** Forces a kind of input. */
    enum Prefix {
        NONE(""),
        REGISTRY("docker://"),
        OCI("oci:"),
        OCI_ARCHIVE("oci-archive:"),
        DOCKER_ARCHIVE("docker-archive:"),
        ROOTFS("rootfs:"),
        TREE("tree:"),
        LAYER("layer:");

        private final String text;

        Prefix(String text) {
            this.text = text;
        }

        static Prefix of(String input) {
            for (Prefix prefix : values()) {
                if (prefix != NONE && input.startsWith(prefix.text)) {
                    return prefix;
                }
            }
            return NONE;
        }

        boolean isImage() {
            return this == REGISTRY || this == OCI || this == OCI_ARCHIVE || this == DOCKER_ARCHIVE;
        }
    }

    static InputName parse(String text, Path workingDirectory) {
        Prefix prefix = Prefix.of(text);
        String rest = text.substring(prefix.text.length());
        String shown = Http.withoutCredentials(text);
        if (prefix.isImage() && prefix != Prefix.REGISTRY && !Files.exists(workingDirectory.resolve(rest))) {
            // Both a path and a reference may hold colons: the path is the shortest part that exists.
            for (int colon = rest.indexOf(':'); colon > 0; colon = rest.indexOf(':', colon + 1)) {
                String path = rest.substring(0, colon);
                if (path.equals("-") || Files.exists(workingDirectory.resolve(path))) {
                    return new InputName(prefix, path, rest.substring(colon + 1), shown);
                }
            }
        }
        return new InputName(prefix, rest, "", shown);
    }

    /** As in "ubuntu:24.04" or "rocm/pytorch:latest". */
    boolean looksLikeImageName() {
        return prefix == Prefix.NONE && location.matches("[a-z0-9][a-z0-9._/-]*:\\w[\\w.-]*");
    }

    boolean isPath() {
        return prefix != Prefix.REGISTRY && !location.isEmpty() && !location.equals("-");
    }

    /** A file within this input, shown as "results.zip/libfoo1.deb". */
    InputName member(String path) {
        return new InputName(Prefix.NONE, path, "", shown.replaceFirst("/+$", "") + path);
    }

    /** The kind that the prefix forces, or else the one that the content suggests. */
    SubjectKind kindOr(SubjectKind guess) {
        return switch (prefix) {
            case NONE -> guess;
            case ROOTFS -> SubjectKind.ROOTFS;
            case TREE -> SubjectKind.TREE;
            case LAYER -> SubjectKind.LAYER;
            case REGISTRY, OCI, OCI_ARCHIVE, DOCKER_ARCHIVE -> SubjectKind.IMAGE;
        };
    }
}
