package org.rocmaudit.internal.input.recognise;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.input.scan.ArchiveFormats;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.Unopened;
import org.rocmaudit.internal.support.bytes.Cursor;

/** Something to recognise, in one of the shapes that it takes on the way from a name to its files. */
sealed interface Source {

    /**
     * Bytes that are read once.
     *
     * @param file the local file that they are the whole of
     */
    record Data(Cursor content, @Nullable Path file) implements Source {
        ByteBuffer head() throws IOException {
            return content.peek(1024);
        }

        boolean is(Unopened format) throws IOException {
            return ArchiveFormats.byMagic(head()).orElse(null) == format;
        }
    }

    /** The files of a directory or an archive, before it is known what they amount to. */
    record Folder(Form form, List<Entry> entries, Members members) implements Source {
        boolean has(Predicate<String> path) {
            return entries.stream().map(Entry::path).anyMatch(path);
        }
    }

    /** What a folder came as. */
    enum Form {
        DIRECTORY,
        TAR,
        ZIP
    }
}
