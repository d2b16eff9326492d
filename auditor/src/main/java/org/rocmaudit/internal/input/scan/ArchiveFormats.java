package org.rocmaudit.internal.input.scan;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Optional;
import org.rocmaudit.internal.input.gpu.ReadContext;
import org.rocmaudit.internal.model.facts.Unopened;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.bytes.Binary;
import org.rocmaudit.internal.support.bytes.BulkStream;
import org.rocmaudit.internal.support.bytes.Cursor;
import org.rocmaudit.internal.support.compress.Compression;

/** Recognises archives and compressed files, without unpacking them. */
public final class ArchiveFormats {
    /** Enough compressed data for a first block, which zstd and bzip2 decode only as a whole. */
    private static final int FIRST_BLOCK = 160 << 10;

    private static final int FIRST_BZIP2_BLOCK = 1 << 20;
    /** 7-Zip, RAR and three kinds of cpio. */
    private static final List<String> UNSUPPORTED_MAGICS =
            List.of("7z\274\257\047\034", "Rar!\032\007", "0707010", "0707020", "070707");

    /** The pure Python wheels from which venv and virtualenv fill a new environment. They count as plain data. */
    private static final String SEED_WHEEL =
            ".*/(ensurepip/_bundled|seed/wheels/embed|share/python[0-9.]*-wheels)/(pip|setuptools|wheel)-[^/]+";

    private ArchiveFormats() {}

    /** A name that promises an archive counts too, so that a damaged one does not pass as plain data. */
    static Optional<Unopened> of(String path, Cursor content, ReadContext context) throws IOException {
        if (path.endsWith("-none-any.whl") && path.matches(SEED_WHEEL)) {
            return Optional.empty();
        }
        ByteBuffer head = content.peek(FileFormats.HEAD);
        Compression compression = Compression.of(head);
        Optional<Unopened> kind = byMagic(head);
        if (kind.isEmpty() && compression != Compression.NONE) {
            kind = byDecodedContent(compression, content, context);
        }
        return kind.isPresent() ? kind : byName(path);
    }

    public static Optional<Unopened> byMagic(ByteBuffer head) {
        if (ArReader.isPackage(head)) {
            return Optional.of(Unopened.PACKAGE);
        }
        if (Binary.has(head, 0, "PK\3\4") || Binary.has(head, 0, "PK\5\6")) {
            return Optional.of(Unopened.ZIP);
        }
        if (Binary.has(head, 0, "\355\253\356\333")) {
            return Optional.of(Unopened.RPM);
        }
        if (Binary.has(head, 0, "hsqs")) {
            return Optional.of(Unopened.SQUASHFS);
        }
        // Apptainer's magic follows a #! line that is padded to 32 bytes.
        if (Binary.has(head, 32, "SIF_MAGIC")) {
            return Optional.of(Unopened.APPTAINER);
        }
        if (head.hasRemaining() && head.get(0) != 0 && TarReader.recognises(head)) {
            return Optional.of(Unopened.TAR);
        }
        if (Binary.has(head, 0, "#!") && Binary.text(head, 0, head.limit()).contains("generated using Makeself")) {
            return Optional.of(Unopened.OTHER_ARCHIVE);
        }
        for (String magic : UNSUPPORTED_MAGICS) {
            if (Binary.has(head, 0, magic)) {
                return Optional.of(Unopened.OTHER_ARCHIVE);
            }
        }
        return Optional.empty();
    }

    public static Optional<Unopened> byName(String path) {
        // macOS keeps the attributes of x.deb in ._x.deb.
        if (path.startsWith("._", path.lastIndexOf('/') + 1)) {
            return Optional.empty();
        }
        return switch (path.substring(path.lastIndexOf('.') + 1)) {
            case "deb", "ddeb", "udeb" -> Optional.of(Unopened.PACKAGE);
            case "zip", "whl", "conda" -> Optional.of(Unopened.ZIP);
            case "tar", "tgz", "txz", "tzst", "tbz2" -> Optional.of(Unopened.TAR);
            case "gz", "xz", "zst", "bz2" ->
                path.startsWith(".tar", path.lastIndexOf('.') - 4) ? Optional.of(Unopened.TAR) : Optional.empty();
            case "lz4", "lz", "lzo", "br", "Z" ->
                byName(path.substring(0, Math.max(0, path.lastIndexOf('.')))).map(any -> Unopened.OTHER_ARCHIVE);
            case "pyz", "7z", "rar", "iso" -> Optional.of(Unopened.OTHER_ARCHIVE);
            case "sif" -> Optional.of(Unopened.APPTAINER);
            case "rpm" -> Optional.of(Unopened.RPM);
            default -> Optional.empty();
        };
    }

    /** Empty if the compressed data is neither an archive nor code, as with manual pages and logs. */
    private static Optional<Unopened> byDecodedContent(Compression compression, Cursor content, ReadContext context)
            throws IOException {
        ByteBuffer head = decodedHead(content, context).orElse(null);
        if (head == null) {
            // LZMA has no magic, so other data can look like it.
            return compression == Compression.LZMA ? Optional.empty() : Optional.of(Unopened.COMPRESSED);
        }
        Unopened inner = byMagic(head).orElse(null);
        if (inner != null) {
            return Optional.of(inner == Unopened.TAR || !inner.canBeOpened() ? inner : Unopened.COMPRESSED);
        }
        return FileFormats.standsAlone(head) || Compression.of(head) != Compression.NONE
                ? Optional.of(Unopened.COMPRESSED)
                : Optional.empty();
    }

    /** The first bytes that a compressed file holds; empty where it is damaged. The cursor does not move. */
    static Optional<ByteBuffer> decodedHead(Cursor content, ReadContext context) throws IOException {
        Compression compression = Compression.of(content.peek(FileFormats.HEAD));
        ByteBuffer start = content.peek(compression == Compression.BZIP2 ? FIRST_BZIP2_BLOCK : FIRST_BLOCK);
        Cursor copy = Cursor.over(new ByteArrayInputStream(start.array(), start.arrayOffset(), start.limit()));
        try (BulkStream decoded = context.decompressor().onDemand(compression, copy)) {
            return Optional.of(
                    ByteBuffer.wrap(decoded.readNBytes(FileFormats.HEAD)).order(ByteOrder.LITTLE_ENDIAN));
        } catch (BadInputException damaged) {
            return Optional.empty();
        }
    }
}
