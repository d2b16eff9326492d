package org.rocmaudit.internal.recognise;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.rocmaudit.internal.io.BadInputException;
import org.rocmaudit.internal.io.compress.Compression;
import org.rocmaudit.internal.read.Content;
import org.rocmaudit.internal.read.scan.ArchiveFormats;
import org.rocmaudit.internal.read.scan.FileFormats;
import org.rocmaudit.internal.read.scan.TarReader;

/** Any other kind, compressed. */
final class CompressedKind extends InputKind<Source.Data> {
    CompressedKind() {
        super(Source.Data.class);
    }

    @Override
    boolean recognises(Source.Data source, Opening opening) throws IOException {
        return Compression.of(source.head()) != Compression.NONE;
    }

    @Override
    List<Content> read(Source.Data source, Opening opening) throws IOException {
        Opening inner =
                opening.replayedBy(opening.again().decompressed(opening.files().context()));
        return opening.files().context().decompressor().read(source.content(), content -> {
            Source.Data data = new Source.Data(content, null);
            ByteBuffer head = data.head();
            if (Compression.of(head) != Compression.NONE) {
                return inner.member("").open(data);
            }
            if (!TarReader.recognises(head)
                    && ArchiveFormats.byMagic(head).isEmpty()
                    && !FileFormats.standsAlone(head)) {
                throw new BadInputException(
                        "the compressed data is not a tar archive, or anything else that can be audited");
            }
            return inner.open(data);
        });
    }
}
