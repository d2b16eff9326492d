package org.rocmaudit.internal.cli.manual;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.zip.UnixStat;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipParameters;
import org.rocmaudit.internal.support.Version;

/** Packs one prefix as a tarball and as a wheel. A wheel cannot hold links, so both get copies in their place. */
record StandaloneArchives(Path prefix, OffsetDateTime time) {
    private static final String PACKAGE = "rocm_audit";

    /** The default, 6, is much slower and saves little here. */
    private static final int LEVEL = 4;

    Path tarball(Path directory, String architecture) throws IOException {
        String name = "rocm-audit-" + Version.get() + "-linux-" + architecture;
        Path tarball = directory.resolve(name + ".tar.gz");
        GzipParameters gzip = new GzipParameters();
        gzip.setCompressionLevel(LEVEL);
        try (TarArchiveOutputStream tar = new TarArchiveOutputStream(
                new GzipCompressorOutputStream(new BufferedOutputStream(Files.newOutputStream(tarball)), gzip))) {
            tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
            for (Path file : files()) {
                TarArchiveEntry entry = new TarArchiveEntry(name + "/" + prefix.relativize(file));
                entry.setSize(Files.size(file));
                entry.setMode(mode(Files.isExecutable(file)));
                entry.setModTime(time.toInstant().toEpochMilli());
                tar.putArchiveEntry(entry);
                Files.copy(file, tar);
                tar.closeArchiveEntry();
            }
        }
        return tarball;
    }

    /** {@code sources} has the Python entry point and the metadata. */
    Path wheel(Path directory, String platform, Path sources) throws IOException {
        String name = PACKAGE + "-" + Version.get();
        String tag = "py3-none-" + platform;
        String info = name + ".dist-info/";
        Map<String, String> texts = new TreeMap<>(Map.of(
                PACKAGE + "/__init__.py",
                Files.readString(sources.resolve("__init__.py")),
                info + "METADATA",
                Files.readString(sources.resolve("METADATA")).replace("@VERSION@", Version.get()),
                info + "WHEEL",
                "Wheel-Version: 1.0\nGenerator: rocm-audit\nRoot-Is-Purelib: false\nTag: " + tag + "\n",
                info + "entry_points.txt",
                "[console_scripts]\nrocm-audit = " + PACKAGE + ":main\n"));
        Path wheel = directory.resolve(name + "-" + tag + ".whl");
        try (ZipArchiveOutputStream zip = new ZipArchiveOutputStream(wheel.toFile())) {
            zip.setLevel(LEVEL);
            StringBuilder rows = new StringBuilder();
            for (Path file : files()) {
                String path = PACKAGE + "/" + prefix.relativize(file);
                rows.append(add(zip, path, Files.readAllBytes(file), Files.isExecutable(file)));
            }
            for (Map.Entry<String, String> text : texts.entrySet()) {
                rows.append(add(zip, text.getKey(), text.getValue().getBytes(UTF_8), false));
            }
            add(zip, info + "RECORD", (rows + info + "RECORD,,\n").getBytes(UTF_8), false);
        }
        return wheel;
    }

    /** Returns the file's row for the wheel's RECORD. */
    private String add(ZipArchiveOutputStream zip, String path, byte[] content, boolean executable) throws IOException {
        ZipArchiveEntry entry = new ZipArchiveEntry(path);
        entry.setUnixMode(mode(executable));
        entry.setTime(time.toInstant().toEpochMilli());
        zip.putArchiveEntry(entry);
        zip.write(content);
        zip.closeArchiveEntry();
        String digest = Base64.getUrlEncoder().withoutPadding().encodeToString(DigestUtils.sha256(content));
        return path + ",sha256=" + digest + "," + content.length + "\n";
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> all = Files.walk(prefix)) {
            return all.filter(Files::isRegularFile).sorted().toList();
        }
    }

    private static int mode(boolean executable) {
        return UnixStat.FILE_FLAG | (executable ? UnixStat.DEFAULT_DIR_PERM : UnixStat.DEFAULT_FILE_PERM);
    }
}
