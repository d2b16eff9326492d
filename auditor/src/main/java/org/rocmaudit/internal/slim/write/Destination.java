package org.rocmaudit.internal.slim.write;

import com.github.luben.zstd.ZstdOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.support.compress.Compression;
import org.rocmaudit.internal.support.compress.ParallelGzip;
import org.rocmaudit.internal.support.files.AtomicFile;
import org.rocmaudit.internal.support.files.FileTrees;
import org.rocmaudit.internal.support.files.NativeCode;
import org.rocmaudit.internal.support.files.TempFiles;
import org.rocmaudit.internal.support.process.Workers;

/**
 * The parsed {@code --to} option: where {@code extract} writes, and in which form.
 *
 * @param shown the option as the user typed it
 * @param tag used only for an image
 */
public record Destination(Form form, String shown, Path path, String tag, OutputStream standardOutput) {
    private static final String ARCHIVE = "/archive";

    /** The kind of output, which follows from the destination's name. */
    public enum Form {
        DIRECTORY,
        TAR,
        TAR_GZIP,
        TAR_ZSTD,
        STANDARD_OUTPUT,
        IMAGE,
        WHEEL
    }

    /** Also checks that the destination is free and writable, so that a mistake shows before the input is read. */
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
        if (fileName.isEmpty()) {
            throw new UsageException("--to needs a destination");
        }
        Path path = workingDirectory.resolve(fileName).toAbsolutePath();
        OciLayout layout = new OciLayout(path, tag);
        if (form == Form.IMAGE && layout.exists()) {
            layout.requireFreeTag();
            if (!Files.isWritable(path)) {
                throw new UsageException("--to " + text + ": the layout is read-only");
            }
        } else if (form != Form.STANDARD_OUTPUT) {
            requireFree(text, path, form);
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
                "(?s)(docker://|docker-archive:|oci-archive:).*|.*\\.(zip|deb|conda|rpm|sif|txz|tbz2?|tar\\.(xz|bz2|lz4|lzma))")) {
            throw new UsageException(
                    "--to " + text + ": write a directory, a .tar, .tar.gz, .tar.zst or .whl file, - or oci:DIR:TAG");
        }
        if (text.endsWith(".tar.gz") || text.endsWith(".tgz")) {
            return Form.TAR_GZIP;
        }
        if (text.endsWith(".whl")) {
            if (!PosixPath.name(text).matches("[^-]+-[^-]+(-[0-9][^-]*)?(-[^-]+){3}")) {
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

    private static void requireFree(String text, Path path, Form form) throws IOException {
        boolean mayBeEmptyDirectory = form == Form.DIRECTORY || form == Form.IMAGE;
        boolean exists = Files.exists(path, LinkOption.NOFOLLOW_LINKS);
        boolean isUsableDirectory = mayBeEmptyDirectory
                && Files.isDirectory(path)
                && FileTrees.children(path).stream()
                        .allMatch(
                                child -> form == Form.IMAGE && child.toString().endsWith(AtomicFile.PARTIAL_SUFFIX));
        if (exists && !isUsableDirectory) {
            throw new UsageException("--to " + text + " exists; it must be new"
                    + (mayBeEmptyDirectory ? " or empty" : "") + (form == Form.IMAGE ? ", or an OCI layout" : ""));
        }
        Path directory = exists ? path : path.getParent();
        if (directory == null || !Files.isDirectory(directory) || !Files.isWritable(directory)) {
            throw new UsageException("--to " + text + ": its directory is absent or read-only");
        }
    }

    /** Writes the result, and returns the files whose metadata the destination could not hold. */
    public Set<String> write(Sink.Filler filler, NewImage image, Workers workers) throws IOException {
        if (form == Form.STANDARD_OUTPUT) {
            try (FileChannel scratch = TempFiles.unnamedFile()) {
                TarSink.write(standardOutput, TreeOrder.of(filler, scratch));
            }
            return Set.of();
        }
        Set<String> incomplete = Set.of();
        try (Staging staging = new Staging(path)) {
            if (form == Form.DIRECTORY) {
                incomplete = DirectorySink.write(staging, filler);
                staging.publishAll(path);
            } else if (form == Form.IMAGE) {
                new OciLayout(path, tag).write(staging, image, filler, workers);
            } else if (form == Form.WHEEL) {
                try (FileChannel file = staging.newChannel(ARCHIVE)) {
                    WheelSink.write(file, filler);
                }
                staging.publishFile(ARCHIVE, path);
            } else {
                writeTar(staging, filler, workers);
            }
        }
        return incomplete;
    }

    private void writeTar(Staging staging, Sink.Filler filler, Workers workers) throws IOException {
        Compression compression =
                switch (form) {
                    case TAR_GZIP -> Compression.GZIP;
                    case TAR_ZSTD -> Compression.ZSTD;
                    default -> Compression.NONE;
                };
        try (FileChannel scratch = staging.newChannel("/scratch");
                OutputStream file = staging.newFile(ARCHIVE);
                OutputStream out = compressing(file, compression, workers)) {
            TarSink.write(out, TreeOrder.of(filler, scratch));
        }
        staging.publishFile(ARCHIVE, path);
    }

    static OutputStream compressing(OutputStream out, Compression compression, Workers workers) throws IOException {
        if (compression == Compression.ZSTD) {
            NativeCode.loadZstd();
            return new ZstdOutputStream(out).setChecksum(true);
        }
        return compression == Compression.GZIP ? new ParallelGzip(out, workers) : out;
    }
}
