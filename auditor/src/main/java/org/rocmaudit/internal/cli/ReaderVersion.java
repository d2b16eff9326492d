package org.rocmaudit.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.ZipFile;
import net.fornwall.jelf.ElfSegment;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.msgpack.core.MessageFormat;
import org.rocmaudit.internal.model.target.TargetTable;
import org.rocmaudit.internal.support.Version;

/** A checksum of the code that reads facts, for the keys of the cache. Unlike a number, nobody has to remember to raise it. */
public final class ReaderVersion {
    /** One class of each jar that facts depend on. Debian's package keeps these jars apart; ours has them in one. */
    private static final List<Class<?>> PARTS = List.of(
            ReaderVersion.class, TargetTable.class, ElfSegment.class, TarArchiveEntry.class, MessageFormat.class);

    private ReaderVersion() {}

    static String get() throws IOException {
        // A standalone runtime has no jar. Its build gave the jar's checksum to the module, as its version.
        Module module = ReaderVersion.class.getModule();
        if (module.isNamed()) {
            return module.getDescriptor().rawVersion().orElseThrow();
        }
        return of(PARTS.stream()
                .map(part -> Path.of(URI.create(
                        part.getProtectionDomain().getCodeSource().getLocation().toString())))
                .distinct()
                .toList());
    }

    public static String of(List<Path> classPath) throws IOException {
        CRC32 sum = new CRC32();
        for (Path code : classPath) {
            if (Files.isDirectory(code)) {
                try (Stream<Path> files = Files.walk(code)) {
                    files.sorted()
                            .forEach(file ->
                                    sum.update((file + " " + file.toFile().lastModified()).getBytes(UTF_8)));
                }
            } else {
                try (ZipFile jar = new ZipFile(code.toFile())) {
                    jar.stream()
                            .forEach(entry ->
                                    sum.update(Long.toString(entry.getCrc()).getBytes(UTF_8)));
                }
            }
        }
        return Version.get() + "-" + sum.getValue();
    }
}
