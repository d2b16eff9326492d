package org.rocmaudit.internal.input.scan;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.support.bytes.Binary;
import org.rocmaudit.internal.support.bytes.Cursor;

/** A script, of which only the line that names its interpreter is kept. */
final class Scripts {
    /** The kernel reads no more of it. */
    private static final int LONGEST_LINE = 256;

    private Scripts() {}

    /** No facts for any other file. */
    static FileFacts firstLine(Cursor content) throws IOException {
        ByteBuffer head = content.peek(LONGEST_LINE);
        return Binary.has(head, 0, "#!")
                ? FileFacts.ofText(
                        Words.fields(Binary.text(head, 0, head.limit()), '\n').get(0))
                : FileFacts.NONE;
    }
}
