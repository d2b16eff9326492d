package org.rocmaudit.internal.output.format;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.internal.testing.Cli;
import org.rocmaudit.internal.testing.CliTest;

/** What GitHub's code scanning needs of SARIF. */
class SarifTest extends CliTest {
    private static final String SUCCESSFUL = "\"executionSuccessful\": true";

    private Cli.Run sarif(Object... arguments) {
        return cli.run("check", "--format", "sarif", List.of(arguments));
    }

    private static List<String> values(String key, String json) {
        return Pattern.compile('"' + key + "\": \"(.*)\"")
                .matcher(json)
                .results()
                .map(found -> found.group(1))
                .toList();
    }

    @Test
    void eachResultHasTheFingerprintThatGitHubReads() {
        String json = sarif(Deb.clean().declares("gfx942 gfx1201")).exits(2).out();
        assertEquals(
                values("ruleId", json).size(),
                Set.copyOf(values("primaryLocationLineHash", json)).size());
        assertEquals(values("finding/v2", json), values("primaryLocationLineHash", json));
    }

    @Test
    void onlyARunThatReadNothingIsUnsuccessful() {
        sarif(Deb.clean().declares("gfx942"), "absent.deb").exits(1).says(SUCCESSFUL, "unreadable-file");
        sarif(Elf.program().needs("librocblas.so.4"), "--expect", "gfx90a")
                .exits(1)
                .says(SUCCESSFUL);
        sarif("absent.deb").exits(1).omits(SUCCESSFUL);
    }
}
