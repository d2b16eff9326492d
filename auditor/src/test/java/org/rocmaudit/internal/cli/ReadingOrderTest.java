package org.rocmaudit.internal.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.testing.CliTest;
import org.rocmaudit.internal.testing.Suite;

/** What matters most comes first, and nothing that the user asked for is dropped in silence. */
class ReadingOrderTest extends CliTest {
    @Test
    void helpOpensWithTheEverydayOptions() {
        String help = cli.run("check", "--help").exits(0).says("only that list").out();
        assertEquals(
                List.of("Options:", "Policy:", "Context:", "Archive:", "Registry:", "Tuning:", "Examples:"),
                help.lines().filter(line -> line.matches("[A-Z][a-z]+:")).toList());
        assertEquals(
                Set.copyOf(
                        Words.split(
                                "--entry --expect --dist --overrides --suppress --baseline --format --output --fail-on --quiet --with --help")),
                Pattern.compile("(?m)^  (?:-., |    )(--[a-z-]+)")
                        .matcher(help.substring(0, help.indexOf("Policy:")))
                        .results()
                        .map(found -> found.group(1))
                        .collect(Collectors.toSet()));
    }

    @Test
    void aReportOpensWithItsErrors() {
        Deb broken = new Deb("zz").declares("gfx90a");
        assertTrue(cli.run("check", Deb.clean().declares("gfx90a,gfx1100"), broken)
                .exits(2)
                .out()
                .startsWith("error field-without-gpu-code zz"));
        String archive = Suite.ofRocm().with(broken).archive(cli).exits(2).out();
        assertTrue(
                archive.lastIndexOf("\nerror ") < archive.indexOf("\nBuilt for\n") && archive.contains("\nerror "),
                archive);
    }

    @Test
    void aDeadEntryIsOnlyCountedWhileEverythingResolves() {
        Tree sound = new Tree().file("lib/liba.so", Elf.library("liba.so").runpath("$ORIGIN/gone"));
        cli.run("check", sound)
                .exits(0)
                .says("1 info", "1 rpath-dead-entry; --verbose")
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
