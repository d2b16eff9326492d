package org.rocmaudit.internal.judge;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.fixtures.Oci;
import org.rocmaudit.fixtures.Packer;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.testing.CliTest;

/** Kernels beside a library are found as that library finds them, and its index says which are needed. */
class TensileTest extends CliTest {
    private static final String TUNED = "TensileLibrary_Type_SS_gfx1100";
    private static final String FALLBACK = "TensileLibrary_Type_HH_fallback";
    private static final String INDEX = "TensileLibrary_lazy_gfx1100.dat";
    private static final String BESIDE = "lib/rocblas/library/";

    private static Tree kernels(Tree tree, String directory) {
        return tree.file(directory + INDEX, Gpu.tensileIndex(TUNED, FALLBACK))
                .file(directory + TUNED + ".dat", Gpu.tensilePart())
                .file(directory + TUNED + ".co", Gpu.code("gfx1100"))
                .file(directory + FALLBACK + ".dat", Gpu.tensilePart())
                .file(directory + FALLBACK + "_gfx1100.hsaco", Gpu.code("gfx1100"));
    }

    private static Elf rocblas(String... targets) {
        return Elf.library("librocblas.so.4").bundles(Gpu.bundle(targets)).mentions("/TensileLibrary_lazy_");
    }

    private static Tree sound() {
        return kernels(new Tree().file("lib/librocblas.so.4", rocblas("gfx1100")), BESIDE);
    }

    @ParameterizedTest
    @ValueSource(strings = {TUNED + ".dat", TUNED + ".co", FALLBACK + ".dat", FALLBACK + "_gfx1100.hsaco"})
    void everyFileThatTheIndexNamesIsNeeded(String name) {
        assertEquals(List.of(), cli.check(sound()).rules());
        for (Tree broken : List.of(
                sound().without(BESIDE + name), sound().without(BESIDE + name).link(BESIDE + name, "gone"))) {
            cli.check(broken).exits(2).says("tensile-library-missing", name);
            cli.run("supports", "gfx1100", broken).exits(2).says(name);
        }
    }

    @Test
    void theLayerThatRemovedKernelsOrABackendIsNamed() {
        Tree files = sound().file("lib/libggml-base.so", Elf.library("libggml-base.so"))
                .file("lib/libggml-hip.so", Elf.hip("gfx1100"));
        for (String path : List.of(BESIDE + INDEX, "lib/rocblas", "lib/libggml-hip.so")) {
            Tree whiteout = new Tree().file(path.replaceFirst("[^/]*$", ".wh.$0"), "");
            cli.run("check", new Oci().layer("COPY", files).layer("RUN rm", whiteout))
                    .says("lacks      /" + path, "removed by layer 2: RUN rm");
        }
    }

    @Test
    void noOtherNameHidesWhatTheIndexDemands() {
        Supplier<Tree> broken = () -> sound().without(BESIDE + TUNED + ".co");
        byte[] index = Gpu.tensileIndex(TUNED);
        for (Tree tree : List.of(
                broken.get().file(BESIDE + INDEX.replace(".dat", ".yaml"), ""),
                broken.get().without(BESIDE + INDEX).file(BESIDE + "TensileLibrary_gfx1100.dat", index),
                broken.get()
                        .without(BESIDE + INDEX)
                        .file(BESIDE + "blob", index)
                        .link(BESIDE + INDEX, "blob"))) {
            cli.run("supports", "gfx1100", tree).exits(2);
        }
    }

    @Test
    void helperKernelsAreNeededWhereOtherGpusHaveThem() {
        Tree tree = sound().file(BESIDE + "Kernels.so-000-gfx1030.hsaco", Gpu.code("gfx1030"));
        cli.run("supports", "gfx1100", tree).exits(2).says("lacks Kernels.so-000-gfx1100.hsaco");
        cli.run("supports", "gfx1100", tree.file(BESIDE + "Kernels.so-000-gfx1100.hsaco", Gpu.code("gfx1100")))
                .exits(0);
    }

    @Test
    void helperForOneOtherGpuDoesNotMakeItATarget() {
        cli.check(sound().file(BESIDE + "hipblasltTransform.hsaco", Gpu.code("gfx908")))
                .exits(0)
                .omits("tensile-library-missing");
    }

    @Test
    void compiledPartIsNeededForTheGpusMode() {
        Tree tree = new Tree()
                .file("lib/librocblas.so.4", rocblas("gfx90a"))
                .file(BESIDE + "TensileLibrary_lazy_gfx90a.dat.zlib", Packer.ZLIB.pack(Gpu.tensileIndex(FALLBACK)))
                .file(BESIDE + FALLBACK + ".dat.zlib", Packer.ZLIB.pack(Gpu.tensilePart()))
                .file(BESIDE + FALLBACK + "_gfx90a-xnack-.hsaco", Gpu.code("gfx90a:xnack-"));
        cli.check(tree, "--expect", "gfx90a").exits(0);
        cli.run("supports", "gfx90a:xnack+", tree).exits(2);
    }

