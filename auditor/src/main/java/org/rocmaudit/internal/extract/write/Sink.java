package org.rocmaudit.internal.extract.write;

import java.io.IOException;
import java.io.InputStream;

/** Takes the files of a result. Paths are absolute within it, and each one's directory has come before. */
public interface Sink {
    void directory(String path, int mode) throws IOException;

    void file(String path, int mode, long size, InputStream content) throws IOException;

    void hardLink(String path, String existing) throws IOException;

    void symlink(String path, String target) throws IOException;

    /** Writes a whole result. */
    @FunctionalInterface
    interface Filler {
        void fill(Sink sink) throws IOException;
    }
}
