package org.rocmaudit.internal.recognise;

import java.io.IOException;
import java.util.List;
import org.rocmaudit.internal.facts.Unopened;
import org.rocmaudit.internal.io.BadInputException;
import org.rocmaudit.internal.read.Content;
import org.rocmaudit.internal.read.scan.ArchiveFormats;

/** An archive that is known but not read. It is refused by name, with the way round. */
final class ForeignArchiveKind extends InputKind<Source.Data> {
    ForeignArchiveKind() {
        super(Source.Data.class);
    }

    @Override
    boolean recognises(Source.Data source, Opening opening) throws IOException {
        return source.is(Unopened.RPM)
                || source.is(Unopened.OTHER_ARCHIVE)
                || ArchiveFormats.byName(opening.name().place()).orElse(null) == Unopened.OTHER_ARCHIVE;
    }

    @Override
    List<Content> read(Source.Data source, Opening opening) throws IOException {
        throw new BadInputException(
                source.is(Unopened.RPM)
                        ? "RPM packages are not read; audit its files with: rpm2archive - <FILE | rocm-audit check --at / -"
                        : Unopened.OTHER_ARCHIVE.description() + "; unpack it, and audit the directory");
    }
}
