package org.rocmaudit.internal.read.scan;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.rocmaudit.internal.facts.FileFacts;
import org.rocmaudit.internal.facts.PosixPath;
import org.rocmaudit.internal.io.Binary;
import org.rocmaudit.internal.read.elf.ElfLayout;
import org.rocmaudit.internal.read.gpu.AotritonReader;
import org.rocmaudit.internal.read.gpu.KernelDatabaseReader;
import org.rocmaudit.internal.read.gpu.KpackReader;
import org.rocmaudit.internal.read.gpu.PackedCode;

/** A file whose name promises code, and that was not copied whole. Other content, such as a linker script, is ordinary. */
final class Remnant {
    private static final Pattern NAME = Pattern.compile(
            "[^.].*\\.(so(\\.[0-9]+)*|hsaco|co|kpack|aks2)|([^.].*\\.(hsaco|hipfb|fatbin)|gfx.*\\.kdb)(\\.(gz|xz|zst|bz2))?"
                    + "|Tensile.*\\.dat(\\.zlib)?");
    private static final List<String> MAGICS = Stream.concat(
                    Stream.of(ElfLayout.MAGIC, KpackReader.MAGIC, AotritonReader.MAGIC, KernelDatabaseReader.MAGIC),
                    PackedCode.MAGICS.stream())
            .toList();

    private Remnant() {}

    static boolean recognises(ByteBuffer head, String path) {
        return cause(head).isPresent() && NAME.matcher(PosixPath.name(path)).matches();
    }

    static FileFacts read(FileFormat.Input file) throws IOException {
        return FileFacts.unreadable(cause(file.content().peek(FileFormats.HEAD)).orElseThrow());
    }

    private static Optional<String> cause(ByteBuffer head) {
        if (Binary.has(head, 0, "version https://git-lfs.")) {
            return Optional.of("it is a Git LFS pointer, not the file itself; fetch that with 'git lfs pull'");
        }
        int zeros = 0;
        while (zeros < head.limit() && head.get(zeros) == 0) {
            zeros++;
        }
        if (zeros == head.limit()) {
            return Optional.of(zeros == 0 ? "the file is empty" : "it has only zeros where its header should be");
        }
        for (String magic : MAGICS) {
            if (head.limit() <= magic.length() && Binary.has(head, 0, magic.substring(0, head.limit()))) {
                return Optional.of("truncated in " + (magic.equals(ElfLayout.MAGIC) ? "the ELF header" : "its header"));
            }
        }
        return Optional.empty();
    }
}
