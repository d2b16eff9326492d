package org.rocmaudit.internal.output;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Tells a file that rocm-audit wrote from one of the user's. */
public final class OwnOutput {
    private static final int OPENING_BYTES = 4096;

    private OwnOutput() {}

    /** Whether the file is in one of these formats. An empty file counts, as there is nothing in it to lose. */
    public static boolean isIn(Path file, List<? extends Format<?>> formats) throws IOException {
        String opening;
        try (InputStream in = Files.newInputStream(file)) {
            opening = new String(in.readNBytes(OPENING_BYTES), ISO_8859_1);
        }
        for (Format<?> format : formats) {
            if (format instanceof Format.Document<?> document
                    && document.recogniser().test(opening)) {
                return true;
            }
        }
        return opening.isEmpty();
    }
}
