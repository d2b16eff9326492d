package org.rocmaudit.internal.input.scan;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.rocmaudit.internal.input.gpu.ReadContext;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.support.bytes.Cursor;

/** One format of a single file. */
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

    /** The depth counts static archives within one another. */
    record Input(String path, Cursor content, ReadContext context, int depth) {
        byte[] whole(String what) throws IOException {
            return context.limits().readAll(content, what);
        }
    }
}
