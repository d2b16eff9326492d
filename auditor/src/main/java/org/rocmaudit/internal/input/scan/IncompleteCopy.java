package org.rocmaudit.internal.input.scan;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.rocmaudit.internal.input.elf.ElfLayout;
import org.rocmaudit.internal.input.gpu.AotritonReader;
import org.rocmaudit.internal.input.gpu.KernelDatabaseReader;
import org.rocmaudit.internal.input.gpu.KpackReader;
import org.rocmaudit.internal.input.gpu.PackedCode;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.support.bytes.Binary;

/**
 * Recognises a file that is named like a library or GPU code but was not copied whole: it is empty, zeroed, cut within
 * its magic, or a Git LFS pointer. Other content under such a name, such as a linker script, is no fault.
 */
final class IncompleteCopy {
    private static final Pattern NAME = Pattern.compile(
            "[^.].*\\.(so(\\.[0-9]+)*|hsaco|co|kpack|aks2)|([^.].*\\.(hsaco|hipfb|fatbin)|gfx.*\\.kdb)(\\.(gz|xz|zst|bz2))?"
                    + "|Tensile.*\\.dat(\\.zlib)?");
    private static final List<String> MAGICS = Stream.concat(
                    Stream.of(ElfLayout.MAGIC, KpackReader.MAGIC, AotritonReader.MAGIC, KernelDatabaseReader.MAGIC),
                    PackedCode.MAGICS.stream())
            .toList();

    private IncompleteCopy() {}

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
