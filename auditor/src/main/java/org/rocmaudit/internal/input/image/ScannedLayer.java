package org.rocmaudit.internal.input.image;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.input.scan.ArchiveScanner;
import org.rocmaudit.internal.input.scan.FileScanner;
import org.rocmaudit.internal.input.scan.TarReader;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Limits;
import org.rocmaudit.internal.support.bytes.Cursor;
import org.rocmaudit.internal.support.bytes.Digest;
import org.rocmaudit.internal.support.bytes.DigestingStream;
import org.rocmaudit.internal.support.compress.Compression;

/**
 * A layer's entries, with the digests of its stored and of its uncompressed bytes.
 *
 * @param ending how its tar archive ended; some builders leave out the end record
 */
record ScannedLayer(Digest digest, Digest diffId, long size, TarReader.Ending ending, List<Entry> entries) {
    /** {@code diffId} is null for an uncompressed layer, whose stored digest serves as both. */
    private record ScannedTar(
            TarReader.Ending ending, @Nullable Digest diffId) {}

    /** Reads a layer, and verifies it against what the image says of it. */
    static ScannedLayer scan(InputStream stored, LayerClaim claim, FileScanner files) throws IOException {
        return scan(stored, claim, files, files::member);
    }

    static ScannedLayer scan(
            InputStream stored, LayerClaim claim, FileScanner files, ArchiveScanner.MemberReader members)
            throws IOException {
        DigestingStream storedHash =
                new DigestingStream(stored, claim.algorithm(), claim.size() < 0 ? Long.MAX_VALUE : claim.size());
        Cursor source = Cursor.over(storedHash);
        Limits limits = files.context().limits();
        ArchiveScanner collect = new ArchiveScanner(members);
        ScannedTar tar;
        try {
            if (Compression.of(source.peek(16)) == Compression.NONE) {
                tar = new ScannedTar(TarReader.readOpenEnded(source, limits, collect), null);
            } else {
                tar = files.context().decompressor().read(source, decoded -> {
                    DigestingStream tarHash = new DigestingStream(decoded, "sha256", Long.MAX_VALUE);
                    TarReader.Ending ending = TarReader.readOpenEnded(Cursor.over(tarHash), limits, collect);
                    return new ScannedTar(ending, tarHash.finish());
                });
            }
        } catch (BadInputException e) {
            // A wrong digest explains the parse error, so it is reported instead.
            claim.verifyStored(storedHash.finish(), storedHash.size());
            throw e;
        }
        Digest digest = storedHash.finish();
        Digest diffId = requireNonNullElse(tar.diffId(), digest);
        return claim.verify(new ScannedLayer(digest, diffId, storedHash.size(), tar.ending(), collect.entries()));
    }
}
