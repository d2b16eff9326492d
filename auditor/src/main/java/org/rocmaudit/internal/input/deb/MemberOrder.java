package org.rocmaudit.internal.input.deb;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.compress.Compression;

/** Checks that the ar members of a package have the order, names and compression that dpkg accepts. See deb(5). */
final class MemberOrder {
    private final Deque<String> expected = new ArrayDeque<>(List.of("debian-binary", "control.tar", "data.tar"));

    void checkNext(String name, ByteBuffer head) throws BadInputException {
        String next = expected.peek();
        // dpkg ignores members after data.tar, and those whose names start with an underscore.
        if (next == null || name.startsWith("_")) {
            return;
        }
        if (!name.startsWith(next)) {
            throw new BadInputException("dpkg refuses this member before " + next);
        }
        expected.remove();
        Compression named = compressionOf(name.substring(next.length()));
        boolean onlyForData = named == Compression.BZIP2 || named == Compression.LZMA;
        if (named == null || (onlyForData && next.equals("control.tar"))) {
            throw new BadInputException("dpkg knows no such compression for " + next);
        }
        Compression actual = Compression.of(head);
        // dpkg accepts a .gz member that is not compressed, because zlib passes such data through.
        if (actual != named && !(named == Compression.GZIP && actual == Compression.NONE)) {
            throw new BadInputException(
                    "its name does not match its compression, which is " + Words.label(actual) + "; dpkg refuses it");
        }
    }

    private static @Nullable Compression compressionOf(String suffix) {
        return switch (suffix) {
            case "" -> Compression.NONE;
            case ".gz" -> Compression.GZIP;
            case ".xz" -> Compression.XZ;
            case ".zst" -> Compression.ZSTD;
            case ".bz2" -> Compression.BZIP2;
            case ".lzma" -> Compression.LZMA;
            default -> null;
        };
    }
}
