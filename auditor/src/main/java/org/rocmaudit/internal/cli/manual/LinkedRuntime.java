package org.rocmaudit.internal.cli.manual;

import com.sun.jna.Platform;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.spi.ToolProvider;
import java.util.zip.ZipFile;
import org.rocmaudit.internal.cli.ReaderVersion;

/**
 * A Java runtime that holds our jar as a module. A start-up cache is tied to the path and time of a jar, which pip
 * changes, but only to the size of the runtime's modules.
 */
final class LinkedRuntime {
    private static final String MODULE = "org.rocmaudit";

    /** FreeMarker needs java.desktop for java.beans, and HTTPS needs jdk.crypto.ec. */
    private static final String DESCRIPTOR = """
            open module %s {
                requires java.desktop;
                requires java.logging;
                requires java.net.http;
                requires java.sql;
                requires jdk.crypto.ec;
                requires jdk.unsupported;
            }
            """.formatted(MODULE);

    /** Nothing here uses these, and java.desktop's libraries would need X11, ALSA and more of the system. */
    private static final String UNUSED = "/java.desktop/lib/**,/java.prefs/lib/**,/java.base/bin/keytool,"
            + "/java.base/lib/jexec,/java.base/lib/jrt-fs.jar";

    private LinkedRuntime() {}

    static boolean canBeMade() {
        return Platform.isLinux()
                && Files.exists(Path.of(System.getProperty("java.home"), "jmods", "java.base.jmod"))
                && ToolProvider.findFirst("jlink").isPresent();
    }

    /** Writes the runtime, and puts the jar's licence texts where a reader can find them. */
    static void link(Path jarFile, Path scratch, Path runtime, Path licences) throws IOException {
        Path module = scratch.resolve(MODULE);
        try (JarFile jar = new JarFile(jarFile.toFile(), false, ZipFile.OPEN_READ, Runtime.version())) {
            List<JarEntry> files =
                    jar.versionedStream().filter(entry -> !entry.isDirectory()).toList();
            for (JarEntry file : files) {
                if (file.getName().matches("META-INF/(?!MANIFEST)[^/]*")) {
                    copy(jar, file, licences.resolve(Path.of(file.getName()).getFileName()));
                } else if (!file.getName().matches("META-INF/.*|.*\\.so")) {
                    copy(jar, file, module.resolve(file.getName()));
                }
            }
            Path descriptor = Files.writeString(scratch.resolve("module-info.java"), DESCRIPTOR);
            run("javac", "--module-version", ReaderVersion.of(List.of(jarFile)), "-d", module, descriptor);
            run(
                    "jlink",
                    "--module-path=" + module,
                    "--add-modules=" + MODULE,
                    "--exclude-files=" + UNUSED,
                    "--add-options=" + options(),
                    "--no-header-files",
                    "--no-man-pages",
                    "--output=" + runtime);
            // As plain files, these need no unpacking at each start, and an audit of the wheel sees what they need.
            for (JarEntry file : files) {
                if (isNativeLibraryForThisMachine(file.getName())) {
                    copy(
                            jar,
                            file,
                            runtime.resolve("lib")
                                    .resolve(Path.of(file.getName()).getFileName()));
                }
            }
        }
    }

    /** With over 53 GB of memory the JVM would turn to wide pointers, which the start-up cache does not fit. */
    private static String options() {
        return "-XX:+UseCompressedOops"
                + (Runtime.version().feature() >= 22 ? " --enable-native-access=" + MODULE : "");
    }

    private static boolean isNativeLibraryForThisMachine(String name) {
        return name.startsWith("linux/" + System.getProperty("os.arch") + "/")
                || name.startsWith("com/sun/jna/" + Platform.RESOURCE_PREFIX + "/");
    }

    private static void copy(JarFile jar, JarEntry entry, Path file) throws IOException {
        Files.createDirectories(file.getParent());
        try (InputStream in = jar.getInputStream(entry)) {
            Files.copy(in, file);
        }
    }

    private static void run(String tool, Object... arguments) throws IOException {
        String[] words = List.of(arguments).stream().map(Object::toString).toArray(String[]::new);
        if (ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, words) != 0) {
            throw new IOException(tool + " failed");
        }
    }
}
