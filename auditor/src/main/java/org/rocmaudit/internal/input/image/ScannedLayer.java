package org.rocmaudit.internal.input.image;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.rocmaudit.internal.input.scan.ArchiveScanner;
import org.rocmaudit.internal.input.scan.FileScanner;
import org.rocmaudit.internal.input.scan.TarReader;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.bytes.Cursor;
import org.rocmaudit.internal.support.bytes.Digest;
import org.rocmaudit.internal.support.bytes.DigestingStream;
import org.rocmaudit.internal.support.compress.Compression;

/** A layer's entries, with the digests of its stored and of its uncompressed bytes. */
record ScannedLayer(Digest digest, Digest diffId, long size, TarReader.Ending ending, List<Entry> entries) {

    /** A fault in the content is thrown only if the stored bytes have the expected digest; else that is the fault. */
    static ScannedLayer scan(InputStream stored, LayerClaim claim, FileScanner files) throws IOException {

        return scan(stored, claim, files, (entry, content) -> ArchiveScanner.member(entry, content, files));
    }

    static ScannedLayer scan(
            InputStream stored, LayerClaim claim, FileScanner files, StreamedStore.MemberReader members)
            throws IOException {
        DigestingStream storedHash =
                new DigestingStream(stored, claim.algorithm(), claim.size() < 0 ? Long.MAX_VALUE : claim.size());
        Cursor source = Cursor.over(storedHash);
        List<Digest> uncompressed = new ArrayList<>();
        List<Entry> entries = new ArrayList<>();
        TarReader.Visitor collect = (entry, content) -> entries.add(members.read(entry, content));
        TarReader.Ending ending;
        try {
            boolean plain = Compression.of(source.peek(16)) == Compression.NONE;
            ending = files.context().decompressor().read(source, tar -> {
                if (plain) {
                    return TarReader.readOpenEnded(tar, files.context().limits(), collect);
                }
                DigestingStream tarHash = new DigestingStream(tar, "sha256", Long.MAX_VALUE);
                TarReader.Ending end = TarReader.readOpenEnded(
                        Cursor.over(tarHash), files.context().limits(), collect);
                uncompressed.add(tarHash.finish());
                return end;
            });
        } catch (BadInputException e) {
            claim.verifyStored(storedHash.finish(), storedHash.size());
            throw e;
        }
        Digest digest = storedHash.finish();
        return claim.verify(new ScannedLayer(
                digest, uncompressed.isEmpty() ? digest : uncompressed.get(0), storedHash.size(), ending, entries));
    }
}
