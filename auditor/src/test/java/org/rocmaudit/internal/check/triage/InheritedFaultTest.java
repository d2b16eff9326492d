package org.rocmaudit.internal.check.triage;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.internal.testing.Cli;
import org.rocmaudit.internal.testing.CliTest;

/** A library that lacks gfx942, and the packages that load it. */
class InheritedFaultTest extends CliTest {
    private static final String EXPECT = "--expect=gfx90a,gfx942";

    private static Deb library(String override) {
        return Deb.clean()
                .field("Source", "demo")
                .file("usr/share/rocm-audit/overrides/libdemo1", override.getBytes(StandardCharsets.UTF_8));
    }

    private static Deb user(String name, String source, String needed) {
        return new Deb(name + "1")
                .field("Source", source)
                .field("Depends", needed + "1")
                .file(
                        Deb.LIB + name + ".so.1",
                        Elf.library(name + ".so.1").needs(needed + ".so.1").bytes());
    }

    private static Deb wrapper() {
        return user("libwrap", "demo", "libdemo");
    }

    @Test
    void anOverrideOfAnExpectedGpuIsUnusedOnlyInARunThatExpectsGpus() {
        Object overrides = cli.write("o", "expected-target-missing gfx942");
        cli.run("check", Deb.clean(), "--overrides", overrides).omits("unused-override");
        cli.run("check", Deb.clean(), "--overrides", overrides, "--expect", "gfx90a")
                .says("unused-override");
    }

    @Test
    void oneDroppedTargetIsOneErrorForTheSource() {
        cli.run(
                        "check",
                        wrapper(),
                        library("").declares("gfx90a gfx942 gfx1100"),
                        user("libelse", "else", "libdemo"),
                        EXPECT)
                .exits(2)
                .says(
                        "error declared-target-missing libdemo1",
                        "expected-target-missing libwrap1",
                        "error expected-target-missing libelse1")
                .omits("error expected-target-missing libwrap1")
                .omits("error expected-target-missing libdemo1")
                .says("libdemo1 1.0-1: failed (1 error", "libwrap1 1.0-1: failed (see the error of libdemo1");
        Cli.Run quiet = cli.run("check", wrapper(), library("").declares("gfx90a gfx942 gfx1100"), EXPECT, "--quiet");
        assertEquals(1, quiet.exits(2).out().lines().count(), quiet.out());
    }

    @Test
    void theLibrarysOverrideCoversItsSourcesOtherPackages() {
        for (String context : List.of("", "gfx942", "/usr/lib/*/libdemo.so.* gfx942", "cannot run on gfx942")) {
            Deb library = library("expected-target-missing " + context);
            cli.run("check", wrapper(), library, EXPECT).exits(0).omits("unused-override");
            cli.run("check", wrapper(), "--with", library, EXPECT).exits(0).says("1 overridden");
        }
        cli.write("given", "libdemo1: expected-target-missing gfx942\n");
        cli.run("check", wrapper(), library(""), EXPECT, "--overrides", "given").exits(0);
    }

    @Test
    void anOverrideOfTheFieldCoversOnlyWhatTheLibraryDeclares() {
        cli.write("wrap.deb", wrapper().declares("gfx90a gfx942 gfx1201").bytes());
        cli.write(
                "demo.deb",
                library("declared-target-missing")
                        .declares("gfx90a gfx942 gfx1100")
                        .bytes());
        for (Cli.Run run : List.of(cli.run("check", "wrap.deb", "--with", "demo.deb"), cli.run("archive", "."))) {
            run.says("overridden", "loads libdemo.so.1, which cannot run on gfx1201\n")
                    .omits("cannot run on gfx942");
        }
    }

    @Test
    void itCoversNoOtherSourceTargetFileOrOwnCode() {
        Deb library = library("expected-target-missing gfx942");
        cli.run("check", user("libelse", "else", "libdemo"), library, EXPECT).exits(2);
        cli.run("check", wrapper(), "--with", library, "--expect=gfx906,gfx942")
                .exits(2)
                .says("cannot run on gfx906\n");
        cli.run("check", wrapper(), "--with", library("expected-target-missing /usr/bin/*"), EXPECT)
                .exits(2);
        Deb withKernels = wrapper()
                .file(
                        "usr/lib/libown.so",
                        Elf.library("libown.so").bundles(Gpu.bundle("gfx90a")).bytes());
        cli.run("check", withKernels, library, EXPECT).exits(2).says("libown.so: cannot run on");
        Elf both = Elf.library("libwrap.so.1").needs("libdemo.so.1").bundles(Gpu.bundle("gfx90a"));
        cli.run("check", wrapper().file(Deb.LIB + "libwrap.so.1", both.bytes()), library, EXPECT)
                .exits(2);
    }

    @Test
    void theFaultMayComeFromBelowTheLibrary() {
        Deb top = user("libtop", "wrap", "libwrap");
        Deb middle = user("libwrap", "wrap", "libdemo");
        cli.run("check", top, middle, "--with", library(""), EXPECT).exits(2);
        cli.write("given", "libwrap1: expected-target-missing /usr/lib/*/libwrap.so.1 gfx942\n");
        cli.run("check", top, middle, "--with", library(""), EXPECT, "--overrides", "given")
                .exits(0);
    }

    @Test
    void anArchiveGoesByTheLibrarysOverrideToo() {
        cli.write("demo.deb", library("expected-target-missing gfx942").bytes());
        cli.write("wrap.deb", wrapper().bytes());
        cli.run("archive", ".", EXPECT).exits(0).says("2 overridden");
        cli.write(
                "else.deb",
                user("libelse", "else", "libdemo").declares("gfx90a").bytes());
        cli.run("archive", ".", EXPECT).exits(2).says("2 overridden", "error expected-target-missing libelse1");
    }
}
