package org.rocmaudit.internal.judge;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.fixtures.Samples;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.model.result.KernelSource;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.testing.CliTest;

class SupportsTest extends CliTest {
    private static final Deb BLAS = new Deb("librocblas4")
            .file(
                    Deb.LIB + "librocblas.so.4",
                    Elf.library("librocblas.so.4").bundles(Gpu.bundle("gfx90a")).bytes());

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            gfx1100 | plain.so | 0 | native code for gfx1100
            gfx1101 | plain.so | 2 | built only for gfx90a gfx1100
            gfx1151 | features.so | 0 | generic code for gfx11-generic, version 1
            gfx1170 | features.so | 2 | on gfx1170: no
            gfx90a | features.so | 0 | native code for gfx90a:xnack-
            gfx90a:xnack+ | features.so | 0 | native code for gfx90a:xnack+
            gfx906 | v6.hsaco | 2 | on gfx906: no
            gfx906:sramecc+:xnack+ | v6.hsaco | 2 | : no
            gfx906:xnack+ | v6.hsaco | 2 | : no
            gfx906:sramecc-:xnack+ | v6.hsaco | 0 | : yes
            gfx1201 | spirv.so | 0 | SPIR-V (amdgcnspirv), which
            gfx1100 | uneven.so | 2 | 1 of 2 bundles with kernels have no code for this GPU: bundle #2
            gfx90a | rdc.o | 2 | not yet linked
            gfx110X-all | features.so | 0 | Result: yes
            gfx90a | plain.debug | 2 | no; it has no AMD GPU code
            """)
    void followsHipsSelection(String gpu, String sample, int exit, String words) {
        cli.run("supports", gpu, Samples.of(sample)).exits(exit).says(words);
    }

    @Test
    void precompiledDependencyLimitsAPortableProgram() {
        Deb app = new Deb("app")
                .file(
                        "usr/bin/app",
                        Elf.program()
                                .bundles(Gpu.bundle("amdgcnspirv"))
                                .needs("librocblas.so.4")
                                .bytes());
        cli.run("supports", "gfx942", app, "--with", BLAS)
                .exits(2)
                .says("loads a library that cannot run: librocblas.so.4")
                .says("fix: rebuild librocblas.so.4");
        cli.run("supports", "gfx90a", app, "--with", BLAS)
                .exits(0)
                .omits("Not checked")
                .omits("fix:");
        cli.run("supports", "gfx942", app)
                .exits(1)
                .says("fix: give --with")
                .says("Not checked, as they are not among the inputs (give their packages to --with): librocblas.so.4");
    }

    @Test
    void wrapperAloneIsUnknownAndRunTimeCompilationAlwaysFits() {
        Elf wrapper = Elf.library("libhipblas.so.2").needs("librocblas.so.4");
        cli.run("supports", "gfx90a", wrapper).exits(1).says("unknown");
        cli.run("supports", "gfx90a", wrapper, "--with", BLAS).exits(0).says("uses the kernels of librocblas.so.4");
        cli.run("supports", "gfx1201", Elf.library("librocfft.so.0").needs("libhiprtc.so.6"))
                .exits(0)
                .says("compiled at run time");
    }

    @Test
    void compilingAtRunTimeTakesAnImportOrAnOpenedLibrary() {
        Function<Elf, Boolean> compiles = elf -> cli.check(elf).subject().code().kernels() == KernelSource.RUN_TIME;
        assertTrue(compiles.apply(Elf.program().needs("libhiprtc.so.7").calls("hiprtcCompileProgram")));
        assertTrue(compiles.apply(Elf.program().mentions("libhiprtc.so.7").calls("dlopen")));
        assertTrue(compiles.apply(
                Elf.program().mentions("libamd_comgr.so.3 amd_comgr_do_action").calls("dlopen")));
        assertFalse(
                compiles.apply(Elf.program().mentions("hiprtcCompileProgram").calls("dlopen")));
        assertFalse(compiles.apply(Elf.program().mentions("libhiprtc.so.7 hiprtcCompileProgram")));
        assertFalse(
                compiles.apply(Elf.program().needs("libamd_comgr.so.3").calls("amd_comgr_disassemble_instruction")));
    }

    @Test
    void tensileDirectoryLimitsItsLibraryAndVariantsAreAlternatives() {
        Tree tree = new Tree()
                .file("lib/librocblas.so.4", Elf.library("librocblas.so.4").bundles(Gpu.bundle("gfx11-generic")))
                .file("lib/rocblas/library/TensileLibrary_lazy_gfx1100.dat", Gpu.tensileIndex())
                .file("lib/rocblas/library/a.co", Gpu.code("gfx1100"))
                .file("lib/libck_gfx1100.so", Elf.hip("gfx1100"))
                .file("lib/libck_gfx1101.so", Elf.hip("gfx1101"));
        cli.run("supports", "gfx1100", tree).exits(0);
        cli.run("supports", "gfx1101", tree)
                .exits(2)
                .says("Tensile directory /lib/rocblas/library lacks the TensileLibrary index for gfx1101");
    }

    @Test
    void anAbsentRuntimeIsACaveatAndAbsentKernelsAreUnknown() {
        Deb app = Deb.clean().library(Elf.hip("gfx90a").needs("libamdhip64.so.7", "libc.so.6"));
        cli.run("supports", "gfx90a", app)
                .exits(0)
                .says("libdemo1 on gfx90a: yes, if this unchecked library works too: libamdhip64.so.7\n");
        cli.run("supports", "--strict", "gfx90a", app).exits(1);
        Deb user = Deb.clean().library(Elf.hip("gfx90a").needs("librocblas.so.4", "libc.so.6"));
        cli.run("supports", "gfx90a", user).exits(1).says("unknown", "librocblas.so.4");
        cli.run("supports", "--strict", "gfx942", user).exits(2);
        cli.run("supports", "--strict", "gfx90a", user, "--with", BLAS).exits(0).omits("unchecked");
    }

    @Test
    void failuresComeFirstAndSeveralGpusMakeATable() {
        Tree tree = new Tree().file("z", Elf.program().bundles(Gpu.bundle("gfx1100")));
        Stream.of("a", "b").forEach(name -> tree.file(name, Elf.hip("gfx90a", "gfx1100")));
        String input = cli.word(tree);
        cli.run("supports", "gfx90a", input)
                .says(": no\n  no      /z: built only for gfx1100\n  yes     2 binaries: native code for gfx90a\n");
        cli.run("supports", "gfx90a,gfx1100", input)
                .exits(2)
                .says("  gfx90a   no   /z: built only for gfx1100\n  gfx1100  yes  native");
        cli.run("list", input).says("runs on    gfx1100\n");
    }

    @Test
    void entryLimitsTheAuditToAProgramAndWhatItLoads() {
        Deb app = new Deb("app")
                .field("Depends", "libdemo1")
                .file("usr/bin/app", Elf.program().needs("libdemo.so.1").bytes())
                .file(
                        "usr/bin/selftest",
                        Elf.program().needs("libgone.so").runpath("lib").bytes());
        Deb unsafe = Deb.clean().library(Elf.hip("gfx90a", "gfx1100").runpath("lib"));
        cli.check(app, Deb.clean(), "--expect", "gfx90a").exits(2);
        cli.check(app, Deb.clean(), "--expect", "gfx90a", "--entry", "/usr/bin/app")
                .exits(0);
        cli.check(app, Deb.clean(), "--expect", "gfx942", "--entry", "app")
                .exits(2)
                .says("loads libdemo.so.1, which cannot");
        assertEquals(
                List.of("rpath-unsafe"),
                cli.check(app, unsafe, "--entry", "app").rules());
        cli.run("supports", "gfx90a", app, Deb.clean(), "--entry", "app").exits(0);
        cli.check(app, "absent.deb", "--entry", "app").exits(1);
        cli.check(app, "--entry", "/usr/bin/typo").exits(1).says("/usr/bin/typo: app has no program");
    }

    @Test
    void packageThatLostItsKernelsSpoilsTheAnswerAndADevPackageDoesNot() {
        cli.run("supports", "gfx90a", Deb.clean(), new Deb("lost").declares("gfx90a"))
                .exits(2)
                .says("Result: no");
        cli.run("supports", "gfx90a", Deb.clean(), new Deb("libdemo-dev").declares("gfx90a"))
                .exits(0);
    }

    @Test
    void wheelIsForTheArchitectureInItsName() {
        byte[] wheel = new Tree()
                .file("p/_c.so", Elf.hip("gfx90a").host(183, 64, false))
                .zip();
        cli.check(cli.write("p-1-py3-none-manylinux_2_28_x86_64.whl", wheel), "--expect", "gfx90a")
                .exits(2)
                .says("foreign");
        cli.check(cli.write("p-1-py3-none-manylinux2014_aarch64.whl", wheel), "--expect", "gfx90a")
                .exits(0);
    }

    @Test
    void unreadFileForbidsAYes() {
        cli.run("supports", "gfx90a", Deb.clean().file("usr/lib/cut.so", Arrays.copyOf(Samples.of("plain.so"), 9000)))
                .exits(1)
                .says(": unknown");
    }

    @Test
    void localTakesTheGpusFromTheKernelsTopology() {
        Tree topology = new Tree()
                .file("nodes/0/properties", "gfx_target_version 0\n")
                .file("nodes/1/properties", "capability 67108864\ngfx_target_version 90010\n");
        cli.run("supports", "local", Deb.clean(), "--topology", topology)
                .exits(0)
                .says("on gfx90a:sramecc+:xnack-: yes");
        cli.run("supports", "local", Deb.clean(), "--topology", "none").exits(1).says("no AMD GPU");
    }

    @Test
    void targetsExpandsSelectorsAndSuggestsNames() {
        Function<String, List<String>> names = selector -> cli.run("targets", selector)
                .exits(0)
                .out()
                .lines()
                .skip(1)
                .map(line -> Words.split(line).get(0))
                .toList();
        assertEquals(List.of("gfx942", "gfx950"), names.apply("gfx9-4-generic"));
        assertEquals(List.of("gfx1100", "gfx1101", "gfx1102", "gfx1103"), names.apply("gfx110x-all"));
        cli.run("targets", "gfx1100").says("RX 7900 XTX");
        cli.run("targets", "dgpu-al").exits(1).says("nearest: dgpu-all");
    }

    @Test
    void usersTableAddsAGpu() {
        String table = cli.write(
                "new.txt",
                "\ufeff# next year's\r\nprocessor\tgfx1155 mach=0xf1 generic=gfx11-generic products=Some APU\r\n\r\nfamily next gfx1155");
        cli.run("supports", "next", Samples.of("features.so"), "--target-table", table)
                .exits(0)
                .says("on gfx1155: yes");
        assertEquals(
                List.of("gfx1155"),
                cli.check(Gpu.object(6, 0xf1, new byte[0]), "--target-table", table)
                        .subject()
                        .built());
        cli.run("targets", "--target-table", cli.write("bad.txt", "\nprocessor gfx1155 mach=300"))
                .exits(1)
                .says("bad.txt:2: mach must be");
    }
}
