package org.rocmaudit.internal.output.html;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.internal.audit.report.FindingReport;
import org.rocmaudit.internal.testing.Cli;
import org.rocmaudit.internal.testing.CliTest;
import org.rocmaudit.internal.testing.Programs;
import org.rocmaudit.internal.testing.Suite;

/** What holds for every page, seen without a browser. */
class TemplatesTest extends CliTest {
    private static final String HOSTILE = "<img src=x>\"'&${1+1}\u202e";
    private static final String ESCAPED = "&lt;img src=x&gt;&quot;&#39;&amp;${1+1}\\u202e";

    private static List<Path> filesIn(Path directory, String ending) throws IOException {
        try (Stream<Path> files = Files.walk(directory)) {
            return files.filter(file -> file.toString().endsWith(ending))
                    .sorted()
                    .toList();
        }
    }

    @Test
    void hostileTextInANameStaysText() throws IOException {
        Deb deb = Deb.clean()
                .field("Maintainer", HOSTILE)
                .file(Deb.LIB + HOSTILE + ".so", Elf.hip("gfx90a").bytes())
                .link(Deb.LIB + "libgone.so", HOSTILE);
        cli.check(deb, "--output", "html=check.html");
        cli.run("size", deb, "--output", "html=size.html");
        Suite.ofRocm().with(deb).archive(cli, "--output", "html=archive.html", "--output", "site=site");
        for (String page : List.of("check", "size", "archive", "site/index", "site/package/libdemo1")) {
            assertTrue(Files.readString(cli.path(page + ".html")).contains(ESCAPED), page);
        }
        for (Path file : filesIn(work, ".html")) {
            String page = Files.readString(file);
            assertFalse(page.contains("<img") || page.contains("\u202e"), file.toString());
        }
    }

    @Test
    void onlyTheStyleAndTheScriptAreInsertedRaw() throws IOException {
        Pattern unescaped =
                Pattern.compile("(?i)[\\w.]*\\?(no_?esc|interpret|eval)|no_?auto_?esc|auto_?esc|output_?format");
        List<String> found = new ArrayList<>();
        for (Path template : filesIn(TOP.resolve("auditor/src/main/resources"), ".ftlh")) {
            unescaped.matcher(Files.readString(template)).results().forEach(match -> found.add(match.group()));
        }
        assertEquals(List.of("assets.style.content?no_esc", "script.content?no_esc"), found);
    }

    @Test
    void aTextReportDoesNotLoadTheEngine() throws Exception {
        String deb = cli.word(Deb.clean());
        String mirror = Suite.ofRocm().write(cli);
        loadedBy("check", deb).says("CheckText").omits("freemarker");
        loadedBy("size", deb).says("SizeText").omits("freemarker");
        loadedBy("archive", mirror, "--suite", "sid", "--allow-unsigned")
                .says("ArchiveText")
                .omits("freemarker");
        loadedBy("check", deb, "--format", "html").says("freemarker");
    }

    private Cli.Run loadedBy(String... arguments) throws Exception {
        List<String> command = new ArrayList<>(List.of(
                System.getProperty("java.home") + "/bin/java",
                "-XX:TieredStopAtLevel=1",
                "-Xlog:class+load",
                "-cp",
                System.getProperty("java.class.path"),
                "org.rocmaudit.Main"));
        command.addAll(List.of(arguments));
        return Programs.run(work, Map.of("XDG_CACHE_HOME", work + "/cache"), command.toArray());
    }

    @Test
    void aFindingKeepsItsAnchorWhenItsMessageChanges() {
        FindingReport before = cli.check(Deb.clean(), "--expect", "gfx942")
                .subject()
                .findings()
                .get(0);
        FindingReport after = cli.check(Deb.clean(), "--expect", "gfx942,gfx1201")
                .subject()
                .findings()
                .get(0);
        FindingReport other = cli.check(Deb.clean(), "--expect", "gfx1201")
                .subject()
                .findings()
                .get(0);
        assertNotEquals(before.message(), after.message());
        assertEquals(Anchors.fingerprint(before), Anchors.fingerprint(after));
        assertNotEquals(Anchors.fingerprint(before), Anchors.fingerprint(other));
    }
}
