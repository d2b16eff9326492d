package org.rocmaudit.internal.io;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Temporary files, in TMPDIR, which the JDK itself ignores. */
public final class Scratch {
    private Scratch() {}

    public static Path directory() {
        String chosen = System.getenv("TMPDIR");
        return Path.of(chosen == null || chosen.isEmpty() ? System.getProperty("java.io.tmpdir") : chosen);
    }

    /** The file is unlinked as it is opened, so not even kill -9 leaves it behind. */
    public static FileChannel unnamedFile() throws IOException {
        return FileChannel.open(
                Files.createTempFile(directory(), "rocm-audit", ".tmp"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
    }
}
