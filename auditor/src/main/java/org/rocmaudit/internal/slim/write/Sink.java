package org.rocmaudit.internal.slim.write;

import java.io.IOException;
import java.io.InputStream;
import org.rocmaudit.internal.model.facts.UnixOwner;

/** Takes the files of a result. Paths are absolute within it, and each one's directory has come before. */
public interface Sink {
    /** Who may do what with a file. */
    record Access(int mode, UnixOwner owner) {}

    void directory(String path, Access access) throws IOException;

    void file(String path, Access access, long size, InputStream content) throws IOException;

    void hardLink(String path, String existing) throws IOException;

    void symlink(String path, String target) throws IOException;

    /** Writes a whole result. */
    @FunctionalInterface
    interface Filler {
        void fill(Sink sink) throws IOException;
    }
}
