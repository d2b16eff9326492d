package org.rocmaudit.internal.support.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AtomicFileTest {
    @TempDir
    Path directory;

    /** A copy would need room that a nearly full disk lacks. Creating one would change the directory's time. */
    @ParameterizedTest
    @ValueSource(strings = {"", "new", "longer than the old one"})
    void aFileWithHardLinksIsWrittenWithoutACopy(String content) throws IOException {
        Path report = Files.writeString(directory.resolve("report"), "the old one");
        Path twin = Files.createLink(directory.resolve("twin"), report);
        Files.setLastModifiedTime(directory, FileTime.fromMillis(0));
        AtomicFile.write(report, content.getBytes(UTF_8));
        assertEquals(content, Files.readString(twin));
        assertEquals(FileTime.fromMillis(0), Files.getLastModifiedTime(directory));
    }
}
