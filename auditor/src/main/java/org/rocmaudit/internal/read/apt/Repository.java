package org.rocmaudit.internal.read.apt;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.facts.Stanza;
import org.rocmaudit.internal.facts.SubjectKind;
import org.rocmaudit.internal.io.BadInputException;
import org.rocmaudit.internal.io.Cursor;
import org.rocmaudit.internal.io.DigestingStream;
import org.rocmaudit.internal.io.Failures;
import org.rocmaudit.internal.read.Content;
import org.rocmaudit.internal.read.cache.Blob;
import org.rocmaudit.internal.read.deb.DebPackage;
import org.rocmaudit.internal.read.deb.DebReader;
import org.rocmaudit.internal.read.deb.ListedFile;
import org.rocmaudit.internal.read.run.ReadTools;

/**
 * A repository's index.
 *
 * @param supporting packages that only supply dependencies
 * @param suite null for a flat repository or a pool, which need not hold its packages' dependencies
 * @param failures the files of a pool that are not packages after all
 */
public record Repository(
        Mirror mirror,
        @Nullable String suite,
        List<Stanza> packages,
        List<Stanza> supporting,
        List<Content.Failed> failures) {

    /** A package of an index is verified as it streams, and its facts are kept by its checksum. */
    public Content read(Stanza listed, ReadTools reader) {
        String name = listed.text("Filename");
        try {
            if (listed.get("SHA256").isEmpty()
                    && listed.get(IndexLoader.FROM_POOL).isPresent()) {
                try (InputStream in = mirror.file(name).open()) {
                    return new Content.Packaged(DebReader.read(Cursor.over(in), reader.files()));
                }
            }
            ListedFile file = ListedFile.of(
                    name,
                    listed.text("Size"),
                    "sha256",
                    listed.get("SHA256").orElseThrow(() -> new BadInputException("the index gives no SHA256 for it")));
            Blob blob = mirror.file(name);
            return new Content.Packaged(reader.cache().obtain(file.digest(), blob, DebPackage.class, () -> {
                try (InputStream in = blob.open()) {
                    return DigestingStream.verified(
                            in, file.digest(), file.size(), deb -> DebReader.read(deb, reader.files()));
                }
            }));
        } catch (IOException e) {
            return new Content.Failed(listed.packageName(), SubjectKind.PACKAGE, listed, Failures.describe(name, e));
        }
    }
}
