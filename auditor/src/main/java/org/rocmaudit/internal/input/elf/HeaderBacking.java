package org.rocmaudit.internal.input.elf;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import net.fornwall.jelf.BackingFile;
import org.rocmaudit.internal.support.bytes.Binary;
import org.rocmaudit.internal.support.bytes.Bytes;

/** Lets the jelf library parse headers from {@link Bytes}, which has no 2 GiB limit. ElfLayout reads the sections. */
final class HeaderBacking implements BackingFile {
    private static final int PAGE = 1024;

    private final Bytes bytes;
    private final int sectionCountAt;
    private ByteBuffer page = ByteBuffer.allocate(0);
    private long pageStart;
    private long position;

    HeaderBacking(Bytes bytes, int sectionCountAt) {
        this.bytes = bytes;
        this.sectionCountAt = sectionCountAt;
    }

    @Override
    public void seek(long offset) {
        position = offset;
    }

    @Override
    public void skip(int count) {
        position += count;
    }

    @Override
    public short readUnsignedByte() {
        long at = position++;
        // jelf mishandles large and extended section counts, so it gets a small e_shnum and an e_shstrndx of 0.
        if (at >= sectionCountAt && at < sectionCountAt + 4) {
            return (short) (at < sectionCountAt + 2 ? 1 : 0);
        }
        try {
            if (at < pageStart || at >= pageStart + page.limit()) {
                bytes.require(at, 1, "an ELF header");
                byte[] content = new byte[(int) Math.min(PAGE, bytes.size() - at)];
                page = ByteBuffer.wrap(content, 0, bytes.readSome(at, content, 0, content.length));
                pageStart = at;
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return (short) Binary.u8(page, (int) (at - pageStart));
    }

    @Override
    public int read(byte[] into) {
        for (int i = 0; i < into.length; i++) {
            into[i] = (byte) readUnsignedByte();
        }
        return into.length;
    }
}
