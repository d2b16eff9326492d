package org.rocmaudit.internal.recognise;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.rocmaudit.internal.facts.Unopened;
import org.rocmaudit.internal.io.Spool;
import org.rocmaudit.internal.read.Content;
import org.rocmaudit.internal.read.cache.Blob;
import org.rocmaudit.internal.read.run.ReadTools;
import org.rocmaudit.internal.read.scan.ZipReader;

/** A zip archive. Its directory comes last, so one that streams past is spooled. */
final class ZipKind extends InputKind<Source.Data> {
    ZipKind() {
        super(Source.Data.class);
    }

    @Override
    boolean recognises(Source.Data source, Opening opening) throws IOException {
        return source.is(Unopened.ZIP);
    }

    @Override
    List<Content> read(Source.Data source, Opening outer) throws IOException {
        Opening opening = outer.replayedBy(outer.again().asZip(outer.tools().limits()));
        ReadTools tools = opening.tools();
        return Spool.withRandomAccess(source.content(), tools.limits(), bytes -> {
            try (ZipReader zip = new ZipReader(bytes)) {
                Members members = Members.of(
                        path -> Optional.of(Blob.uncached(() -> zip.open(path))).filter(any -> zip.has(path)), tools);
                return opening.open(
                        new Source.Folder(Source.Form.ZIP, zip.scan(tools.files(), tools.workers()), members));
            }
        });
    }
}
