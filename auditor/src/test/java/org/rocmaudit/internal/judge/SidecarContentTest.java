package org.rocmaudit.internal.judge;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.rocmaudit.fixtures.CodeObject;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.testing.CliTest;

/** A file beside a library has to hold code for the GPU, and not only be there. */
class SidecarContentTest extends CliTest {
    private static final String BLAS = "lib/rocblas/library/";
    private static final String LT = "lib/hipblaslt/library/";
    private static final String TRANSFORM = "hipblasltTransform.hsaco";
    private static final String MAPPING = "TensileLiteLibrary_lazy_Mapping.dat";
    private static final String OPERATIONS = "hipblasltExtOpLibrary.dat";

    private static Tree with(Tree tree, String directory, String gpu, String part) {
        return tree.file(directory + "TensileLibrary_lazy_" + gpu + ".dat", Gpu.tensileIndex(part))
                .file(directory + part + ".dat", Gpu.tensilePart("gemm"))
                .file(
                        directory + part + (part.endsWith(gpu) ? ".co" : "_" + gpu + ".hsaco"),
                        CodeObject.of(gpu, "gemm").bytes())
                .file(
                        directory + "Kernels.so-000-" + gpu + ".hsaco",
                        CodeObject.of(gpu, "helper").bytes());
    }

    private static String tuned(String gpu) {
        return "TensileLibrary_SS_" + gpu;
    }

    private static Tree rocblas(String directory, String part) {
        Elf library =
                Elf.library("librocblas.so.5").bundles(Gpu.bundle("gfx90a")).mentions("/TensileLibrary_lazy_");
        return with(new Tree().file("lib/librocblas.so.5", library), directory, "gfx90a", part);
    }

    private static Tree rocblas() {
        return rocblas(BLAS, tuned("gfx90a"));
    }

    private static byte[] operations(String... gpus) {
        Map<String, Object> table = new TreeMap<>();
        Arrays.stream(gpus).forEach(gpu -> table.put(gpu, List.of(Map.of("co_path", "extop_" + gpu + ".co"))));
        return Gpu.msgpack(table);
    }

    private static Tree hipblaslt() {
        Tree tree = new Tree()
                .file(
                        "lib/libhipblaslt.so.1",
                        Elf.library("libhipblaslt.so.1")
                                .mentions(String.join("\0", "TensileLibrary_", TRANSFORM, MAPPING, OPERATIONS)))
                .file(LT + TRANSFORM, Gpu.bundle("gfx942", "gfx1100"))
                .file(LT + MAPPING, Gpu.msgpack(Map.of("0", tuned("gfx942"), "9", tuned("gfx1100"))))
                .file(LT + OPERATIONS, operations("gfx942", "gfx1100"));
        for (String gpu : List.of("gfx942", "gfx1100")) {
            with(tree, LT, gpu, tuned(gpu)).file(LT + "extop_" + gpu + ".co", Gpu.code(gpu));
        }
        return tree;
    }

    @Test
    void everySharedFileMustServeTheGpu() {
        assertEquals(List.of(), cli.check(hipblaslt()).rules());
        for (Tree tree : List.of(
                hipblaslt().file(LT + TRANSFORM, Gpu.bundle("gfx942")),
                hipblaslt().file(LT + MAPPING, Gpu.msgpack(Map.of("0", tuned("gfx942")))),
                hipblaslt().file(LT + OPERATIONS, operations("gfx942")),
                hipblaslt()
                        .file(
                                LT + TRANSFORM,
                                Gpu.bundle(Map.of(
                                        Gpu.ID + "gfx942",
                                        Gpu.code("gfx942"),
                                        Gpu.ID + "gfx1100",
                                        Gpu.code("gfx1100", 0)))),
                hipblaslt().file(LT + "extop_gfx1100.co", Gpu.code("gfx1100", 0)),
                hipblaslt().without(LT + "extop_gfx1100.co"))) {
            cli.check(tree).exits(2).says("tensile-library-missing", "has nothing for gfx1100");
            cli.run("supports", "gfx1100", tree).exits(2).says("partly");
            cli.check(tree, "--expect", "gfx942").exits(0);
        }
    }

    @ParameterizedTest
    @CsvSource({TRANSFORM + ", gfx1100/" + TRANSFORM, MAPPING + ", TensileLiteLibrary_lazy_gfx1100_Mapping.dat"})
    void sharedFileMayBeTheGpusOwn(String name, String own) {
        Tree tree = hipblaslt().without(LT + name);
        cli.run("supports", "gfx1100", tree).exits(2).says(name, "is not in");
        with(tree, LT + "gfx1100/", "gfx1100", tuned("gfx1100"))
                .file(
                        LT + own,
                        name.equals(TRANSFORM) ? Gpu.bundle("gfx1100") : Gpu.msgpack(Map.of("0", tuned("gfx1100"))));
        cli.run("supports", "gfx1100", tree).exits(0);
    }

