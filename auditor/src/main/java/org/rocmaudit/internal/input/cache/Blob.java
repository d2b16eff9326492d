package org.rocmaudit.internal.input.cache;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.LongConsumer;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.bytes.Bytes;
import org.rocmaudit.internal.support.bytes.Cursor;
import org.rocmaudit.internal.support.bytes.DigestingStream;
import org.rocmaudit.internal.support.files.HostFiles;

/** Local or remote content, such as a package or a layer, that is opened only if the cache lacks its facts. */
public interface Blob {
    InputStream open() throws IOException;

    /** Empty for remote content. */
    default Optional<FileStamp> fileStamp() throws IOException {
        return Optional.empty();
    }

    /** False for a member of an archive that has no stamp to show that it is unchanged since it was verified. */
    default boolean isCacheable() {
        return true;
    }

    /** Opens and reads the content. For a local file the cursor has random access. */
    default <T> T read(DigestingStream.ContentReader<T> reading) throws IOException {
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

    /** A range of a local file, or the whole file if the length is negative. */
    static Blob of(Path file, long offset, long length, LongConsumer progress) {
        return new Blob() {
            @Override
            public InputStream open() throws IOException {
                FileChannel channel = openChannel();
                return new FilterInputStream(cursor(channel)) {
                    @Override
                    public void close() throws IOException {
                        channel.close();
                    }
                };
            }

            @Override
            public <T> T read(DigestingStream.ContentReader<T> reading) throws IOException {
                try (FileChannel channel = openChannel()) {
                    return reading.from(cursor(channel));
                }
            }

            private FileChannel openChannel() throws IOException {
                if (Files.exists(file) && !Files.isRegularFile(file)) {
                    throw new BadInputException("not a regular file");
                }
                return HostFiles.open(file);
            }

            private Cursor cursor(FileChannel channel) throws IOException {
                Bytes whole = Bytes.of(channel, progress);
                return Cursor.over(length < 0 ? whole : whole.part(offset, length));
            }

            @Override
            public Optional<FileStamp> fileStamp() throws IOException {
                FileStamp whole = FileStamp.of(file);
                return Optional.of(new FileStamp(offset + " " + whole.text(), whole.isSettled()));
            }
        };
    }
}
