package org.rocmaudit.internal.input.deb;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.compress.Compression;

/** Holds the members of a package to the order and names that dpkg accepts. See deb(5). */
final class MemberOrder {
    private static final Map<String, Compression> SUFFIXES = Map.of(
            "",
            Compression.NONE,
            ".gz",
            Compression.GZIP,
            ".xz",
            Compression.XZ,
            ".zst",
            Compression.ZSTD,
            ".bz2",
            Compression.BZIP2,
            ".lzma",
            Compression.LZMA);

    private final Deque<String> awaited = new ArrayDeque<>(List.of("debian-binary", "control.tar", "data.tar"));

    void admit(String name, ByteBuffer head) throws BadInputException {
        String next = awaited.peek();
        if (next == null || name.startsWith("_")) {
            return;
        }
        if (!name.startsWith(next)) {
            throw new BadInputException("dpkg refuses this member before " + next);
        }
        awaited.remove();
        Compression named = SUFFIXES.get(name.substring(next.length()));
        if (named == null
                || (next.equals("control.tar") && (named == Compression.BZIP2 || named == Compression.LZMA))) {
            throw new BadInputException("dpkg knows no such compression for " + next);
        }
        Compression actual = Compression.of(head);
        // zlib passes data that is not compressed through.
        if (actual != named && !(named == Compression.GZIP && actual == Compression.NONE)) {
            throw new BadInputException(
                    "its name belies its compression, which is " + Words.label(actual) + "; dpkg refuses it");
        }
    }
}
