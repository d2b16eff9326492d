package org.rocmaudit.internal.cli.manual;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.rocmaudit.internal.judge.load.LibcVersions;
import org.rocmaudit.internal.judge.load.LibcVersions.Family;

class StandaloneTest {
    private static String tag(Map<Family, String> needs) {
        return Standalone.oldestTag(new LibcVersions(needs)).orElse("none").replaceFirst("(_2_\\d+)_.*", "$1");
    }

    @Test
    void tagIsTheOldestThatHasAllVersions() {
        assertEquals("manylinux_2_17", tag(Map.of(Family.GLIBC, "2.9")));
        assertEquals("manylinux_2_34", tag(Map.of(Family.GLIBC, "2.34", Family.CXXABI, "1.3.9")));
        assertEquals("manylinux_2_39", tag(Map.of(Family.GLIBC, "2.38", Family.CXXABI, "1.3.15")));
    }

    @Test
    void binariesWithoutGlibcGetNoTag() {
        assertEquals("none", tag(Map.of()));
    }
}
