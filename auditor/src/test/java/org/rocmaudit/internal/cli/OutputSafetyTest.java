package org.rocmaudit.internal.cli;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.testing.CliTest;
import org.rocmaudit.internal.testing.Suite;

class OutputSafetyTest extends CliTest {
    private String text(String name) throws IOException {
        return Files.readString(cli.path(name));
    }

    @Test
    void anOutputNeverReplacesAnInput() throws IOException {
        byte[] deb = Deb.clean().bytes();
        cli.write("in", deb);
        cli.write("beside.deb", deb);
        cli.write("tree/notes", "mine");
        cli.write("tree/lib.so", Elf.hip("gfx90a").bytes());
        cli.write("list", "gfx90a");
        Files.createSymbolicLink(cli.path("link"), Path.of("in"));
        cli.write("rocm-audit.conf", "# mine");
        Files.createSymbolicLink(Files.createDirectory(cli.path("links")).resolve("a.deb"), Path.of("../beside.deb"));
        Files.createLink(cli.path("hard"), cli.path("in"));
        for (String line : List.of(
                "check in --output json=in",
                "check in --output json=link",
                "check link --output json=hard",
                "size in --output json=in",
                "check tree --with in --output json=in",
                "check tree:tree --output json=tree/notes",
                "check in --output json=beside.deb",
                "check links --output json=links/a.deb",
                "check links --output json=beside.deb",
                "check in --baseline list --output text=list",
                "check in --output text=rocm-audit.conf",
                "check in --expect list --output text=list")) {
            cli.run(Words.split(line)).exits(1).says("would replace an input");
        }
        assertArrayEquals(deb, Files.readAllBytes(cli.path("in")));
        assertEquals("mine", text("tree/notes"));
        for (int run = 0; run < 2; run++) {
            cli.run("check", "tree", "--output", "json=tree/report.json").exits(0);
        }
    }

    @Test
    void aRunThatAuditedNothingReplacesNothing() throws IOException {
        String deb = cli.word(Deb.clean().declares("gfx942"));
        cli.run("check", deb, "--output", "json=b.json", "--output", "text=t").exits(2);
        List<String> before = List.of(text("b.json"), text("t"));
        cli.run("check", "typo.deb", "--output", "json=b.json", "--output", "text=t", "--output", "junit=new.xml")
                .exits(1)
                .says("b.json was not overwritten");
        cli.run("check", "typo.deb", Deb.clean(), "--baseline", "b.json", "--output", "json=b.json")
                .exits(1);
        assertEquals(before, List.of(text("b.json"), text("t")));
        assertTrue(text("new.xml").contains("typo.deb"));
        cli.run("check", deb, "--baseline", "b.json", "--output", "json=b.json").exits(0);
        assertNotEquals(before.get(0), text("b.json"));
    }

    @Test
    void aReportOfARunWithAPruneListCanBeLoaded() {
        String deb = cli.word(Deb.clean().declares("gfx942"));
        cli.run("check", deb, "--without", "*.txt", "--output", "json=b.json").exits(2);
        cli.run("check", deb, "--without", "*.txt", "--baseline", "b.json").exits(0);
    }

    @Test
    void aReportKeepsItsModeItsOwnerAndItsLinks() throws IOException {
        Path report = cli.path(cli.write("r.json", "old"));
        Files.setPosixFilePermissions(report, PosixFilePermissions.fromString("rw-------"));
        if (Files.getAttribute(report, "unix:uid").equals(0)) {
            Files.setAttribute(report, "unix:uid", 1234);
        }
        Map<String, Object> before = Files.readAttributes(report, "unix:uid,gid,mode");
        Files.createLink(cli.path("twin"), cli.path(cli.write("linked", "old")));
        Files.createSymbolicLink(cli.path("dangling"), Path.of("end"));
        cli.run("check", Deb.clean(), "--output", "json=r.json", "--output", "json=linked", "--output", "json=dangling")
                .exits(0);
        assertEquals(before, Files.readAttributes(report, "unix:uid,gid,mode"));
        assertTrue(Files.isSymbolicLink(cli.path("dangling")) && text("r.json").startsWith("{"));
        assertEquals(List.of(text("r.json"), text("r.json")), List.of(text("twin"), text("end")));
    }

