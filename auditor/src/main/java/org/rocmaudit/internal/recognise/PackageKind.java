package org.rocmaudit.internal.recognise;

import java.io.IOException;
import java.util.List;
import org.rocmaudit.internal.facts.Unopened;
import org.rocmaudit.internal.read.Content;
import org.rocmaudit.internal.read.deb.DebReader;

/** A Debian binary package. */
final class PackageKind extends InputKind<Source.Data> {
    PackageKind() {
        super(Source.Data.class);
    }

    @Override
    boolean recognises(Source.Data source, Opening opening) throws IOException {
        return source.is(Unopened.PACKAGE);
    }

    @Override
    List<Content> read(Source.Data source, Opening opening) throws IOException {
        return List.of(new Content.Packaged(
                DebReader.read(source.content(), opening.files()),
                opening.again().asPackage(opening.files().context())));
    }
}
