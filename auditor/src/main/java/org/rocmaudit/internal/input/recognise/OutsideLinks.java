package org.rocmaudit.internal.input.recognise;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.rocmaudit.internal.input.scan.ArchiveFormats;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.EntryType;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.model.facts.Unopened;
import org.rocmaudit.internal.support.Names;

/** The links that lead out of a directory. Build tools collect their results that way. */
record OutsideLinks(Path top) {
    /** In a tree with code of its own, a dangling link is no missing result. */
    boolean isToArchive(Entry entry, boolean hasOwnCode) {
        if (entry.type() != EntryType.SYMLINK
                || ArchiveFormats.byName(entry.path())
                        .filter(Unopened::canBeOpened)
                        .isEmpty()) {
            return false;
        }
        return target(entry)
                .map(target -> !target.startsWith(top) && !Files.isDirectory(target))
                .orElse(!hasOwnCode);
    }

    Entry noteIfToDirectory(Entry entry) {
        boolean leadsOut = entry.type() == EntryType.SYMLINK
                && target(entry)
                        .filter(target -> !target.startsWith(top) && Files.isDirectory(target))
                        .isPresent();
        return leadsOut
                ? new Entry(entry.path(), entry.type(), 0, entry.link(), FileFacts.unopened(Unopened.LINKED_DIRECTORY))
                : entry;
    }

    private Optional<Path> target(Entry link) {
        try {
            return Optional.of(Names.below(top, link.path()).toRealPath());
        } catch (IOException dangling) {
            return Optional.empty();
        }
    }
}
