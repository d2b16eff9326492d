package org.rocmaudit.internal.input.scan;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import org.apache.commons.io.function.IOSupplier;
import org.rocmaudit.internal.input.gpu.CompressedBundleReader;
import org.rocmaudit.internal.input.gpu.ReadContext;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.EntryType;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.model.facts.Unopened;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Failures;
import org.rocmaudit.internal.support.Names;
import org.rocmaudit.internal.support.bytes.Binary;
import org.rocmaudit.internal.support.bytes.Cursor;
import org.rocmaudit.internal.support.bytes.DigestingStream;

/** Turns the content of one file into facts. An archive is only noted as such, and is not opened. */
public record FileScanner(ReadContext context) {
    /** Linux reads no more of a #! line. */
    private static final int LONGEST_SCRIPT_LINE = 256;
    /** How the names of a shell's files end that need no #! line, as other scripts source them. */
    private static final List<String> SOURCED_ENDINGS =
            List.of(".sh", ".envsh", ".bash", "profile", "bashrc", "/activate");

    /** Reads all of the content. A damaged file gets facts that say so; a failure of the enclosing stream is thrown. */
    public Entry scan(String path, Cursor content) throws IOException {
        FileFacts facts;
        try {
            facts = factsOf(path, content);
        } catch (BadInputException e) {
            facts = FileFacts.unreadable(Failures.describe(e));
        }
        content.finish();
        return Entry.file(path, content.length(), facts);
    }

    /** For a member of an archive. A file that is one compressed bundle, as Tensile's are, is read on another thread. */
    public IOSupplier<Entry> member(Entry entry, Cursor content) throws IOException {
        if (entry.type() != EntryType.FILE) {
            return () -> entry;
        }
        DigestingStream.ContentReader<Entry> reading =
                file -> scan(entry.path(), file).withMetadataOf(entry);
        if (Binary.has(content.peek(CompressedBundleReader.MAGIC.length()), 0, CompressedBundleReader.MAGIC)) {
            return context.decompressor().bundles().later(content, reading);
        }
        Entry scanned = reading.from(content);
        return () -> scanned;
    }

    private FileFacts factsOf(String path, Cursor content) throws IOException {
        FileFormat format = FileFormats.of(path, content).orElse(null);
        if (format != null) {
            return format.reader()
                    .read(new FileFormat.Input(path, content, context, 0))
                    .storedIn(content.length());
        }
        FileFacts script = script(path, content);
        Optional<Unopened> archive = ArchiveFormats.of(path, content, context);
        if (isCompressedCode(archive, path, content)) {
            return CompressedCode.read(content, context).storedIn(content.length());
        }
        return archive.map(FileFacts::unopened).orElse(script);
    }

    /** All of a short shell script, the #! line of any other script, and no facts for any other file. */
    private static FileFacts script(String path, Cursor content) throws IOException {
        ByteBuffer head = content.peek(LONGEST_SCRIPT_LINE);
        if (!Binary.has(head, 0, "#!")) {
            boolean isToBeSourced = SOURCED_ENDINGS.stream().anyMatch(path::endsWith);
            return isToBeSourced ? shortScript(content).orElse(FileFacts.NONE) : FileFacts.NONE;
        }
        String line = Words.fields(Binary.text(head, 0, head.limit()), '\n').get(0);
        boolean isForShell = Words.split(line, "/!").stream().anyMatch(word -> word.endsWith("sh"));
        return isForShell ? shortScript(content).orElse(FileFacts.ofText(line)) : FileFacts.ofText(line);
    }

    private static Optional<FileFacts> shortScript(Cursor content) throws IOException {
        ByteBuffer whole = content.peek(FileFacts.LONGEST_SHELL_SCRIPT + 1);
        if (whole.limit() > FileFacts.LONGEST_SHELL_SCRIPT) {
            return Optional.empty();
        }
        byte[] text = new byte[whole.limit()];
        whole.get(text);
        return Optional.of(FileFacts.ofText(Names.decode(text)));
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
