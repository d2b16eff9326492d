package org.rocmaudit.internal.slim.write;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.rocmaudit.internal.model.facts.Entry;

/** Copies a file without its blocks of zeros, so that a sparse file stays sparse. */
final class Extents {
    private static final byte[] ZEROS = new byte[4096];

    /** A range of a file that holds data. */
    record Extent(long offset, long length) {
        long end() {
            return offset + length;
        }
    }

    /** Receives a block that is not all zeros. */
    @FunctionalInterface
    interface Receiver {
        void block(long offset, byte[] bytes, int length) throws IOException;
    }

    private Extents() {}

    /** Writes an entry's content at the channel's position, with holes if the entry has some, and moves to its end. */
    static void write(Entry entry, InputStream content, FileChannel file) throws IOException {
        OutputStream out = Channels.newOutputStream(file);
        if (!entry.metadata().hasHoles()) {
            content.transferTo(out);
            return;
        }
        long start = file.position();
        copy(content, (offset, bytes, length) -> {
            file.position(start + offset);
            out.write(bytes, 0, length);
        });
        long end = start + entry.size();
        if (file.size() < end) {
            // A file cannot be made longer without a write, but a byte beyond its end can be cut off again.
            file.position(end);
            out.write(0);
            file.truncate(end);
        }
    }

    static List<Extent> copy(InputStream content, Receiver receiver) throws IOException {
        List<Extent> extents = new ArrayList<>();
        byte[] block = new byte[ZEROS.length];
        int count;
        for (long at = 0; (count = content.readNBytes(block, 0, block.length)) > 0; at += count) {
            if (!Arrays.equals(block, 0, count, ZEROS, 0, count)) {
                receiver.block(at, block, count);
                boolean continuesLast =
                        !extents.isEmpty() && extents.get(extents.size() - 1).end() == at;
                long start = continuesLast ? extents.remove(extents.size() - 1).offset() : at;
                extents.add(new Extent(start, at + count - start));
            }
        }
        return extents;
    }
}
