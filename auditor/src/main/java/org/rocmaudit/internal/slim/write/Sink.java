package org.rocmaudit.internal.slim.write;

import java.io.IOException;
import java.io.InputStream;
import org.rocmaudit.internal.model.facts.Entry;

/** Receives the files that {@code extract} writes. Paths start with "/", and a directory comes before its content. */
public interface Sink {
    /** Only a regular file has content. The file of a hard link comes before it. */
    void add(Entry entry, InputStream content) throws IOException;

    /** Passes all the files of a result to a sink. */
    @FunctionalInterface
    interface Filler {
        void fill(Sink sink) throws IOException;
    }
}
