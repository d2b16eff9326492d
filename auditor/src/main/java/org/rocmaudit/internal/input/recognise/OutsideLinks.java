package org.rocmaudit.internal.input.recognise;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.input.scan.ArchiveFormats;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.EntryType;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.model.facts.Unopened;
import org.rocmaudit.internal.support.Names;

/**
 * Examines the links that lead out of an input directory. Build tools collect their results that way.
 *
 * @param top the real path of the directory
 */
record OutsideLinks(Path top) {
    /**
     * Whether the entry is a link that is named like an archive and leads to a file outside. A dangling link counts
     * too, so that the missing result is reported, unless the directory has binaries of its own.
     */
    boolean leadsToArchive(Entry entry, boolean hasOwnCode) {
        if (entry.type() != EntryType.SYMLINK
                || !ArchiveFormats.byName(entry.path())
                        .map(Unopened::canBeOpened)
                        .orElse(false)) {
            return false;
        }
        Path target = targetOf(entry);
        return target == null ? !hasOwnCode : !target.startsWith(top) && !Files.isDirectory(target);
    }

    /** A link to a directory outside is not followed. Marking it makes the report list it as not opened. */
    Entry markIfToDirectory(Entry entry) {
        Path target = entry.type() == EntryType.SYMLINK ? targetOf(entry) : null;
        if (target == null || target.startsWith(top) || !Files.isDirectory(target)) {
            return entry;
        }
        return new Entry(entry.path(), entry.type(), 0, entry.link(), FileFacts.unopened(Unopened.LINKED_DIRECTORY))
                .withMetadataOf(entry);
    }

    private @Nullable Path targetOf(Entry link) {
        try {
            return Names.below(top, link.path()).toRealPath();
        } catch (IOException dangling) {
            return null;
        }
    }
}