    @Test
    void helperMustHoldCodeForTheGpusMode() {
        String helper = BLAS + "Kernels.so-000-gfx90a";
        Tree other = rocblas().without(helper + ".hsaco").file(helper + "-xnack+.hsaco", Gpu.code("gfx90a:xnack+"));
        cli.run("supports", "gfx90a", other).exits(2).says("Kernels.so-000-gfx90a");
        cli.run("supports", "gfx90a:xnack+", other).exits(0);
        cli.run("supports", "gfx90a", rocblas().file(helper + ".hsaco", Gpu.code("gfx90a", 0)))
                .exits(2);
        cli.run("supports", "gfx90a", rocblas().file(helper + ".hsaco", Gpu.code("gfx908")))
                .exits(2);
    }

    @Test
    void directoriesAreTriedInTheLibrarysOrder() {
        String part = tuned("gfx90a");
        for (String place : List.of(BLAS + "gfx90a-xnack-/", BLAS + "gfx90a/", "Tensile/library/")) {
            cli.run("supports", "gfx90a", rocblas(place, part)).exits(0);
            cli.run("supports", "gfx90a", with(rocblas(), place, "gfx90a", part).without(place + part + ".co"))
                    .exits(2);
        }
        cli.run("supports", "gfx90a", rocblas(BLAS + "gfx90a-xnack+/", part)).exits(2);
        cli.run(
                        "supports",
                        "gfx90a",
                        with(rocblas(), BLAS + "gfx90a/", "gfx90a", part)
                                .without(BLAS + "gfx90a/Kernels.so-000-gfx90a.hsaco"))
                .exits(2);
    }

    @Test
    void kernelsThatAPartNamesMustExist() {
        String logic = BLAS + tuned("gfx90a") + ".dat";
        cli.check(rocblas().file(logic, Gpu.tensilePart("gemm", "helper"))).exits(0);
        cli.check(rocblas().file(logic, Gpu.tensilePart("gemm", "foreign")))
                .exits(2)
                .says(tuned("gfx90a"));
        Map<String, Object> lite =
                Map.of("library", "", "solutions", List.of(Map.of("name", "solution", "kernelName", "gemm")));
        cli.check(rocblas().file(logic, Gpu.msgpack(lite))).exits(0);
        byte[] whole = Gpu.tensilePart("gemm");
        for (byte[] bad : List.of(new byte[whole.length], Arrays.copyOf(whole, whole.length - 1))) {
            cli.check(rocblas().file(logic, bad)).exits(1);
        }
    }

    @Test
    void supportsSaysWhenThereAreOnlyFallbacks() {
        Tree tree = rocblas(BLAS, "TensileLibrary_SS_fallback");
        cli.run("supports", "gfx90a", tree).exits(0).says("only general-purpose kernels");
        tree.file("bin/app", Elf.program().needs("librocblas.so.5").runpath("$ORIGIN/../lib"));
        cli.run("supports", "gfx90a", tree, "--entry", "bin/app")
                .exits(0)
                .says("librocblas.so.5 has only general-purpose");
        cli.run("supports", "gfx90a", rocblas()).exits(0).omits("general-purpose");
    }

    @ParameterizedTest
    @CsvSource({
        "amd-gfx11xx, gfx1103, false",
        "amd-gfx1103, gfx11-generic, false",
        "amd-gfx11xx, gfx1100, true",
        "amd-gfx942, gfx1103, true"
    })
    void imagesMustServeTheExpectedGpu(String directory, String target, boolean lacking) {
        Tree tree = new Tree()
                .file(
                        "lib/libk.so",
                        Elf.hip("gfx1103").needs("libaotriton_v2.so").runpath("$ORIGIN"))
                .file("lib/libaotriton_v2.so", Elf.library("libaotriton_v2.so").mentions("aotriton.images"))
                .file("lib/aotriton.images/" + directory + "/flash/a.aks2", Gpu.aks2(target));
        assertEquals(
                lacking ? List.of("kernel-images-missing") : List.of(),
                cli.check(tree, "--expect", "gfx1103").rules());
        assertEquals(
                lacking, cli.run("supports", "gfx1103", tree).exits(0).out().contains("no kernel images"));
    }

    @ParameterizedTest
    @CsvSource({
        "gfx1100, gfx1100, 0",
        "gfx11-generic, gfx1100, 0",
        "gfx1100, gfx11-generic, 0",
        "gfx1101, gfx11-generic, 2",
        "gfx90a, gfx1100, 2",
        "amdgcnspirv, amdgcnspirv, 2"
    })
    void kpackIsAskedOnlyForTheGpuAndItsGenericTarget(String archive, String target, int exit) {
        Tree tree = new Tree()
                .file("lib/libdemo.so.1", Elf.library("libdemo.so.1").split(1))
                .file(".kpack/demo_gfx942.kpack", Gpu.kpack("gfx942", true, "demo#0"))
                .file(".kpack/demo_" + archive + ".kpack", Gpu.kpack(target, true, "demo#0"));
        cli.run("supports", "gfx1100", tree).exits(exit);
    }
}
