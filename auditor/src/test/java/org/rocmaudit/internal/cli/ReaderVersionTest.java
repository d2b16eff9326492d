package org.rocmaudit.internal.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.testing.CliTest;

class ReaderVersionTest extends CliTest {
    private String versionWith(String table) throws IOException {
        cli.write("auditor.jar", new Tree().file("Main.class", "code").zip());
        cli.write("rules.jar", new Tree().file("targets.txt", table).zip());
        return ReaderVersion.of(List.of(cli.path("auditor.jar"), cli.path("rules.jar")));
    }

    @Test
    void changesWithTheTableInASeparateJar() throws IOException {
        assertEquals(versionWith("gfx90a"), versionWith("gfx90a"));
        assertNotEquals(versionWith("gfx90a"), versionWith("gfx942"));
    }
}
