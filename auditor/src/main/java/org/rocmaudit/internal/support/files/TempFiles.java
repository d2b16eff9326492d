package org.rocmaudit.internal.support.files;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.rocmaudit.internal.support.Failures;

/** Creates temporary files and directories. Unlike the JDK, it honours TMPDIR. */
public final class TempFiles {
    private TempFiles() {}

    public static Path directory() {
        String chosen = System.getenv("TMPDIR");
        return Path.of(chosen == null || chosen.isEmpty() ? System.getProperty("java.io.tmpdir") : chosen);
    }

    /** A temporary directory that is deleted with its content when it is closed, or when the run is interrupted. */
    public static final class Folder implements Closeable {
        private static final Set<Path> OPEN = ConcurrentHashMap.newKeySet();

        static {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> OPEN.forEach(FileTrees::deleteUnchecked)));
        }

        private final Path path;

        public Folder() throws IOException {
            try {
                path = Files.createTempDirectory(directory(), "rocm-audit");
            } catch (IOException e) {
                throw Failures.within("the temporary directory " + directory(), e);
            }
            OPEN.add(path);
        }

        public Path resolve(String name) {
            return path.resolve(name);
        }

        @Override
        public void close() throws IOException {
            FileTrees.delete(path);
            OPEN.remove(path);
        }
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
