package org.rocmaudit.internal.support.bytes;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.SeekableByteChannel;

/** A read-only channel over {@link Bytes}, for libraries that take only a channel. */
public final class BytesChannel implements SeekableByteChannel {
    private final Bytes bytes;
    private long position;

    public BytesChannel(Bytes bytes) {
        this.bytes = bytes;
    }

    @Override
    public int read(ByteBuffer into) throws IOException {
        if (position >= bytes.size()) {
            return -1;
        }
        int count = (int) Math.min(into.remaining(), bytes.size() - position);
        into.put(bytes.read(position, count, "the data"));
        position += count;
        return count;
    }

    @Override
    public long position() {
        return position;
    }

    @Override
    public SeekableByteChannel position(long offset) throws IOException {
        bytes.require(offset, 0, "the data");
        position = offset;
        return this;
    }

    @Override
    public long size() {
        return bytes.size();
    }

    @Override
    public int write(ByteBuffer from) {
        throw new NonWritableChannelException();
    }

    @Override
    public SeekableByteChannel truncate(long size) {
        throw new NonWritableChannelException();
    }

    @Override
    public boolean isOpen() {
        return true;
    }

    @Override
    public void close() {
        // The bytes belong to the caller.
    }
}
