package org.rocmaudit.internal.input.cache;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.TreeMap;
import org.rocmaudit.internal.support.files.HostFiles;

/**
 * What tells one state of a local file from every other: its device, inode and size, and both of its times. No program
 * can set the time of the last change back.
 *
 * @param isSettled whether any further change would show. One within the same tick of the clock would not, and neither
 *     would one on a file system that keeps only whole seconds, as an image with made-up times does
 */
public record FileStamp(String text, boolean isSettled) {
    private static final Duration LONGEST_TICK = Duration.ofSeconds(2);

    public static FileStamp of(Path file) throws IOException {
        HostFiles.noteRead(file);
        Instant now = Instant.now();
        Map<String, Object> status =
                new TreeMap<>(Files.readAttributes(file, "unix:dev,ino,size,lastModifiedTime,ctime"));
        Instant changed = ((FileTime) requireNonNull(status.get("ctime"))).toInstant();
        return new FileStamp(
                status.toString(),
                !changed.equals(changed.truncatedTo(ChronoUnit.SECONDS)) && changed.isBefore(now.minus(LONGEST_TICK)));
    }
}
