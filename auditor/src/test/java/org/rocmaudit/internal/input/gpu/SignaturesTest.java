package org.rocmaudit.internal.input.gpu;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;

import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;
import org.rocmaudit.internal.model.facts.OpensFile;

class SignaturesTest {
    private static Signatures.Hit find(String text) {
        return Signatures.find(ByteBuffer.wrap(text.getBytes(ISO_8859_1)), text.length());
    }

    @Test
    void everyStringOfTheOpensTableIsFoundAtEveryAlignment() {
        assertFalse(OpensFile.strings().isEmpty());
        for (String text : OpensFile.strings()) {
            for (int offset = 0; offset < 4; offset++) {
                assertEquals(new Signatures.Hit(offset, text), find(" ".repeat(offset) + text + "\0"));
            }
        }
    }

    @Test
    void importedFunctionsOfTheOpensTableAreNotSearchedFor() {
        assertNull(find("getaddrinfo\0getpwuid_r\0"));
    }
}
