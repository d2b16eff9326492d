package org.rocmaudit.internal.input.scan;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.support.bytes.Binary;

/** Tells a PE file, and whether it has GPU code. Nothing else is read from it. */
final class WindowsFormat {
    private static final int LONGEST_HEADERS = 64 << 10;
    private static final int SIGNATURE_OFFSET_AT = 0x3c;
    private static final int FILE_HEADER_SIZE = 24;
    private static final int SECTION_HEADER_SIZE = 40;

    /** The linker cuts the names .hip_fatbin and .hipFatBinSegment to eight bytes. */
    private static final List<String> HIP_SECTIONS = List.of(".hip_fat", ".hipFatB");

    private WindowsFormat() {}

    /** A zip may begin with a program that unpacks it. */
    static boolean recognises(ByteBuffer head, String path) {
        return Binary.has(head, 0, "MZ")
                && head.limit() >= SIGNATURE_OFFSET_AT + 4
                && ArchiveFormats.byName(path).isEmpty();
    }

    static FileFacts read(FileFormat.Input file) throws IOException {
        ByteBuffer headers = file.content().peek(LONGEST_HEADERS);
        long offset = Binary.u32(headers, SIGNATURE_OFFSET_AT);
        if (offset > headers.limit() - FILE_HEADER_SIZE || !Binary.has(headers, (int) offset, "PE\0\0")) {
            return FileFacts.NONE;
        }
        int signature = (int) offset;
        int sections = Binary.u16(headers, signature + 6);
        int optionalHeaderSize = Binary.u16(headers, signature + 20);
        int table = signature + FILE_HEADER_SIZE + optionalHeaderSize;
        return FileFacts.ofWindowsBinary(IntStream.range(0, sections)
                .map(index -> table + index * SECTION_HEADER_SIZE)
                .anyMatch(at -> HIP_SECTIONS.stream().anyMatch(name -> Binary.has(headers, at, name))));
    }
}
