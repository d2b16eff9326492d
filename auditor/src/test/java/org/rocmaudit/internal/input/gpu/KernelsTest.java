package org.rocmaudit.internal.input.gpu;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.rocmaudit.fixtures.CodeObject;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.fixtures.Oci;
import org.rocmaudit.fixtures.Out;
import org.rocmaudit.fixtures.Packer;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.slim.size.SizeReport;
import org.rocmaudit.internal.testing.CliTest;

/** What is inside code objects, with objects that the fixtures build. */
class KernelsTest extends CliTest {
    private static final CodeObject SOUND = CodeObject.of("gfx90a", "a", "b");

    private static Deb registering(String names, byte[]... bundles) {
        return Deb.clean()
                .library(Elf.library("libdemo.so.1")
                        .bundles(bundles)
                        .section(
                                ".rodata",
                                new Out().text(names.replace(' ', '\0') + "\0").done()));
    }

    private static Deb beside(CodeObject other) {
        return registering("a b", CodeObject.bundle(SOUND, other));
    }

    @Test
    void equalCountsProveNothing() {
        Deb deb = beside(CodeObject.of("gfx1100", "a", "c"));
        assertEquals(
                List.of("kernel-missing /" + Deb.LIB + "libdemo.so.1: lacks 1 kernel on gfx1100"),
                cli.check(deb).exits(0).findings());
        cli.run("supports", "gfx1100", deb).exits(0).says("it lacks 1 kernel");
        cli.run("list", "--kernel", "b", deb)
                .says("kernel b", "absent on gfx1100")
                .omits("kernel a");
        cli.run("list", "--kernel", "z", deb).exits(0).says("--kernel z matches nothing");
    }

    @Test
    void kernelThatTheHostDoesNotRegisterIsNotMissed() {
        assertEquals(
                List.of(),
                cli.check(registering("a", CodeObject.bundle(SOUND, CodeObject.of("gfx1100", "a"))))
                        .findings());
        cli.check(registering("x", CodeObject.bundle(SOUND, CodeObject.of("gfx1100"))))
                .exits(0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "other"})
    void entryWithoutAnyOfTheKernelsIsNoCode(String own) {
        CodeObject hollow = CodeObject.of("gfx1100", Words.split(own).toArray(String[]::new));
        cli.check(beside(hollow)).exits(2).says("declared-target-missing");
        cli.run("supports", "gfx1100", beside(hollow)).exits(2).says("has none of the kernels");
        cli.run("supports", "gfx90a", beside(hollow)).exits(0);
        Deb twoBundles = registering("a b", CodeObject.bundle(SOUND, hollow), Gpu.bundle("gfx90a", "gfx1100"));
        cli.check(twoBundles).exits(2).says("target-incomplete");
        cli.run("supports", "gfx1100", twoBundles).exits(2).says("partly");
    }

    @Test
    void emptyNativeEntryHidesAGenericOne() {
        byte[] bundle = CodeObject.bundle(CodeObject.of("gfx1100"), CodeObject.of("gfx11-generic", "a"));
        cli.run("supports", "gfx1101", bundle).exits(0);
        cli.run("supports", "gfx1100", bundle).exits(2);
    }

    @Test
    void objectWithoutKernelsRunsNowhere() {
        cli.run("supports", "gfx1100", CodeObject.of("gfx1100").bytes())
                .exits(2)
                .says("it has no kernels");
    }

    @Test
    void supportsRemarksOnStubsAndSlowCode() {
        cli.run(
                        "supports",
                        "gfx1100",
                        beside(CodeObject.of("gfx1100").empty("a").trapping("b")))
                .exits(0)
                .says("empty or trap");
        Deb slow = beside(CodeObject.of("gfx1100", "a", "b").unoptimised());
        cli.run("supports", "gfx1100", slow).says("without optimisation");
        cli.run("supports", "gfx90a", slow).omits("without optimisation");
    }

    @Test
    void nameThatTheLinkerMergedIntoAnotherIsStillRegistered() {
        byte[] bundle =
                CodeObject.bundle(CodeObject.of("gfx90a", "add", "vector_add"), CodeObject.of("gfx1100", "add"));
        assertEquals(
                List.of("kernel-missing"),
                cli.check(registering("?vector_add", bundle)).rules());
    }

    @Test
    void symbolsThatContradictTheObjectAreDamage() {
        byte[] object = CodeObject.of("gfx1100", "a").bytes();
        cli.check(Out.patched(object, Out.indexOf(object, "a.kd"), 4, 0))
                .exits(2)
                .says("no symbols for the kernels");
        cli.check(Out.patched(object, object.length - 32, 8, 1L << 40)).exits(2).says("lies outside it");
    }

    @Test
    void baselineDoesNotAcceptMoreUnoptimisedKernels() {
        Function<String[], Deb> slow = kernels -> registering(
                "a b",
                CodeObject.bundle(
                        CodeObject.of("gfx90a", kernels).unoptimised(),
                        CodeObject.of("gfx1100", kernels).unoptimised()));
        cli.run("check", slow.apply(new String[] {"a"}), "--output", "json=old.json");
        cli.check(slow.apply(new String[] {"b"}), "--baseline", "old.json", "--fail-on", "warning")
                .exits(0);
        cli.check(slow.apply(new String[] {"a", "b"}), "--baseline", "old.json", "--fail-on", "warning")
                .exits(2);
    }

