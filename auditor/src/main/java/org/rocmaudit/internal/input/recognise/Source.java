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

/** What the recognisers look at: the bytes of a file, or the files of a folder. */
sealed interface Source {
    /**
     * The bytes of a file, a pipe or an archive member, which can be read only once.
     *
     * @param file the local file that holds exactly these bytes; null for a pipe, a member or decompressed data
     */
    record Data(Cursor content, @Nullable Path file) implements Source {
        ByteBuffer head() throws IOException {
            return content.peek(1024);
        }

        boolean is(Unopened format) throws IOException {
            return ArchiveFormats.byMagic(head()).orElse(null) == format;
        }
    }

    /** A directory, tarball or zip whose files have been scanned, but which has not been recognised yet. */
    record Folder(Form form, List<Entry> entries, Members members) implements Source {
        boolean has(Predicate<String> path) {
            return entries.stream().map(Entry::path).anyMatch(path);
        }
    }

    enum Form {
        DIRECTORY,
        TAR,
        ZIP
    }
}
