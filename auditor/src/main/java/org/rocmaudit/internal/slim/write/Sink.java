package org.rocmaudit.internal.slim.write;

import java.io.IOException;
import java.io.InputStream;
import org.rocmaudit.internal.model.facts.UnixOwner;

/** Receives the files that {@code extract} writes. Paths start with "/", and a directory comes before its content. */
public interface Sink {
    /** A file's permission bits, with its owner and extended attributes. */
    record Access(int mode, UnixOwner owner) {}

    void directory(String path, Access access) throws IOException;

    void file(String path, Access access, long size, InputStream content) throws IOException;

    void hardLink(String path, String existing) throws IOException;

    void symlink(String path, String target) throws IOException;

    /** Passes all the files of a result to a sink. */
    @FunctionalInterface
    interface Filler {
        void fill(Sink sink) throws IOException;
    }
}
