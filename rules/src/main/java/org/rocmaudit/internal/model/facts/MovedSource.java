package org.rocmaudit.internal.model.facts;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * A source whose entries have the path at which it is placed in another tree.
 *
 * @param moved for each entry of the original, its one copy, so that hard links stay one file
 */
record MovedSource(FileSource original, String path, Map<Entry, Entry> moved) implements FileSource {

    MovedSource(FileSource original, String path) {
        this(original, path, Collections.synchronizedMap(new IdentityHashMap<>()));
    }

    @Override
    public Entry status() {
        return original.status().movedTo(path);
    }

    @Override
    public Entry entry() {
        return moved.computeIfAbsent(original.entry(), entry -> entry.movedTo(path));
    }

    @Override
    public FileFacts ownFacts() {
        return original.ownFacts();
    }

    @Override
    public Optional<String> soname() {
        return original.soname();
    }

    @Override
    public Map<String, FileSource> listing() {
        Map<String, FileSource> listing = new TreeMap<>();
        original.listing()
                .forEach((name, child) -> listing.put(name, new MovedSource(child, PosixPath.join(path, name), moved)));
        return listing;
    }
}