    @Test
    void indexThatDoesNotParseIsUnread() {
        byte[] index = Gpu.tensileIndex(TUNED);
        for (byte[] bad : List.of(
                Arrays.copyOf(index, index.length - 3), Arrays.copyOf(index, index.length + 1), new byte[] {(byte) 0x80
                })) {
            cli.check(sound().file(BESIDE + INDEX, bad)).exits(1).says(INDEX, "Tensile index");
            cli.check(sound().file(BESIDE + "TensileLibrary.dat", bad)).exits(1);
        }
        byte[] packed = Packer.ZLIB.pack(index);
        cli.check(sound().file(BESIDE + INDEX + ".zlib", Arrays.copyOf(packed, packed.length - 2)))
                .exits(1);
    }

    @Test
    void genericIndexIsNeverOpened() {
        Tree tree = kernels(new Tree().file("lib/librocblas.so.4", rocblas("gfx11-generic")), BESIDE)
                .file(BESIDE + "TensileLibrary_lazy_gfx11-generic.dat", Gpu.tensileIndex())
                .file(BESIDE + "Kernels.so-000-gfx11-generic.hsaco", Gpu.code("gfx11-generic"));
        cli.check(tree, "--expect", "gfx1100").exits(0);
        cli.run("supports", "gfx1152", tree).exits(2).says("index for gfx1152");
    }

    @Test
    void libraryLooksFromThePathByWhichItIsLoaded() {
        Function<String, Tree> loadedFrom =
                directory -> sound().link("compat/lib/librocblas.so.4", "../../lib/librocblas.so.4")
                        .file("bin/app", Elf.program().needs("librocblas.so.4").runpath("$ORIGIN/../" + directory));
        cli.check(loadedFrom.apply("lib")).exits(0);
        cli.check(loadedFrom.apply("compat/lib")).exits(2).says("/compat/lib/rocblas/library");
        cli.run("supports", "gfx1100", loadedFrom.apply("compat/lib")).exits(2);
        cli.check(kernels(
                        new Tree()
                                .file("store/librocblas.so.4", rocblas("gfx1100"))
                                .link("lib/librocblas.so.4", "../store/librocblas.so.4"),
                        BESIDE))
                .exits(0);
        for (String place : List.of("lib/asan/library/", BESIDE)) {
            cli.check(kernels(new Tree().file("lib/asan/librocblas.so.4", rocblas("gfx1100")), place))
                    .exits(0);
        }
    }

    @Test
    void variableIsTakenAsItStands() {
        Tree moved = kernels(new Tree().file("lib/librocblas.so.4", rocblas("gfx1100")), "srv/kernels/");
        cli.check(new Oci().layer("COPY", moved)).exits(2);
        cli.check(new Oci().layer("COPY", moved).env("ROCBLAS_TENSILE_LIBPATH=/srv/kernels"), "--expect", "gfx1100")
                .exits(0);
        cli.check(new Oci().layer("COPY", sound()).env("ROCBLAS_TENSILE_LIBPATH=/lib/rocblas"))
                .exits(2);
    }

    @Test
    void hashedNameAndVersionedDirectoryAreFollowed() {
        Supplier<Tree> grafted = () -> new Tree().file("lib/librocblas-1a2b3c4d.so.4.4", rocblas("gfx1100"));
        cli.check(grafted.get()).exits(2);
        cli.check(kernels(grafted.get(), BESIDE)).exits(0);
        Tree two = kernels(
                new Tree()
                        .file("lib/librocblas.so.4.4", rocblas("gfx1100"))
                        .file("lib/librocblas.so.0.1", rocblas("gfx1100")),
                "lib/rocblas/4.4.1/library/");
        assertEquals(
                List.of("tensile-library-missing /lib/librocblas.so.0.1: has no Tensile directory beside it"),
                cli.check(two).findings());
        cli.check(kernels(two, "lib/rocblas/2.47.0/library/")).exits(0);
    }

    @Test
    void hipblasltHasItsDirectorysTargetsAndDoesNotLimitRocblas() {
        Supplier<Tree> both = () -> kernels(sound(), "lib/hipblaslt/library/")
                .file(
                        "lib/librocblas.so.4",
                        rocblas("gfx1100", "gfx1030").needs("libhipblaslt.so.1").runpath("$ORIGIN"))
                .file(BESIDE + "TensileLibrary_lazy_gfx1030.dat", Gpu.tensileIndex())
                .file(BESIDE + "Kernels.so-000-gfx1030.hsaco", Gpu.code("gfx1030"))
                .file(BESIDE + "Kernels.so-000-gfx1100.hsaco", Gpu.code("gfx1100"))
                .file("lib/libhipblaslt.so.1", Elf.library("libhipblaslt.so.1").mentions("TensileLibrary_"))
                .file("lib/hipblaslt/library/hipblasltTransform.hsaco", Gpu.bundle("gfx1030", "gfx1100"));
        assertEquals(
                List.of(), cli.check(both.get(), "--expect", "gfx1030,gfx1100").rules());
        Tree direct = both.get()
                .file("bin/app", Elf.program().needs("libhipblaslt.so.1").runpath("$ORIGIN/../lib"));
        cli.run("supports", "gfx1030", direct).exits(2).says("loads a library that cannot run: libhipblaslt.so.1");
        cli.check(both.get().without("lib/hipblaslt/library/" + TUNED + ".co"))
                .exits(2)
                .says("libhipblaslt.so.1");
    }
}
