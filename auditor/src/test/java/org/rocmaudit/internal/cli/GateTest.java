package org.rocmaudit.internal.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.fixtures.Oci;
import org.rocmaudit.fixtures.Samples;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.audit.report.FileReport;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.model.text.Resources;
import org.rocmaudit.internal.testing.CliTest;
import org.rocmaudit.internal.testing.Programs;
import org.rocmaudit.internal.testing.Schemas;
import org.w3c.dom.Document;

/** What a CI job relies on: overrides, thresholds, report formats and help. */
class GateTest extends CliTest {
    private static Deb faulty() {
        return Deb.clean()
                .declares("gfx90a,gfx942,gfx1100")
                .file("usr/lib/<a>&\"\n\033[31m.so", Elf.hip("gfx90a").bytes());
    }

    @Test
    void thresholdAndFilters() {
        Deb warned = Deb.clean().declares("gfx90a,gfx1100");
        cli.check(warned).exits(0);
        cli.check(warned, "--fail-on", "warning").exits(2);
        cli.check(faulty(), "--fail-on", "info").exits(2);
        cli.check(faulty(), "--fail-on", "none").exits(0);
        assertEquals(
                List.of("field-style"),
                cli.check(faulty(), "--only", "field-style").exits(0).rules());
        assertEquals(
                List.of("field-style"),
                cli.check(faulty(), "--suppress", "declared-target-missing,file-lacks-target")
                        .rules());
        assertEquals("", cli.run("check", "-q", warned).out());
        assertEquals(
                "error declared-target-missing libdemo1: declares gfx942 but ships no code for it\n",
                cli.run("check", "-q", faulty(), "--suppress", "file-lacks-target")
                        .out());
    }

    @Test
    void nothingTurnsUnreadInputIntoAPass() {
        Deb cut = Deb.clean().file("usr/lib/cut.so", Arrays.copyOf(Samples.of("plain.so"), 100));
        cli.check(cut, "--output", "json=old.json").exits(1);
        cli.check(
                        cut,
                        "--fail-on",
                        "none",
                        "--suppress",
                        "unreadable-file",
                        "--only",
                        "field-style",
                        "--baseline",
                        "old.json",
                        "--overrides",
                        cli.write("o", "unreadable-file"))
                .exits(1);
    }

    @Test
    void overridesReadTheSameHoweverTheyWereSaved() {
        String clean =
                "# Waiting for MI300 support.\nlibdemo1: declared-target-missing declares gfx942 *\n\nother: field-style\nlibdemo1 [arm64]: field-style\nfile-lacks-target [usr/lib/*.so]\n";
        String expected = cli.run("check", faulty(), "--overrides", cli.write("o", clean), "--show-overrides")
                .exits(0)
                .says("reason     Waiting for MI300 support.", "(1 warning, 2 overridden)")
                .omits("unused")
                .out();
        for (byte[] saved : List.of(
                ("\ufeff" + clean.replace("\n", "\r\n")).getBytes(UTF_8),
                clean.replace(": ", ":\t").strip().getBytes(UTF_8),
                clean.getBytes(StandardCharsets.UTF_16))) {
            assertEquals(
                    expected,
                    cli.run("check", faulty(), "--overrides", cli.write("o", saved), "--show-overrides")
                            .out());
        }
        cli.run("check", Deb.clean(), "--overrides", cli.write("o", "\nfield-stile\nfield-style\n"))
                .exits(2)
                .says(
                        "malformed-override o:2: unknown rule 'field-stile'; nearest: field-style",
                        "unused-override o:3");
    }

    @Test
    void targetListsReadTheSameHoweverTheyWereSaved() {
        cli.check(Deb.clean(), "--expect", cli.write("list", "\ufeff# ours\r\n\r\n\tgfx90a # MI200\r\ngfx942"))
                .exits(2)
                .says("cannot run on gfx942\"");
        cli.check(Deb.clean(), "--expect", cli.write("list", "gfx90a\ngfx9O8\n"))
                .exits(1)
                .says("list:2: unknown target 'gfx9O8'; nearest: gfx908");
        cli.check(Deb.clean(), "--expect", cli.write("list", "# none\n"))
                .exits(1)
                .says("names no target");
    }

    @Test
    void anOverriddenFindingIsNoSarifResultUnlessAskedFor() {
        List<Object> check = List.of(
                "check",
                Deb.clean().declares("gfx90a"),
                "--format",
                "sarif",
                "--overrides",
                cli.write("o", "# Known.\nbuilt-target-undeclared"));
        cli.run(check).exits(0).says("\"results\": []");
        cli.run(check, "--show-overrides").exits(0).says("\"justification\": \"Known.\"");
    }

    @Test
    void onePassWritesEveryFormatAndEachIsValid() throws Exception {
        String overrides = cli.write("o", "# fine\nfield-style\nrpath-unsafe");
        cli.run(
                        "check",
                        faulty(),
                        "absent",
                        new Oci().layer("COPY", new Tree().file("a.so", Samples.of("features.so"))),
                        "--without",
                        "x",
                        "--overrides",
                        overrides,
                        "--output",
                        "json=r.json",
                        "--output",
                        "junit=r.xml",
                        "--output",
                        "sarif=r.sarif",
                        "--output",
                        "html=r.html")
                .exits(1)
                .says("\\n\\x1b[31m.so")
                .omits("\033");
        String schema = Files.readString(TOP.resolve("docs/report.schema.json"));
        // The published schema lets later releases add keys; ours must all be described.
        String strict = schema.replace("\"required\":", "\"additionalProperties\": false, \"required\":");
        Schemas.assertValid(strict, Files.readString(work.resolve("r.json")));
        Schemas.assertValid(
                strict,
                cli.run("list", "--format", "json", Samples.of("static.a")).out());
        Schemas.assertValid(
                strict,
                cli.run("archive", new Tree().file("a.deb", faulty().bytes()), "--dist", "sid", "--format", "json")
                        .out());
        try (InputStream sarif = getClass().getResourceAsStream("/schema/sarif-schema-2.1.0.json")) {
            Schemas.assertValid(new String(sarif.readAllBytes(), UTF_8), Files.readString(work.resolve("r.sarif")));
        }
        Document junit = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(work.resolve("r.xml").toFile());
        assertEquals(
                List.of(6, 2, 1, 1),
                Stream.of("testcase", "failure", "error", "skipped")
                        .map(tag -> junit.getElementsByTagName(tag).getLength())
                        .toList());
        assertFalse(Files.readString(work.resolve("r.html")).contains("<a>&"));
    }

