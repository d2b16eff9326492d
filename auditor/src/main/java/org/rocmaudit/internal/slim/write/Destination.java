package org.rocmaudit.internal.slim.write;

import com.github.luben.zstd.ZstdOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.support.files.FileTrees;

/**
 * Where an extract goes.
 *
 * @param tag that of an image
 */
public record Destination(Form form, String shown, Path path, String tag, OutputStream standardOutput) {
    /** What is written. */
    public enum Form {
        DIRECTORY,
        TAR,
        TAR_GZIP,
        TAR_ZSTD,
        STANDARD_OUTPUT,
        IMAGE,
        WHEEL
    }

    /** Finds mistakes before the input is read, which can take long. */
    public static Destination parse(String text, Path workingDirectory, OutputStream standardOutput)
            throws IOException {
        Form form = formOf(text);
        String fileName = text;
        String tag = "latest";
        if (form == Form.IMAGE) {
            List<String> parts = Words.fields(text, ':');
            fileName = parts.get(1);
            tag = parts.size() > 2 ? String.join(":", parts.subList(2, parts.size())) : tag;
            if (!tag.matches("[A-Za-z0-9]+(([-._:@+/]|--)[A-Za-z0-9]+)*")) {
                throw new UsageException("--to " + text + ": '" + tag + "' cannot be the tag of an image");
            }
        }
        Path path = workingDirectory.resolve(fileName).toAbsolutePath();
        if (form != Form.STANDARD_OUTPUT) {
            requireFree(text, fileName.isEmpty() ? null : path, form == Form.DIRECTORY || form == Form.IMAGE);
        }
        return new Destination(form, text, path, tag, standardOutput);
    }

    private static Form formOf(String text) {
        if (text.equals("-")) {
            return Form.STANDARD_OUTPUT;
        }
        if (text.startsWith("oci:")) {
            return Form.IMAGE;
        }
        if (text.matches(
                "(?s)(docker://|docker-archive:|oci-archive:).*|.*\\.(zip|deb|txz|tbz2?|tar\\.(xz|bz2|lz4|lzma))")) {
            throw new UsageException(
                    "--to " + text + ": write a directory, a .tar, .tar.gz, .tar.zst or .whl file, - or oci:DIR:TAG");
        }
        if (text.endsWith(".tar.gz") || text.endsWith(".tgz")) {
            return Form.TAR_GZIP;
        }
        if (text.endsWith(".whl")) {
            if (Words.fields(PosixPath.name(text), '-').size() < 5) {
                throw new UsageException(
                        "--to " + text + ": pip takes only a name like NAME-VERSION-PYTHON-ABI-PLATFORM.whl");
            }
            return Form.WHEEL;
        }
        if (text.endsWith(".tar.zst")) {
            return Form.TAR_ZSTD;
        }
        return text.endsWith(".tar") ? Form.TAR : Form.DIRECTORY;
    }

    private static void requireFree(String text, @Nullable Path path, boolean mayBeEmptyDirectory) throws IOException {
        if (path == null) {
            throw new UsageException("--to names no place");
        }
        boolean exists = Files.exists(path, LinkOption.NOFOLLOW_LINKS);
        if (exists
                && !(mayBeEmptyDirectory
                        && Files.isDirectory(path)
                        && FileTrees.children(path).isEmpty())) {
            throw new UsageException(
                    "--to " + text + " exists; it must be new" + (mayBeEmptyDirectory ? " or empty" : ""));
        }
        Path directory = exists ? path : path.getParent();
        if (directory == null || !Files.isDirectory(directory) || !Files.isWritable(directory)) {
            throw new UsageException("--to " + text + ": its directory is absent or read-only");
        }
    }

    /** Returns the files whose owner or extended attributes the destination could not hold. */
    public Set<String> write(Sink.Filler filler, String imageConfiguration) throws IOException {
        if (form == Form.STANDARD_OUTPUT) {
            TarSink.write(standardOutput, false, filler);
            return Set.of();
        }
        Set<String> incomplete = Set.of();
        try (Staging staging = new Staging(path)) {
            if (form == Form.DIRECTORY) {
                incomplete = DirectorySink.write(staging, filler);
                staging.publishAll(path);
            } else if (form == Form.IMAGE) {
                new OciLayout(staging).write(tag, imageConfiguration, filler);
                staging.publishAll(path);
            } else {
                try (OutputStream file = staging.newFile("/archive");
                        OutputStream out = compressing(file)) {
                    if (form == Form.WHEEL) {
                        WheelSink.write(out, filler);
                    } else {
                        TarSink.write(out, false, filler);
                    }
                }
                staging.publishFile("/archive", path);
            }
        }
        return incomplete;
    }

    private OutputStream compressing(OutputStream out) throws IOException {
        if (form == Form.TAR_ZSTD) {
            return new ZstdOutputStream(out).setChecksum(true);
        }
        return form == Form.TAR_GZIP ? new GZIPOutputStream(out, 1 << 16) : out;
    }
}
