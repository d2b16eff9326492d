package org.rocmaudit.internal.support.compress;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.rocmaudit.internal.testing.Programs;

class IsalTest {
    @Test
    void debiansReleaseIsUsed() {
        Programs.require(
                Stream.of("30", "31", "32")
                        .anyMatch(minor -> Files.exists(Path.of("/usr/lib/x86_64-linux-gnu/libisal.so.2.0." + minor))),
                "libisal2 is not installed");
        assertTrue(Isal.isAvailable());
    }
}
