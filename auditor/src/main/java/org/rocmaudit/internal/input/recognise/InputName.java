package org.rocmaudit.internal.input.recognise;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.support.http.Http;

/**
 * An input as the user wrote it, split into its prefix, its location and an image reference.
 *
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

        boolean isImage() {
            return this == REGISTRY || this == OCI || this == OCI_ARCHIVE || this == DOCKER_ARCHIVE;
        }
    }

    static InputName parse(String text, Path workingDirectory) {
        Prefix prefix = Stream.of(Prefix.values())
                .skip(1)
                .filter(each -> text.startsWith(each.text))
                .findFirst()
                .orElse(Prefix.NONE);
        String location = text.substring(prefix.text.length());
        String reference = "";
        if (prefix.isImage() && prefix != Prefix.REGISTRY && !Files.exists(workingDirectory.resolve(location))) {
            // Both a path and a reference may hold colons: the path is the shortest part that exists.
            for (int colon = location.indexOf(':');
                    colon > 0 && reference.isEmpty();
                    colon = location.indexOf(':', colon + 1)) {
                String path = location.substring(0, colon);
                if (path.equals("-") || Files.exists(workingDirectory.resolve(path))) {
                    reference = location.substring(colon + 1);
                    location = path;
                }
            }
        }
        return new InputName(prefix, location, reference, Http.withoutCredentials(text));
    }

    boolean isPath() {
        return prefix != Prefix.REGISTRY && !location.isEmpty() && !location.equals("-");
    }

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
            default -> SubjectKind.IMAGE;
        };
    }
}