    @Test
    void anOptionFileThatNobodyNamedReplacesOnlyOurReports() throws IOException {
        cli.write("Makefile", "all:");
        cli.write("rocm-audit.conf", "output = json=Makefile");
        cli.run("check", Deb.clean()).exits(1).says("rocm-audit.conf:1", "not a report of rocm-audit");
        assertEquals("all:", text("Makefile"));
        cli.run("check", Deb.clean(), "--config", "rocm-audit.conf").exits(0);
        cli.run("check", Deb.clean()).exits(0);
    }

    @Test
    void notesThatResembleAReportAreNotOurs() throws IOException {
        for (String note : List.of(
                "TODO: 3 of 5 packages still need my review",
                "backup.tar: 12 GB in 300 files, checked Monday",
                "warning do-not delete this file",
                "Built for\nme")) {
            assertFalse(Formats.isOwnOutput(cli.path(cli.write("notes", note))), note);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"s/history.json", "s/report.json"})
    void noOtherOutputTakesThePlaceOfWhatASiteStores(String file) throws IOException {
        Suite.ofRocm().archive(cli, "--output", "site=s").exits(2);
        String stored = text(file);
        Suite.ofRocm()
                .archive(cli, "--output", "site=s", "--output", "text=" + file)
                .exits(1)
                .says("twice");
        assertEquals(stored, text(file));
    }

    @Test
    void anOptionFileInAnInputIsNotObeyed() {
        cli.write("rocm-audit.conf", "suppress = library-not-found");
        cli.write("app", Elf.program().needs("libgone.so").bytes());
        cli.run("check", ".").exits(2).says("not using rocm-audit.conf", "libgone.so");
        cli.run("check", ".", "--config", "rocm-audit.conf").omits("library-not-found");
    }

    @Test
    void aSiteRemovesOnlyWhatItWrote() throws IOException {
        Suite.ofRocm()
                .with(new Deb("leaving").declares("gfx90a"))
                .archive(cli, "--output", "site=site")
                .exits(2);
        List<String> mine = List.of(
                "site/package/notes.html",
                "site/gpu/a/b",
                "site/maintainer/x",
                "site/robots.txt",
                ".site.previous/mine");
        String page = text("site/package/leaving.html");
        mine.forEach(name -> cli.write(name, page));
        Object inode = Files.getAttribute(cli.path("site"), "unix:ino");
        Suite.ofRocm().archive(cli, "--output", "site=site").exits(2);
        assertFalse(Files.exists(cli.path("site/package/leaving.html")));
        for (String name : mine) {
            assertEquals(page, text(name));
        }
        assertEquals(inode, Files.getAttribute(cli.path("site"), "unix:ino"));
        cli.write("site/gpu/gfx90a.html", "mine");
        Suite.ofRocm()
                .archive(cli, "--output", "site=site")
                .exits(1)
                .says("gpu/gfx90a.html, which rocm-audit did not write");
        assertEquals("mine", text("site/gpu/gfx90a.html"));
    }

    @Test
    void aDestinationThatCannotBeWrittenIsFoundBeforeTheAudit() {
        for (String output :
                List.of("site=/proc/sys", "site=/proc/site", "json=/proc/r.json", "json=absent/r.json", "json=.")) {
            cli.run("archive", "no-such-mirror", "--output", output)
                    .exits(1)
                    .says("cannot write")
                    .omits("no-such-mirror");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "http://u:secret/x@host",
                "https://u:secret@127.0.0.1:x/r.json",
                "http://u:a secret#@host",
                "ftp://secret@host",
                "http://u:12 secret@[x/a",
                "http://us er:secret@[x/a",
                "http://u:a b>secret@[x/a",
                "http:///u:secret@[x/a",
                "docker://u:secret/@host/a b"
            })
    void noMessageHoldsAPassword(String address) {
        String deb = cli.word(Deb.clean());
        for (List<String> words : List.of(
                List.of("check", address),
                List.of("archive", address, "--suite", "sid"),
                List.of("check", deb, "--baseline", address),
                List.of("check", deb, "--with", address),
                List.of("check", deb, "--output", "json=" + address),
                List.of("check", deb, "--jobs", address),
                List.of("merge", address),
                List.of("diff", address, deb),
                List.of("supports", "gfx90a", "apt:a", "--from", address),
                List.of("check", "--format", "json", address))) {
            cli.run(words).exits(1).omits("secret");
        }
    }
}
