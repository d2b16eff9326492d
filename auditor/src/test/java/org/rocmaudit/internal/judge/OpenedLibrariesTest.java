package org.rocmaudit.internal.judge;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.fixtures.Oci;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.testing.CliTest;

/** Libraries that no tag names: plug-ins, OpenCL drivers, and what HIP opens. */
class OpenedLibrariesTest extends CliTest {
    private static Tree sdk(Elf program, Elf dependency, String pluginPath) {
        Elf plugin = Elf.library("libtool.so").needs("libdep.so");
        return new Tree()
                .file("bin/app", program.needs("libdep.so", "libc.so.6").runpath("$ORIGIN/../lib/deps"))
                .file("lib/deps/libdep.so", dependency.needs("libc.so.6"))
                .file("lib/tools/libtool.so", pluginPath.isEmpty() ? plugin : plugin.runpath(pluginPath));
    }

    private static Elf dependency() {
        return Elf.library("libdep.so");
    }

    @Test
    void onlyAProgramThatCanOpenLibrariesIsAHost() {
        cli.check(sdk(Elf.program(), dependency(), "")).exits(2).says("libdep.so not found");
        cli.check(sdk(Elf.program().calls("dlopen"), dependency(), "$ORIGIN"))
                .exits(0)
                .says("plugin-needs-host");
        cli.check(sdk(Elf.program(), dependency().calls("dlopen"), "")).exits(0).says("plugin-needs-host");
    }

    @Test
    void interpreterOpensItsModulesThroughItsOwnLibrary() {
        Tree python = sdk(Elf.program().needs("libpython3.so"), dependency(), "")
                .file("lib/deps/libpython3.so", Elf.library("libpython3.so").calls("dlopen"));
        cli.check(python).exits(0).says("plugin-needs-host");
    }

    @Test
    void bareOriginIsAWrongDepthUnlessItFindsASibling() {
        Tree tree = sdk(Elf.program().calls("dlopen"), dependency(), "")
                .file(
                        "lib/deps/sub/libx.so",
                        Elf.library("libx.so").needs("libdep.so").runpath("$ORIGIN"));
        cli.check(tree).exits(2);
        tree.file("lib/deps/sub/liby.so", Elf.library("liby.so"));
        cli.check(tree.file(
                        "lib/deps/sub/libx.so",
                        Elf.library("libx.so").needs("liby.so", "libdep.so").runpath("$ORIGIN")))
                .exits(0);
    }

    @ParameterizedTest
    @CsvSource({"$ORIGIN/deps, 2", "$ORIGIN:${ORIGIN}/../../deps/, 2", "$ORIGIN/../other, 0", "$ORIGIN/../deps, 0"})
    void noHostExcusesAWrongDepth(String runpath, int exit) {
        cli.check(sdk(Elf.program().calls("dlopen"), dependency().calls("dlopen"), runpath))
                .exits(exit);
    }

    private static Tree withDriver(String line, Elf driver) {
        return new Tree()
                .file("etc/os-release", "ID=test")
                .file("etc/OpenCL/vendors/amd.icd", line)
                .file(
                        "usr/bin/app",
                        Elf.program().needs("libdep.so").calls("dlopen").runpath("/opt/dep"))
                .file("opt/dep/libdep.so", dependency().defines("dlopen"))
                .file("opt/cl/libamdocl64.so", driver);
    }

    @Test
    void driverMustBeFoundAndMustLoadInAnyProgram() {
        Elf sound = Elf.library("libamdocl64.so");
        Tree lost = withDriver("libamdocl64.so\n", sound);
        cli.run("check", lost).exits(2).says("amd.icd: libamdocl64.so not found", "/opt/cl/libamdocl64.so");
        cli.run("closure", lost, "amd.icd").exits(2).says("libamdocl64.so => not found");
        cli.check(lost, "--entry", "app").exits(0);
        cli.check(withDriver("libnvidia-opencl.so.1\n", sound)).exits(0);
        cli.run("check", withDriver("/opt/cl/libamdocl64.so\r\n", sound))
                .exits(2)
                .says("libamdocl64.so\\x0d not found");
        Tree found = withDriver("/opt/cl/libamdocl64.so\n", sound);
        cli.check(found).exits(0);
        cli.run("closure", found, "/etc/OpenCL/vendors/amd.icd").exits(0).says("/opt/cl/libamdocl64.so");
        Tree needy = withDriver(
                "/opt/cl/libamdocl64.so", Elf.library("libamdocl64.so").needs("libdep.so"));
        cli.check(needy).exits(2).says("libdep.so not found");
        cli.check(needy, "--entry", "amd.icd").exits(2).says("libdep.so not found");
    }

