package org.rocmaudit.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.ZipFile;

/** Identifies the code that made cached facts. It comes from the code itself, so nobody has to remember to raise it. */
final class ReaderVersion {
    private ReaderVersion() {}

    static String get() throws IOException {
        Path code = Path.of(URI.create(ReaderVersion.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toString()));
        CRC32 sum = new CRC32();
        if (Files.isDirectory(code)) {
            try (Stream<Path> files = Files.walk(code)) {
                files.sorted()
                        .forEach(file -> sum.update((file + " " + file.toFile().lastModified()).getBytes(UTF_8)));
            }
        } else {
            try (ZipFile jar = new ZipFile(code.toFile())) {
                jar.stream()
                        .forEach(entry ->
                                sum.update(Long.toString(entry.getCrc()).getBytes(UTF_8)));
            }
        }
        return Application.version() + "-" + sum.getValue();
    }
}
