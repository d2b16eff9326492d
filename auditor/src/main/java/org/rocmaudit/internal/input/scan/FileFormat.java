package org.rocmaudit.internal.input.scan;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.rocmaudit.internal.input.gpu.ReadContext;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.support.bytes.Cursor;

/** How one format of file is recognised and read. {@link FileFormats} lists them all. */
record FileFormat(Recogniser recogniser, Reader reader) {
    /** Looks at a file's first bytes, and at its path. */
    @FunctionalInterface
    interface Recogniser {
        boolean recognises(ByteBuffer head, String path);
    }

    /** Turns a file into facts. */
    @FunctionalInterface
    interface Reader {
        FileFacts read(Input file) throws IOException;
    }

    /** A file to read. {@code depth} is the number of static libraries that it lies within. */
    record Input(String path, Cursor content, ReadContext context, int depth) {
        byte[] readAll(String what) throws IOException {
            return context.limits().readAll(content, what);
        }
    }
}
