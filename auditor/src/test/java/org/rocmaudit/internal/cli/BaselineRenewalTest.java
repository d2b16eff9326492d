package org.rocmaudit.internal.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.internal.testing.CliTest;
import org.rocmaudit.internal.testing.Suite;

/** A baseline that is renewed in place drops the findings that were mended, and no others. */
class BaselineRenewalTest extends CliTest {
    private static final String BASELINE = "--baseline=b.json";
    private static final String OUTPUT = "--output=json=b.json";
    private static final List<String> RENEW = List.of(BASELINE, OUTPUT);
    private static final String KEPT = "b.json was not overwritten";

    private String baseline() throws IOException {
        return Files.readString(cli.path("b.json"));
    }

    private void program(String name, String library) {
        cli.write("tree/" + name, Elf.program().needs(library).bytes());
    }

    @BeforeEach
    void writeTwoBrokenPrograms() {
        program("bin/a", "libgone-a.so");
        program("test/b", "libgone-b.so");
        cli.write("tree/lib/libk.so", Elf.hip("gfx90a").bytes());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--exclude=/test",
                "--exclude=b",
                "--without=b",
                "--without=/test",
                "--entry=/bin/a",
                "--only=field-style",
                "--suppress=library-not-found",
                "--system-lib=libgone-b.so"
            })
    void aNarrowerRunLosesNothing(String narrowing) throws IOException {
        cli.run("check", "rootfs:tree", "--output", "json=b.json").exits(2);
        String before = baseline();
        cli.run("check", "rootfs:tree", narrowing, RENEW).says(KEPT);
        assertEquals(before, baseline());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--no-config",
                "--exclude=/test",
                "--without=b",
                "--entry=/bin/a",
                "--only=library-not-found",
                "--suppress=field-style",
                "--system-lib=libgone-b.so",
                "--expect=gfx942",
                "--max-size=1"
            })
    void theSameOptionsDropWhatWasMended(String option) throws IOException {
        cli.run("check", "rootfs:tree", option, "--output", "json=b.json").exits(2);
        assertTrue(baseline().contains("libgone-a.so"));
        program("bin/a", "libk.so");
        cli.run("check", "rootfs:tree", option, RENEW).omits(KEPT);
        assertFalse(baseline().contains("libgone-a.so"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"--expect=gfx942", "--max-size=1"})
    void aDemandThatIsNotRepeatedIsNotMet(String demand) {
        String deb = cli.word(Deb.clean());
        cli.run("check", deb, demand, "--output", "json=b.json").exits(2);
        cli.run("check", deb, RENEW).exits(0).says(KEPT);
    }

    @Test
    void aFaultThatLeavingOutCausesIsNotAccepted() throws IOException {
        program("bin/c", "libk.so");
        cli.run("check", "rootfs:tree", "--output", "json=b.json").exits(2);
        String before = baseline();
        cli.run("check", "rootfs:tree", "--without=libk.so", RENEW).says(KEPT);
        assertEquals(before, baseline());
    }

    @Test
    void aTargetThatOnlyOneLibraryHasIsNotServed() {
        cli.write("two/liba.so", Elf.hip("gfx90a").bytes());
        cli.write("two/libb.so", Elf.hip("gfx942").bytes());
        String assumed = "--system-lib=libamdhip64*";
        cli.run("check", "two", assumed, "--expect=gfx90a", "--output", "json=b.json")
                .exits(2);
        cli.run("check", "two", assumed, RENEW).says(KEPT);
    }

    @Test
    void anotherTreeDoesNotTakeThePlaceOfOneThatWasNotRead() {
        cli.write("b/bin/p", Elf.program().bytes());
        cli.write("c/bin/p", Elf.program().bytes());
        cli.run("check", "tree", "b", "--output", "json=b.json").exits(2);
        cli.run("check", "b", "c", RENEW).says(KEPT);
    }

    @Test
    void aTargetThatWasAddedLeavesTheBaseline() {
        cli.run("check", Deb.clean(), "--expect", "gfx942", "--output", "json=b.json")
                .exits(2);
        Deb mended = Deb.clean().declares("gfx942").library(Elf.hip("gfx942"));
        cli.run("check", mended, "--expect", "gfx942", RENEW).exits(0).omits(KEPT);
    }

    @Test
    void aContextThatIsDroppedLosesNothing() {
        String user = cli.word(Deb.clean()
                .field("Depends", "libamdhip64-6, libdep1")
                .library(Elf.hip("gfx90a", "gfx1100").needs("libdep.so.1")));
        Deb dependency = new Deb("libdep1")
                .file(
                        Deb.LIB + "libdep.so.1",
                        Elf.library("libdep.so.1").bundles(Gpu.bundle("gfx90a")).bytes());
        cli.run("check", user, "--with", dependency, "--fail-on=warning", OUTPUT)
                .exits(2);
        cli.run("check", user, RENEW).says(KEPT);
    }

    @Test
    void fewerInputsLoseNothing() {
        String liar = cli.word(new Deb("liar").declares("gfx942"));
        cli.run("check", liar, Deb.clean(), "--output", "json=b.json").exits(2);
        cli.run("check", Deb.clean(), RENEW).exits(0).says(KEPT);
        cli.run("check", liar, RENEW).exits(0).omits(KEPT);

        cli.write("other/lib/libk.so", Elf.hip("gfx90a").bytes());
        cli.run("check", "rootfs:other", "rootfs:tree", "--output", "json=b.json")
                .exits(2);
        cli.run("check", "rootfs:other", RENEW).says(KEPT);
    }

    @ParameterizedTest
    @ValueSource(strings = {"--package=librocblas4", "--shard=1/50", "--index-only", "--only=field-style"})
    void aPartOfAnArchiveLosesNothing(String narrowing) throws IOException {
        Suite.ofRocm().archive(cli, "--output", "json=b.json").exits(2);
        String before = baseline();
        Suite.ofRocm().archive(cli, narrowing, BASELINE, OUTPUT).says(KEPT);
        assertEquals(before, baseline());
    }

    @Test
    void aPackageThatLeftTheArchiveLeavesTheBaseline() throws IOException {
        Suite.ofRocm()
                .with(new Deb("leaving").declares("gfx90a"))
                .archive(cli, "--output", "json=b.json")
                .exits(2);
        Suite.ofRocm().archive(cli, BASELINE, OUTPUT).exits(0).omits(KEPT);
        assertFalse(baseline().contains("leaving"));
    }

    @Test
    void theReportOfASiteIsABaselineLikeAnyOther() {
        Suite.ofRocm().archive(cli, "--output", "site=s").exits(2);
        String baseline = "--baseline=s/report.json";
        Suite.ofRocm()
                .archive(cli, "--only=field-style", baseline, "--output=site=s")
                .says("s was not overwritten");
        Suite.ofRocm().archive(cli, baseline, "--output=site=s").omits("not overwritten");
    }
}
