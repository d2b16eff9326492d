package org.rocmaudit.internal.judge.load.loader;

import java.util.List;
import java.util.stream.Stream;

/**
 * Finds the directory that a build has compiled into a library. GCC stores such a path in pieces, as in
 * "/usr/lib/x86_64-linux-gnu/ggml/b" and "ackends0", so it cannot always be read off. It can be recognised, though.
 */
final class NamedDirectories {
    private static final int PIECE = 8;
    private static final int LAST_PIECE = 4;

    private NamedDirectories() {}

    /** The paths among the strings, and those of the candidates that the strings hold in pieces. */
    static List<String> in(List<String> strings, Stream<String> candidates) {
        return Stream.concat(
                        strings.stream().filter(text -> text.startsWith("/")),
                        candidates.distinct().filter(path -> hasInPieces(strings, path)))
                .toList();
    }

    private static boolean hasInPieces(List<String> strings, String path) {
        // The pieces of a path are also those of the directories above it.
        if (path.length() < LAST_PIECE || strings.stream().anyMatch(text -> text.contains(path + "/"))) {
            return false;
        }
        for (int at = 0; at + LAST_PIECE <= path.length(); at += PIECE) {
            String piece = path.substring(at, at + (at + PIECE <= path.length() ? PIECE : LAST_PIECE));
            if (strings.stream().noneMatch(text -> text.contains(piece))) {
                return false;
            }
        }
        return true;
    }
}
