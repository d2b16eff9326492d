package org.rocmaudit.internal.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.testing.Cli;
import org.rocmaudit.internal.testing.CliTest;
import org.rocmaudit.internal.testing.Suite;

/** What matters most comes first, and nothing that the user asked for is dropped in silence. */
class ReadingOrderTest extends CliTest {
    @Test
    void helpOpensWithTheEverydayOptions() {
        String help = cli.run("check", "--help").exits(0).out();
        String everyday = help.substring(0, help.indexOf("More checks"));
        assertEquals(
                Words.split(
                                "--entry --expect --dist --overrides --baseline --format --output --fail-on --quiet --verbose --with --help")
                        .stream()
                        .sorted()
                        .toList(),
                Pattern.compile("(?m)^  (?:-., )?(--[a-z-]+)")
                        .matcher(everyday)
                        .results()
                        .map(found -> found.group(1))
                        .sorted()
                        .toList());
        cli.run("archive", "--help").says("  --suite NAME", "  --matrix");
    }

    @Test
    void helpFitsItsWidthAndNamesEveryOption() {
        for (String command : Application.commandNames()) {
            String help = cli.run(command, "--help").exits(0).says("Examples:").out();
            help.lines().forEach(line -> assertTrue(line.length() <= OptionSections.WIDTH, line));
            Application.subcommand(command)
                    .getCommandSpec()
                    .options()
                    .forEach(
                            option -> assertTrue(help.contains(" " + option.longestName() + " "), option::longestName));
        }
    }

    @Test
    void aReportEndsWithTheResultOfTheWholeRun() {
        Deb unproved = new Deb("wrap").library(Elf.library("libwrap.so.1").needs("librocrand.so.1"));
        Deb failing = new Deb("zz").declares("gfx90a");
        assertEquals("Result: passed", lastLine(cli.run("check", Deb.clean()).exits(0)));
        assertEquals(
                "Result: failed in zz (1 error)",
                lastLine(cli.run("check", failing, Deb.clean()).exits(2)));
        assertTrue(lastLine(cli.run("check", unproved, "--expect", "gfx90a").exits(1))
                .startsWith("Result: not proved"));
        assertTrue(lastLine(cli.run("check", unproved, failing, "--expect", "gfx90a")
                        .exits(2))
                .startsWith("Result: failed in zz"));
        assertTrue(lastLine(cli.run("check", failing, "absent.deb").exits(1))
                .startsWith("Result: incomplete in absent.deb"));
        assertEquals(
                "Result: failed (1 error)",
                lastLine(cli.run("check", Deb.clean(), "--overrides", cli.write("o", "no-such-rule"))
                        .exits(2)));
        assertEquals(
                "Result: no",
                lastLine(cli.run("supports", "gfx942", Deb.clean()).exits(2)));
    }

    @Test
    void theResultOfDiffAndSupportsAgreesWithTheExitCode() {
        Deb sound = new Deb("demo").declares("gfx90a").library(Elf.hip("gfx90a"));
        Deb overstated = new Deb("demo").declares("gfx90a gfx942").library(Elf.hip("gfx90a"));
        assertTrue(lastLine(
                        cli.run("diff", sound, overstated, "--fail-on", "error").exits(2))
                .startsWith("Result: failed on new findings"));
        Tree musl = new Tree().file("app", Elf.program().needs("libc.musl-x86_64.so.1"));
        assertTrue(lastLine(cli.run("diff", musl, musl).exits(1)).startsWith("Result: incomplete"));
        assertTrue(lastLine(cli.run("supports", "gfx942", sound, "absent.deb").exits(1))
                .startsWith("Result: incomplete"));
        Deb dependent = new Deb("demo").library(Elf.hip("gfx90a").needs("libother.so.1"));
        assertTrue(lastLine(cli.run("supports", "gfx90a", dependent, "--strict").exits(1))
                .startsWith("Result: not proved, as --strict"));
    }

    private static String lastLine(Cli.Run run) {
        return run.out().lines().reduce((earlier, later) -> later).orElseThrow();
    }

    @Test
    void aLongListOfFilesIsCutAndCounted() {
        Tree tree = new Tree();
        IntStream.range(10, 40)
                .forEach(number -> tree.file("bin/p" + number, Elf.program().bundles(Gpu.bundle("gfx90a"))));
        cli.run("check", tree, "--expect", "gfx942")
                .exits(2)
                .says("30 files", "and 26 more")
                .omits("/bin/p39");
        cli.run("check", tree, "--expect", "gfx942", "--verbose").says("/bin/p39");
        cli.run("supports", "gfx942", tree)
                .exits(2)
                .says("30 binaries", "and 20 more")
                .omits("/bin/p39");
    }

    @Test
    void aSuitesReportGoesFromItsSummaryToWhatEachGpuLacks() {
        Suite suite = Suite.ofRocm().with(new Deb("zz").declares("gfx90a"));
        String text = suite.archive(cli).exits(2).omits("Built for").out();
        assertTrue(
                text.matches(
                        "(?s)sid, as of .*\nErrors\n.*\nWarnings\n.*\nWhat does not run on each GPU.*\nResult: failed in [^\n]*\n"),
                text);
        assertTrue(text.matches("(?s).*  On every GPU\n    broken: [^\n]*zz\n.*"), text);
        assertTrue(
                text.matches(
                        "(?s).*  On gfx1103 \\(GPU packages that run: 0 of 7\\)\n    no code for it: librocblas4\n.*"),
                text);
        suite.archive(cli, "--matrix").says("\nBuilt for\n", "\nRuns on\n", "| gfx1100\n");
    }

    @Test
    void aReportOpensWithItsErrors() {
        Deb broken = new Deb("zz").declares("gfx90a");
        assertTrue(cli.run("check", Deb.clean().declares("gfx90a,gfx1100"), broken)
                .exits(2)
                .out()
                .startsWith("error field-without-gpu-code zz"));
    }

    @Test
    void aDeadEntryIsOnlyCountedWhileEverythingResolves() {
        Tree sound = new Tree().file("lib/liba.so", Elf.library("liba.so").runpath("$ORIGIN/gone"));
        cli.run("check", sound)
                .exits(0)
                .says("1 info", "(1 rpath-dead-entry); --verbose")
                .omits("names no directory");
        cli.run("check", sound, "--verbose").exits(0).says("names no directory").omits("not shown");
        cli.run("check", sound, "--fail-on", "info").exits(2).says("names no directory");
        assertEquals(List.of("rpath-dead-entry"), cli.check(sound).rules());
        cli.run("check", sound.file("lib/libb.so", Elf.library("libb.so").needs("libgone.so")))
                .exits(2)
                .says("names no directory");
    }

    @Test
    void everyCommandNamesAPatternThatMatchesNothing() {
        String deb = cli.word(Deb.clean().file("usr/share/x", new byte[1]));
        for (String command : List.of(
                "check -q",
                "list",
                "field",
                "supports gfx90a",
                "closure --list",
                "size",
                "diff " + deb,
                "extract --to out")) {
            String said = cli.run(Words.split(command), deb, "--without", "x", "--without", "typo")
                    .err();
            assertTrue(
                    said.contains("--without typo matches nothing") && !said.contains("--without x"),
                    command + ": " + said);
        }
        cli.run("check", "-q", deb, new Deb("other").file("usr/share/y", new byte[1]), "--without", "y")
                .omits("matches nothing");
        String other = cli.word(new Deb("other").file("usr/share/y", new byte[1]));
        cli.run("diff", deb, other, "--without", "x").says("--without x matches nothing in " + other);
    }
}