    @Test
    void conflictsCountWhatHipOpensAndWhatIsOnlyNamed() {
        Tree tree = new Tree()
                .file(
                        "app",
                        Elf.program()
                                .needs("libamdhip64.so.7", "libLLVM.so.20.1")
                                .runpath("$ORIGIN"))
                .file("libamdhip64.so.7", Elf.library("libamdhip64.so.7").runpath("$ORIGIN"))
                .file(
                        "libamd_comgr.so.3",
                        Elf.library("libamd_comgr.so.3")
                                .needs("libLLVM.so.23.0")
                                .runpath("$ORIGIN"))
                .file("libLLVM.so.23.0", Elf.library("libLLVM.so.23.0"))
                .file("libLLVM.so.20.1", Elf.library("libLLVM.so.20.1"));
        assertEquals(List.of("runtime-conflict"), cli.check(tree).exits(0).rules());
        assertEquals(
                List.of("runtime-conflict"),
                cli.check(Elf.program().needs("libamdhip64.so.5", "libamdhip64.so.6"))
                        .rules());
        assertEquals(
                List.of(),
                cli.check(Elf.program().needs("libamdhip64.so", "libamdhip64.so.6"))
                        .rules());
    }

    @Test
    void twoReleasesOfHipInOneProcessAreNeverAYes() {
        Function<String, Tree> besideALibraryFor = hip -> new Tree()
                .file(
                        "app",
                        Elf.program()
                                .bundles(Gpu.bundle("gfx90a"))
                                .needs("libamdhip64.so.6", "libfft.so")
                                .runpath("$ORIGIN"))
                .file("libfft.so", Elf.library("libfft.so").needs(hip));
        List<String> system = List.of("--system-lib", "libamdhip64*");
        cli.run("supports", "gfx90a", besideALibraryFor.apply("libamdhip64.so.6"), system)
                .exits(0);
        Tree mixed = besideALibraryFor.apply("libamdhip64.so.7");
        cli.run("supports", "gfx90a", mixed, system)
                .exits(2)
                .says("two releases of HIP: libamdhip64.so.6 and libamdhip64.so.7");
        assertEquals(
                List.of("runtime-conflict"),
                cli.check(mixed, system, "--expect", "gfx90a").exits(2).rules());
        cli.check(mixed, system, "--expect", "gfx90a", "--suppress", "runtime-conflict")
                .exits(2);
        Tree opened = besideALibraryFor
                .apply("libamdhip64.so.6")
                .file("plug.so", Elf.hip("gfx90a").needs("libamdhip64.so.7"));
        cli.run("supports", "gfx90a", opened, system, "--entry", "app").exits(0);
        cli.run("supports", "gfx90a", opened, system, "--entry", "app", "--opens", "app=plug.so")
                .exits(2)
                .says("two releases of HIP");
        assertEquals(
                List.of("runtime-conflict"),
                cli.check(opened, system, "--opens", "app=plug.so").exits(2).rules());
    }

    @Test
    void secondComgrUnderRocmPathConflictsUnlessItIsTheSameFile() {
        Elf comgr = Elf.library("libamd_comgr.so.3");
        Supplier<Tree> files = () -> new Tree()
                .file("usr/lib/libamdhip64.so.7", Elf.library("libamdhip64.so.7"))
                .file("usr/lib/libamd_comgr.so.3", comgr);
        Function<Tree, List<String>> rules = tree ->
                cli.check(new Oci().layer("COPY", tree).env("ROCM_PATH=/sdk")).rules();
        assertEquals(List.of("runtime-conflict"), rules.apply(files.get().file("sdk/lib/libamd_comgr.so.3", comgr)));
        assertEquals(
                List.of(), rules.apply(files.get().hardLink("sdk/lib/libamd_comgr.so.3", "usr/lib/libamd_comgr.so.3")));
    }
}
