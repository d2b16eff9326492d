package org.rocmaudit.internal.input.scan;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.function.IOSupplier;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.support.Limits;
import org.rocmaudit.internal.support.bytes.Cursor;
import org.rocmaudit.internal.support.process.Backlog;

/** Collects the entries of a tar archive as its members pass. */
public final class ArchiveScanner implements TarReader.Visitor {
    private final MemberReader members;
    private final List<Entry> entries = new ArrayList<>();
    private final Backlog<Entry> backlog = new Backlog<>(entries::add);

    /** Reads one member. Its entry may be finished on another thread. */
    @FunctionalInterface
    public interface MemberReader {
        IOSupplier<Entry> read(Entry entry, Cursor content) throws IOException;
    }

    public ArchiveScanner(MemberReader members) {
        this.members = members;
    }

    /** Scans every member of a tar archive, which may be compressed. */
    public static List<Entry> tar(Cursor source, FileScanner files) throws IOException {
        return files.context()
                .decompressor()
                .read(
                        source,
                        archive -> new ArchiveScanner(files::member)
                                .scan(archive, files.context().limits()));
    }

    public List<Entry> scan(Cursor archive, Limits limits) throws IOException {
        TarReader.read(archive, limits, this);
        return entries();
    }

    @Override
    public void member(Entry entry, Cursor content) throws IOException {
        backlog.add(members.read(entry, content));
    }

    public List<Entry> entries() throws IOException {
        backlog.finish();
        return entries;
    }
}
