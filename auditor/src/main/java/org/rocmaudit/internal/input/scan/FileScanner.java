package org.rocmaudit.internal.input.scan;

import java.io.IOException;
import java.util.Optional;
import org.rocmaudit.internal.input.gpu.ReadContext;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.model.facts.Unopened;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Failures;
import org.rocmaudit.internal.support.bytes.Cursor;

/** Turns the content of one file into facts. A file that holds other files is noted as such, and stays closed. */
public record FileScanner(ReadContext context) {

    /** Reads all of the content. A fault in the file becomes a fact; a fault in its source is thrown. */
    public Entry scan(String path, Cursor content) throws IOException {
        FileFacts facts;
        try {
            FileFormat format = FileFormats.of(path, content).orElse(null);
            if (format != null) {
                facts = format.reader()
                        .read(new FileFormat.Input(path, content, context, 0))
                        .storedIn(content.length());
            } else {
                FileFacts script = Scripts.firstLine(content);
                Optional<Unopened> archive = ArchiveFormats.of(path, content, context);
                facts = isCompressedCode(archive, path, content)
                        ? CompressedCode.read(content, context).storedIn(content.length())
                        : archive.map(FileFacts::unopened).orElse(script);
            }
        } catch (BadInputException e) {
            facts = FileFacts.unreadable(Failures.describe(e));
        }
        content.finish();
        return Entry.file(path, content.length(), facts);
    }

    /** The kind of archive that {@link #scan} would leave closed here. The cursor does not move. */
    public Optional<Unopened> archiveAt(String path, Cursor content) throws IOException {
        Optional<Unopened> archive =
                FileFormats.knows(path, content) ? Optional.empty() : ArchiveFormats.of(path, content, context);
        return isCompressedCode(archive, path, content) ? Optional.empty() : archive;
    }

    private boolean isCompressedCode(Optional<Unopened> archive, String path, Cursor content) throws IOException {
        return archive.orElse(null) == Unopened.COMPRESSED && CompressedCode.recognises(path, content, context);
    }
}