    @Test
    void aNameThatSpellsOutAByteIsAnotherName() throws Exception {
        byte[] whole = Elf.hip("gfx90a").bytes();
        Function<byte[], String> archive = first ->
                cli.word(new Tree().file("\u00e9", first).file("\\xe9", whole).tar(ISO_8859_1));
        cli.check(archive.apply(Arrays.copyOf(whole, whole.length / 2)))
                .exits(1)
                .says("unreadable-file");
        cli.run("extract", archive.apply(whole), "--to", "out").exits(0);
        assertEquals("\\\\xe9\n\\351", Programs.sh(work, "LC_ALL=C ls -b out").strip());
        String unsafe =
                cli.word(new Tree().file("\u00e9", Elf.program().runpath("lib")).tar(ISO_8859_1));
        cli.run("check", unsafe, "--system-lib", "*", "--output", "json=b.json")
                .exits(2)
                .says("/\\xe9: ");
        cli.check(unsafe, "--system-lib", "*", "--baseline", "b.json").exits(0);
        cli.check(unsafe, "--system-lib", "*", "--overrides", cli.write("o", "rpath-unsafe /\\xe9"))
                .exits(0);
    }

    @Test
    void namesThatAreNotUtf8StayDistinct() throws Exception {
        Tree tree = new Tree().file("\u00e9.co", Gpu.code("gfx90a")).file("\u00e8.co", Gpu.code("gfx942"));
        cli.write("t.tar", tree.tar(ISO_8859_1));
        Programs.sh(work, "mkdir d; tar -C d -xf t.tar");
        for (String input : List.of("t.tar", "d")) {
            assertEquals(
                    List.of("/\\xe8.co", "/\\xe9.co"),
                    cli.check(input).exits(0).subject().files().stream()
                            .map(FileReport::path)
                            .toList());
        }
    }

    @Test
    void colourOnlyOnATerminalAndNotUnderNoColor() {
        cli.onTerminal().run("check", faulty()).says("\033[1;31merror\033[0m");
        cli.env("NO_COLOR", "1").run("check", faulty()).omits("\033");
        assertEquals(
                "[" + "#".repeat(15) + ".".repeat(15) + "] 1.0 MB of 2.0 MB", ProgressBar.line(1_000_000, 2_000_000));
    }

    @Test
    void diffTakesInputsAndSavedReports() {
        Deb next = Deb.clean()
                .field("Version", "2.0-1")
                .library(Elf.hip("gfx90a", "gfx942").needs("libnew.so.1"));
        cli.check(Deb.clean(), "--output", "json=old.json");
        String text = cli.run("diff", Deb.clean(), next)
                .exits(2)
                .says(
                        "libdemo1 1.0-1 -> 2.0-1",
                        "lost       gfx1100",
                        "gained     gfx942",
                        "1 -> 0 kernels",
                        "now needs  libnew.so.1",
                        "new        error declared-target-missing")
                .out();
        assertEquals(text, cli.run("diff", "old.json", next).out());
        cli.run("diff", "old.json", Deb.clean().library(Elf.hip("gfx90a", "gfx942", "gfx1100")), "--format", "json")
                .exits(0)
                .says("\"gained\": [ \"gfx942\" ]");
        cli.run("diff", cli.write("new.json", "{\"schema\": 2}"), next).exits(1).says("needs a newer");
        cli.run("diff", "absent", next).exits(1);
    }

    @Test
    void reportOfSchemaOneStillOpens() throws IOException {
        byte[] stored = Resources.text("report-schema-1.json").getBytes(UTF_8);
        assertEquals(
                List.of("gfx90a", "gfx1100"),
                Report.parse("stored", new String(stored, UTF_8))
                        .subjects()
                        .get(0)
                        .built());
        cli.run("diff", cli.write("old.json", stored), Samples.of("libdemo1_1.0-1_amd64.deb"))
                .exits(0)
                .says("no target is lost", "gone       error expected-target-missing");
        cli.check(Samples.of("libdemo1_1.0-1_amd64.deb"), "--expect", "gfx942", "--baseline", "old.json")
                .exits(0);
    }

    @Test
    void helpHasExamplesAndTyposGetSuggestions() {
        Application.commandLine()
                .getSubcommands()
                .keySet()
                .forEach(name -> cli.run(name, "--help").exits(0).says("Examples:\n", "\n  rocm-audit " + name));
        cli.run("chekc").exits(1).says("nearest: check");
        cli.run("check", "--expcet", "gfx90a").exits(1).says("did you mean --expect?");
        cli.run("check", "x", "--output", "json=none/r.json").exits(1).says("cannot write none/r.json");
        cli.run("check", "x", "--output", "json=r", "--output", "junit=./r")
                .exits(1)
                .says("twice");
        cli.run("targets", "gfx11").exits(1).says("nearest: gfx1100");
        cli.run().exits(1).says("Commands:");
    }
}
