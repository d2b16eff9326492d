package org.rocmaudit.internal.input.recognise;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.testing.CliTest;

class InstalledContextTest extends CliTest {
    private final Tree system = new Tree().link("lib", "usr/lib");
    private final StringBuilder status = new StringBuilder();

    private void install(String name, String depends, Elf library, String file) {
        status.append("Package: %s\nStatus: install ok installed\nVersion: 1\nArchitecture: amd64\nDepends: %s\n\n"
                .formatted(name, depends));
        system.file(Deb.LIB + file, library)
                .file(
                        "var/lib/dpkg/info/" + name + ":amd64.list",
                        "/.\n/lib\n/lib/x86_64-linux-gnu\n/lib/x86_64-linux-gnu/" + file + "\n/usr/share/doc/gone\n")
                .file("var/lib/dpkg/status", status.toString());
    }

    private String installed() {
        install(
                "librocrand1",
                "libdeep1",
                Elf.library("librocrand.so.1").needs("libdeep.so.1").bundles(Gpu.bundle("gfx90a", "gfx942", "gfx1100")),
                "librocrand.so.1");
        install(
                "libdeep1",
                "",
                Elf.library("libdeep.so.1").bundles(Gpu.bundle("gfx906", "gfx90a", "gfx1100")),
                "libdeep.so.1");
        install("libdemo1", "", Elf.hip("gfx803"), "libdemo.so.1");
        return "installed:" + cli.word(system);
    }

    private static Elf wrapper(String... needs) {
        return Elf.library("libwrap.so.1").needs(needs);
    }

    @Test
    void aMismatchWithAnInstalledDependencyShows() {
        Deb deb = new Deb("libwrap1")
                .declares("gfx90a gfx942")
                .field("Depends", "librocrand1")
                .file(Deb.LIB + "libwrap.so.1", wrapper("librocrand.so.1").bytes());
        String context = installed();
        cli.check(deb, "--expect", "gfx942").exits(1);
        cli.check(deb, "--expect", "gfx90a", "--with", context).exits(0);
        cli.check(deb, "--expect", "gfx942", "--with", context)
                .exits(2)
                .says("loads libdeep.so.1, which cannot run on gfx942");
        cli.check(deb.field("Depends", null), "--expect", "gfx942", "--with", context)
                .exits(2);
    }

    @Test
    void aFreshBuildIsNotMixedWithItsInstalledPredecessor() {
        Deb deb = new Deb("libwrap1")
                .declares("gfx90a")
                .field("Depends", "libdemo1")
                .file(Deb.LIB + "libwrap.so.1", wrapper("libdemo.so.1").bytes());
        cli.check(deb, Deb.clean(), "--expect", "gfx90a", "--with", installed()).exits(0);
    }

    @Test
    void aWrapperHasTheTargetsThatAllItsLibrariesHave() {
        Tree staged = new Tree().file(Deb.LIB + "libwrap.so.1", wrapper("librocrand.so.1"));
        assertEquals("\n", cli.run("field", staged).exits(0).out());
        assertEquals(
                "gfx90a gfx1100\n",
                cli.run("field", staged, "--at", "/", "--with", installed())
                        .exits(0)
                        .out());
    }

    @Test
    void aWrapperHasNoTargetsWhileOneOfItsLibrariesIsAbsent() {
        Deb deb = new Deb("libwrap1")
                .field("Depends", "librocrand1, librocblas4")
                .file(
                        Deb.LIB + "libwrap.so.1",
                        wrapper("librocrand.so.1", "librocblas.so.4").bytes());
        assertEquals("\n", cli.run("field", deb, "--with", installed()).exits(0).out());
    }

    @Test
    void aSystemWithoutADatabaseIsUnreadInput() {
        cli.check(Deb.clean(), "--with", "installed:nowhere")
                .exits(1)
                .says("installed:nowhere", "/var/lib/dpkg/status");
    }

    @Test
    void anInstalledLibraryDoesNotMakeUpForAMissingDependency() {
        String context = installed();
        Deb complete = new Deb("libother1")
                .field("Depends", "librocrand1")
                .file(
                        Deb.LIB + "libother.so.1",
                        Elf.library("libother.so.1").needs("librocrand.so.1").bytes());
        Deb deb = new Deb("libwrap1")
                .field("Depends", "libdeep1")
                .file(Deb.LIB + "libwrap.so.1", wrapper("librocrand.so.1").bytes());
        cli.check(complete, "--with", context).exits(0);
        cli.check(deb, "--with", context).exits(2).says("librocrand.so.1 not found");
        cli.check(deb, complete, "--with", context).exits(2).says("librocrand.so.1 not found");
    }

    @Test
    void whileADependencyIsAbsentTheLinkedLibrariesStandInForIt() {
        Deb deb = new Deb("libwrap1")
                .field("Depends", "not-installed")
                .file(Deb.LIB + "libwrap.so.1", wrapper("librocrand.so.1").bytes());
        cli.check(deb, "--expect", "gfx942", "--with", installed()).exits(2).says("loads libdeep.so.1");
    }
}
