package org.rocmaudit.internal.model.facts;

import static java.util.Objects.requireNonNullElse;

import java.util.Map;
import java.util.Optional;

/**
 * A file or directory that is looked at only when somebody asks, so that a question about one program costs no more on a
 * large system than on a small one. Each method gives the same answer every time, and may be called from any thread.
 */
public interface FileSource {

    /** Its type, size, mode and link. The file is not opened, so the facts may be absent. */
    Entry status();

    /** The same with the facts. Hard links to one file return the same instance. */
    Entry entry();

    /** The facts under this name of the file. They differ from the entry's where the name matters, as ld.so.conf does. */
    default FileFacts ownFacts() {
        return requireNonNullElse(entry().facts(), FileFacts.NONE);
    }

    /** A library's SONAME, for which only its headers have to be read. */
    default Optional<String> soname() {
        return Optional.ofNullable(ownFacts().elf()).map(elf -> elf.linkage().soname());
    }

    /** What a directory holds, by name. */
    default Map<String, ? extends FileSource> listing() {
        return Map.of();
    }
}
