package org.rocmaudit.internal.check.triage;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.testing.Cli;
import org.rocmaudit.internal.testing.CliTest;

/** Triage sees each place on its own; only what is shown is grouped. */
class PlacesTest extends CliTest {
    private static Tree unsafe(String names) {
        Tree tree = new Tree();
        Words.split(names)
                .forEach(name -> tree.file("bin/" + name, Elf.program().runpath("lib")));
        return tree;
    }

    private static List<String> places(Cli.Run run) {
        return run.report()
                .allFindings()
                .flatMap(finding -> finding.places().stream())
                .toList();
    }

    @Test
    void overrideCoversItsOwnPlaceOnly() {
        for (String name : List.of("a", "b")) {
            Cli.Run run = cli.check(unsafe("a b"), "--overrides", cli.write("o", "rpath-unsafe bin/" + name))
                    .exits(2);
            assertEquals(List.of(name.equals("a") ? "/bin/b" : "/bin/a"), places(run));
            assertEquals(
                    List.of("/bin/" + name),
                    run.subject().triaged().overridden().get(0).places());
        }
    }

    @Test
    void baselineCoversItsOwnPlacesOnly() {
        cli.check(unsafe("b c d e f g"), "--output", "json=old.json").exits(2);
        cli.check(unsafe("c g"), "--baseline", "old.json").exits(0);
        assertEquals(
                List.of("/bin/a", "/bin/h"),
                places(cli.check(unsafe("a b h"), "--baseline", "old.json").exits(2)));
    }

    @Test
    void everyFormatNamesEveryPlace() {
        for (String format : List.of("text", "json", "junit", "sarif", "html")) {
            cli.run("check", unsafe("a b c d e last"), "--verbose", "--format", format)
                    .exits(2)
                    .says("/bin/last");
        }
        assertEquals(List.of("rpath-unsafe"), cli.check(unsafe("a b c")).rules());
    }

    @Test
    void archiveShowsASharedCauseOnce() {
        Tree pool = new Tree()
                .file("stale.deb", Deb.clean().field("Depends", "libold (>= 2)").bytes())
                .file("libold.deb", new Deb("libold").bytes());
        Stream.of("a", "b")
                .forEach(name -> pool.file(
                        name + ".deb",
                        new Deb("user-" + name).field("Depends", "libdemo1").bytes()));
        Cli.Run run = cli.run("archive", pool, "--all")
                .exits(2)
                .says(
                        "error dependency-uninstallable 3 findings with one cause: libdemo1 needs libold (>= 2)",
                        "    user-b: nothing in");
        assertEquals(
                1, run.out().lines().filter(line -> line.startsWith("error")).count());
    }
}
