package org.rocmaudit.internal.support.bytes;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.function.LongConsumer;
import org.rocmaudit.internal.support.BadInputException;

/** Content that can be read at any offset. */
public interface Bytes {
    long size();

    /** Reads at least one byte, and returns how many. The whole range must lie within {@link #size}. */
    int readSome(long offset, byte[] into, int start, int length) throws IOException;

    /** Throws if the range lies outside the content. {@code what} names the range in the message. */
    default void require(long offset, long length, String what) throws BadInputException {
        if (offset < 0 || length < 0 || offset > size() - length) {
            throw new BadInputException("truncated or damaged: " + what + " takes " + Long.toUnsignedString(length)
                    + " bytes from byte " + Long.toUnsignedString(offset) + ", but there are only " + size());
        }
    }

    /** Reads a whole range into a little-endian buffer. */
    default ByteBuffer read(long offset, int length, String what) throws IOException {
        require(offset, length, what);
        byte[] bytes = new byte[length];
        int done = 0;
        while (done < length) {
            done += readSome(offset + done, bytes, done, length - done);
        }
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** A view of a range. The caller must have checked that the range exists. */
    default Bytes part(long from, long length) {
        Bytes whole = this;
        return new Bytes() {
            @Override
            public long size() {
                return length;
            }

            @Override
            public int readSome(long offset, byte[] into, int start, int count) throws IOException {
                return whole.readSome(from + offset, into, start, count);
            }
        };
    }

    static Bytes of(byte[] array) {
        return new Bytes() {
            @Override
            public long size() {
                return array.length;
            }

            @Override
            public int readSome(long offset, byte[] into, int start, int length) {
                System.arraycopy(array, (int) offset, into, start, length);
                return length;
            }
        };
    }

    static Bytes of(FileChannel file, LongConsumer progress) throws IOException {
        long size = file.size();
        return new Bytes() {
            @Override
            public long size() {
                return size;
            }

            @Override
            public int readSome(long offset, byte[] into, int start, int length) throws IOException {
                // The JDK copies through a native buffer of the same size, so one read is kept to 1 MiB.
                int count = file.read(ByteBuffer.wrap(into, start, Math.min(length, 1 << 20)), offset);
                if (count < 0) {
                    throw new BadInputException("the file shrank while it was read");
                }
                progress.accept(count);
                return count;
            }
        };
    }
}
