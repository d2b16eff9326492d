package org.rocmaudit.internal.support.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Loads native libraries. JNA and zstd-jni first unpack theirs to a directory, which must not be noexec. */
public final class NativeCode {
    private static final String NEEDS_DIRECTORY = "set TMPDIR to a directory that is writable and not noexec";
    private static final @Nullable Path UNPACK_DIRECTORY = chooseDirectory();

    private NativeCode() {}

    /** Binds a class's native methods to a system library, and says whether that worked. */
    public static synchronized boolean bind(Class<?> bindings, String library) {
        if (UNPACK_DIRECTORY == null) {
            return false;
        }
        configureJna(UNPACK_DIRECTORY);
        try {
            // The structure offsets used here are those of 64-bit systems.
            if (Native.POINTER_SIZE != Long.BYTES) {
                return false;
            }
            Native.register(bindings, NativeLibrary.getInstance(library));
            return true;
        } catch (LinkageError absent) {
            return false;
        }
    }

    /** Loads a system library that cannot be done without. */
    public static synchronized <T extends Library> T load(String library, Class<T> functions) throws IOException {
        configureJna(requireNonNullElse(UNPACK_DIRECTORY, TempFiles.directory()));
        try {
            return Native.load(library, functions);
        } catch (LinkageError e) {
            throw new IOException("cannot load lib" + library + " through JNA; " + NEEDS_DIRECTORY, e);
        }
    }

    private static void configureJna(Path unpackDirectory) {
        System.setProperty("jna.tmpdir", unpackDirectory.toString());
        // Left unset, JNA runs ldconfig to guess at paths that dlopen knows anyway.
        System.setProperty("jna.platform.library.path", "");
        System.setProperty("jna.nosys", "true");
    }

    /** The file name of a loaded library, which shows its release: libisal.so.2.0.31 for the SONAME libisal.so.2. */
    public static Optional<String> loadedFile(String soname) {
        try {
            return Files.readAllLines(Path.of("/proc/self/maps"), ISO_8859_1).stream()
                    .map(line -> line.substring(line.lastIndexOf('/') + 1))
                    .filter(name -> name.startsWith(soname))
                    .findFirst();
        } catch (IOException notLinux) {
            return Optional.empty();
        }
    }

    /** The native address of a direct buffer's current position. */
    public static long address(ByteBuffer direct) {
        return Pointer.nativeValue(Native.getDirectBufferPointer(direct)) + direct.position();
    }

    /** Call this before any use of zstd-jni, which on its own would unpack to java.io.tmpdir and ignore TMPDIR. */
    public static synchronized void loadZstd() throws IOException {
        try {
            com.github.luben.zstd.util.Native.load(UNPACK_DIRECTORY == null ? null : UNPACK_DIRECTORY.toFile());
        } catch (LinkageError e) {
            throw new IOException("cannot load the zstd decoder; " + NEEDS_DIRECTORY, e);
        }
    }

    private static @Nullable Path chooseDirectory() {
        String runtime = requireNonNullElse(System.getenv("XDG_RUNTIME_DIR"), "/tmp");
        for (String name : List.of(
                TempFiles.directory().toString(), runtime, "/var/tmp", "/dev/shm", System.getProperty("user.home"))) {
            Path directory = Path.of(name).toAbsolutePath();
            if (Files.isDirectory(directory) && Files.isWritable(directory) && !Mount.forbidsExecution(directory)) {
                return directory;
            }
        }
        return null;
    }
}
