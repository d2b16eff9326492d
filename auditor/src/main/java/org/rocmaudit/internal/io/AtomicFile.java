package org.rocmaudit.internal.io;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.ThreadLocalRandom;

/** Writes a file so that it is either whole or untouched. */
public final class AtomicFile {
    public static final String PARTIAL_SUFFIX = ".partial";

    private AtomicFile() {}

    public static void write(Path path, byte[] content) throws IOException {
        if (Files.exists(path) && !Files.isRegularFile(path)) {
            // A device or pipe, such as /dev/stdout, must not be replaced.
            Files.write(path, content);
            return;
        }
        Path target = Files.exists(path) ? path.toRealPath() : path.toAbsolutePath();
        String unique = Long.toHexString(ThreadLocalRandom.current().nextLong());
        Path partial = target.resolveSibling(".rocm-audit-" + unique + PARTIAL_SUFFIX);
        partial.toFile().deleteOnExit();
        try {
            Files.write(partial, content, StandardOpenOption.CREATE_NEW);
            Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(partial);
        }
    }
}