    @Test
    void stubsCountOnlyWhereTheyAreAllThatOneTargetHas() {
        CodeObject stubs = CodeObject.of("gfx1100").empty("a").trapping("b");
        assertEquals(List.of("kernels-are-stubs"), cli.check(beside(stubs)).rules());
        for (Deb quiet : List.of(
                beside(CodeObject.of("gfx1100", "a").trapping("b")),
                registering(
                        "a b",
                        CodeObject.bundle(CodeObject.of("gfx90a").empty("a").empty("b"), stubs)),
                registering("a b", CodeObject.bundle(SOUND, stubs), Gpu.bundle("gfx90a", "gfx1100")))) {
            assertEquals(List.of(), cli.check(quiet).rules());
        }
    }

    @Test
    void callsThroughAPointerAreNoSignOfUnoptimisedCode() {
        CodeObject object = CodeObject.of("gfx1100", "a", "b").unoptimised().withCalls();
        assertEquals(List.of(), cli.check(beside(object)).rules());
        for (String accessor : List.of("__ockl_get_local_id", "_ZNK15__HIP_ThreadIdxclEj")) {
            assertEquals(
                    List.of("gpu-code-unoptimised"),
                    cli.check(beside(object.withLocalSymbol(accessor))).rules());
        }
    }

    @Test
    void objectWhoseKernelsCannotBeReadNeverPasses() {
        byte[] object = CodeObject.of("gfx1100", "a").bytes();
        int symbols = object.length - 9 * 64;
        byte[] withoutTable = Out.patched(object, symbols + 4, 4, 1);
        byte[] tableAtTheEnd = Out.patched(object, symbols + 24, 8, object.length - 200);
        for (byte[] each : List.of(withoutTable, tableAtTheEnd)) {
            cli.check(each).exits(1).says("(.dynsym) is absent");
            cli.run("supports", "gfx1100", each).exits(1);
        }
        cli.check(object).exits(0);
    }

    @Test
    void objectThatRocrCannotUseDoesNotRun() {
        CodeObject object = CodeObject.of("gfx1100", "a");
        byte[] relocatable = Gpu.bundle(Map.of(Gpu.ID + "gfx1100", Out.patched(object.bytes(), 16, 2, 1)));
        cli.check(relocatable).exits(2).says("is relocatable");
        cli.run("supports", "gfx1100", relocatable).exits(2);
        cli.check(object.withoutNote().bytes()).exits(2).says("no metadata note");
        cli.run("supports", "gfx1100", object.bytes()).exits(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"__hip_fatbin", "__hip_fatbin_f4d5031279b6f885"})
    void libraryWithoutItsDeviceLinkDoesNotLoad(String symbol) {
        cli.check(Elf.library("libpart.so").needs("libamdhip64.so.6").calls(symbol), "--system-lib", "libamdhip64*")
                .exits(2)
                .says(symbol, "--hip-link");
    }

    @Test
    void sizeAddsUpTheDwarf() {
        Deb deb = beside(CodeObject.of("gfx1100", "a", "b").withDwarf(1000));
        assertEquals(
                List.of(0L, 4000L),
                cli.run("size", "--format", "json", deb).json(SizeReport.class).targets().stream()
                        .map(SizeReport.TargetSize::debugBytes)
                        .toList());
        cli.run("size", deb).says("4.0 kB is debug information");
    }

    @Test
    void diffSaysWhatAnUploadDidToTheKernels() {
        Deb before = beside(CodeObject.of("gfx1100", "a", "b"));
        cli.run("diff", before, beside(CodeObject.of("gfx1100", "a")))
                .says("now lacks kernels on gfx1100", "kernel-missing");
        cli.run("diff", before, beside(CodeObject.of("gfx1100", "a", "b").unoptimised()))
                .says("1 new finding", "gpu-code-unoptimised");
        cli.run(
                        "diff",
                        before,
                        registering(
                                "a b c",
                                CodeObject.bundle(
                                        CodeObject.of("gfx90a", "a", "b", "c"), CodeObject.of("gfx1100", "a", "c"))))
                .says("now lacks kernels on gfx1100");
        Deb smaller = registering("a", CodeObject.bundle(CodeObject.of("gfx90a", "a"), CodeObject.of("gfx1100", "a")));
        cli.run("diff", before, smaller).omits("lost kernels");
    }

    @Test
    void wrappingDoesNotChangeWhatIsFoundInside() {
        byte[] bundle = CodeObject.bundle(
                SOUND, CodeObject.of("gfx1100", "a").unoptimised().withDwarf(8));
        for (byte[] file : List.of(bundle, Gpu.compressed(bundle, 3, Packer.ZSTD))) {
            Tree tree = new Tree().file("k.co", file);
            for (Object input : List.of(file, tree.tar(), new Oci().layer("COPY", tree))) {
                assertEquals(
                        List.of("gpu-code-unoptimised", "gpu-debug-info", "kernel-missing"),
                        cli.check(input).rules().stream().sorted().toList());
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"librocblas.so.5", "k.hsaco", "k.co", "x_gfx90a.kpack", "gfx90a68.kdb", "k.fatbin.zst"})
    void fileThatWasNotCopiedWholeIsUnreadable(String name) {
        Function<byte[], Tree> with =
                content -> new Tree().file("lib/a.so", Elf.hip("gfx90a")).file("lib/" + name, content);
        cli.check(with.apply(new byte[9000])).exits(1).says(name, "only zeros");
        cli.check(with.apply(new Out()
                        .text("version https://git-lfs.github.com/spec/v1\n")
                        .done()))
                .exits(1)
                .says(name, "Git LFS");
        for (String cut : List.of("KP", "SQLite for", "__CLANG_OFF")) {
            cli.check(with.apply(new Out().text(cut).done())).exits(1).says(name, "truncated");
        }
        cli.check(with.apply(new Out().text("INPUT(libother.so.1)\n").done())).exits(0);
    }
}
