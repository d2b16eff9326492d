package org.rocmaudit.internal.input.cache;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.LongConsumer;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.bytes.Bytes;
import org.rocmaudit.internal.support.bytes.Cursor;
import org.rocmaudit.internal.support.bytes.DigestingStream;

/** Content that is known by its digest. */
public interface Blob {
    InputStream open() throws IOException;

    /** Changes whenever a local file may have changed; empty for remote content, where the digest is all there is. */
    default Optional<String> stamp() throws IOException {
        return Optional.empty();
    }

    /** False for a member of an archive: nothing shows that it is still the one whose digest was checked. */
    default boolean isCacheable() {
        return true;
    }

    /** The content has random access where that is possible. */
    default <T> T read(DigestingStream.Reading<T> reading) throws IOException {
        try (InputStream in = open()) {
            return reading.from(Cursor.over(in));
        }
    }

    static Blob uncached(Blob member) {
        return new Blob() {
            @Override
            public InputStream open() throws IOException {
                return member.open();
            }

            @Override
            public boolean isCacheable() {
                return false;
            }
        };
    }

    static Blob of(Path file, LongConsumer progress) {
        return of(file, 0, -1, progress);
    }

    /** A part of a local file; a negative length means all the rest. */
    static Blob of(Path file, long offset, long length, LongConsumer progress) {
        return new Blob() {
            @Override
            public InputStream open() throws IOException {
                if (Files.exists(file) && !Files.isRegularFile(file)) {
                    throw new BadInputException("not a regular file");
                }
                FileChannel channel = FileChannel.open(file);
                Bytes whole = Bytes.of(channel, progress);
                return new FilterInputStream(Cursor.over(length < 0 ? whole : whole.part(offset, length))) {
                    @Override
                    public void close() throws IOException {
                        channel.close();
                    }
                };
            }

            @Override
            public <T> T read(DigestingStream.Reading<T> reading) throws IOException {
                if (Files.exists(file) && !Files.isRegularFile(file)) {
                    throw new BadInputException("not a regular file");
                }
                try (FileChannel channel = FileChannel.open(file)) {
                    Bytes whole = Bytes.of(channel, progress);
                    return reading.from(Cursor.over(length < 0 ? whole : whole.part(offset, length)));
                }
            }

            @Override
            public Optional<String> stamp() throws IOException {
                return Optional.of(offset + " "
                        + new TreeMap<>(Files.readAttributes(file, "unix:dev,ino,size,lastModifiedTime,ctime")));
            }
        };
    }
}
