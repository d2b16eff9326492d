package org.rocmaudit.internal.judge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.fixtures.Oci;
import org.rocmaudit.fixtures.Out;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.testing.CliTest;

/** What is opened at run time: by the table, by a binary's notes and strings, and by the user's word. */
class RunTimeNeedsTest extends CliTest {
    private static final List<String> SERVER = List.of("--entry", "server", "--expect", "gfx1100");

    private static Tree ggml() {
        return new Tree()
                .file("bin/server", Elf.program().needs("libggml.so.0").runpath("$ORIGIN/../lib"))
                .file(
                        "lib/libggml.so.0",
                        Elf.library("libggml.so.0").needs("libc.so.6").calls("dlopen"));
    }

    private static Elf backend(String target) {
        return Elf.library("libggml-hip.so").needs("libggml.so.0").bundles(Gpu.bundle(target));
    }

    @Test
    void backendAnswersForTheProgramThatOpensIt() {
        cli.check(ggml().file("bin/libggml-hip.so", backend("gfx1100")), SERVER).exits(0);
        cli.check(ggml().file("bin/libggml-hip.so", backend("gfx90a")), SERVER)
                .exits(2)
                .says("libggml-hip.so");
        cli.check(ggml().file("share/libggml-hip.so", backend("gfx1100")), SERVER)
                .exits(2)
                .says("has nothing that runs on");
        cli.check(ggml().file("bin/libggml-hip.so", backend("gfx1100").needs("libgone.so")), SERVER)
                .exits(2)
                .says("libgone.so not found");
    }

    private static Tree ggmlWithBackendsIn(String directory, String constants, String code) {
        Elf ggml = Elf.library("libggml.so.0")
                .needs("libc.so.6")
                .calls("dlopen")
                .section(".rodata", constants.getBytes(UTF_8))
                .section(".text", code.getBytes(UTF_8));
        return new Tree()
                .file("bin/server", Elf.program().needs("libggml.so.0").runpath("$ORIGIN/../lib"))
                .file("lib/libggml.so.0", ggml)
                .file(directory + "/libggml-hip.so", backend("gfx1100"));
    }

    @Test
    void backendDirectoryOfTheBuildIsRecognisedWholeOrInPieces() {
        cli.check(ggmlWithBackendsIn("opt/be", "x\0/opt/be\0", ""), SERVER).exits(0);
        cli.check(ggmlWithBackendsIn("opt/llama/be", "", "H\1/opt/llaH\1\1ma/be"), SERVER)
                .exits(0);
        String start = "/opt/llama/lib/g\0";
        String end = "H\1gml/plugH\1ins";
        cli.check(ggmlWithBackendsIn("opt/llama/lib/ggml/plugins", start, end), SERVER)
                .exits(0);
        cli.check(ggmlWithBackendsIn("opt/llama/lib/ggml/disabled", start, end), SERVER)
                .exits(2);
        cli.check(ggmlWithBackendsIn("opt/llama/lib", start, end), SERVER).exits(2);
    }

    @Test
    void optionalBackendForSomethingElseMayFailToLoad() {
        Tree tree = ggml().file("bin/libggml-hip.so", backend("gfx1100"))
                .file("bin/libggml-cuda.so", Elf.library("libggml-cuda.so").needs("libcudart.so.12"));
        cli.check(tree, SERVER).exits(0);
    }

    @Test
    void closureAndExtractHoldWhatIsOpened() {
        Tree tree = ggml().file("bin/libggml-hip.so", backend("gfx1100")).file("bin/other", Elf.program());
        assertEquals(
                "bin/libggml-hip.so\nbin/server\nlib/libggml.so.0\n",
                cli.run("closure", "--list", tree, "server").exits(0).out());
        cli.run("extract", tree, "--entry", "server", "--to", "slim").exits(0);
        cli.check("slim", SERVER).exits(0);
    }

    @Test
    void userAddsRowsOnTheCommandLineOrInAFile() {
        Tree tree = ggml().file("share/libggml-hip.so", backend("gfx1100"));
        cli.check(tree, SERVER, "--opens", "server=libggml-*.so").exits(0);
        cli.check(tree, SERVER, "--config", cli.write("options", "opens = bin/server = share/*.so"))
                .exits(0);
        cli.check(tree, "--opens", "server=libnone.so", "--opens", "absent=x")
                .says("opened-file-missing", "--opens absent matches nothing");
        cli.check(tree, "--opens", "server").exits(1).says("FILE=GLOB");
        Tree script = new Tree().file("run", "#!/usr/bin/python3\n").file("k.hsaco", Gpu.code("gfx1100"));
        cli.check(script, "--entry", "run", "--expect", "gfx1100").exits(2);
        cli.check(script, "--entry", "run", "--expect", "gfx1100", "--opens", "run=*.hsaco")
                .exits(0);
    }

    private static Tree declaring(String json) {
        byte[] note = Gpu.note("FDO", 0x407c0c0a, new Out().text(json + "\0").done());
        return new Tree().file("server", Elf.program().runpath("$ORIGIN").section(".note.dlopen", note));
    }

    @Test
    void notesDeclareAlternativesAndHowMuchTheyAreNeeded() {
        String required = "[{\"soname\":[\"libnew.so.2\",\"libdemo.so.1\"],\"priority\":\"required\"}]";
        assertEquals(
                List.of("dlopen-library-missing /server: opens libnew.so.2 at run time, which is not found"),
                cli.check(declaring(required)).findings());
        assertEquals(
                List.of(),
                cli.check(declaring(required).file("libdemo.so.1", Elf.hip("gfx1100")), SERVER)
                        .exits(0)
                        .findings());
        assertEquals(
                List.of(),
                cli.check(declaring("[{\"soname\":[\"libnew.so.2\"]}]")).findings());
        cli.check(declaring("[{")).exits(1).says(".note.dlopen");
    }

    private static Tree naming(String text, String runpath, String... imports) {
        return new Tree()
                .file(
                        "bin/server",
                        Elf.program()
                                .needs("libc.so.6")
                                .calls(imports)
                                .runpath(runpath)
                                .mentions(text))
                .file("lib/librocblas.so.4", Elf.library("librocblas.so.4").bundles(Gpu.bundle("gfx1100")));
    }

    @Test
    void namedRocmLibraryMustBeInReachIfItIsThere() {
        cli.check(naming("librocblas.so.4", "$ORIGIN", "dlopen")).says("dlopen-library-missing", "add $ORIGIN/../lib");
        cli.check(naming("librocblas.so", "$ORIGIN/../lib", "dlopen"))
                .says("dlopen-library-missing", "/lib/librocblas.so.4");
        for (Tree quiet : List.of(
                naming("librocblas.so.4", "$ORIGIN/../lib", "dlopen"),
                naming("librocblas.so.4", "$ORIGIN"),
                naming("%s/librocblas.so.4", "$ORIGIN", "dlopen"),
                naming("librocblas.so.%d", "$ORIGIN", "dlopen"),
                naming("librocfft.so.0", "$ORIGIN", "dlopen"))) {
            assertEquals(List.of(), cli.check(quiet).rules());
        }
    }

    @Test
    void nameAloneProvesNoGpuCode() {
        cli.check(naming("librocblas.so.4", "$ORIGIN/../lib", "dlopen"), SERVER).exits(2);
    }

    @Test
    void miopenDoesWithoutThePlugInOfAGpuAndSaysSo() {
        Tree tree = new Tree()
                .file(
                        "libMIOpen.so.1",
                        Elf.library("libMIOpen.so.1")
                                .mentions("libMIOpenCKGroupedConv_")
                                .calls("hiprtcCompileProgram"));
        for (String gpu : List.of("gfx90a", "gfx1100")) {
            String name = "libMIOpenCKGroupedConv_" + gpu + ".so";
            tree.file(name, Elf.library(name).bundles(Gpu.bundle(gpu)));
        }
        assertEquals(List.of(), cli.check(tree, "--expect", "gfx1100").exits(0).rules());
        assertEquals(
                List.of("kernel-images-missing"),
                cli.check(tree, "--expect", "gfx1030").exits(0).rules());
        cli.run("closure", "--list", "--target", "gfx90a", tree, "libMIOpen.so.1")
                .says("Conv_gfx90a")
                .omits("gfx1100");
    }

    @Test
    void hipccNeedsItsToolchainAndTakesOnlyTheTemporaryDirectoryItself() {
        Tree tree = new Tree()
                .file("opt/rocm/bin/hipcc", Elf.program())
                .file("tmp/left-over", "x")
                .file("opt/rocm/amdgcn/bitcode/ockl.bc", "x")
                .file("opt/rocm/llvm/lib/clang/20/include/a.h", "x");
        List.of("clang++", "lld", "clang-offload-bundler")
                .forEach(name -> tree.file("opt/rocm/llvm/bin/" + name, Elf.program()));
        assertEquals(List.of(), cli.check(new Oci().layer("COPY", tree)).rules());
        cli.run("extract", new Oci().layer("COPY", tree), "--entry", "hipcc", "--to", "slim")
                .exits(0);
        assertTrue(Files.isDirectory(cli.path("slim/tmp")) && Files.exists(cli.path("slim/opt/rocm/llvm/bin/lld")));
        assertFalse(Files.exists(cli.path("slim/tmp/left-over")));
        cli.check(new Oci().layer("COPY", tree.without("opt/rocm/llvm/bin/lld")))
                .says("opened-file-missing", "needs lld");
    }

    @Test
    void openClProgramReachesTheDriversThatAreListed() {
        Tree tree = new Tree()
                .file("etc/os-release", "ID=test")
                .file("usr/bin/server", Elf.program().needs("libOpenCL.so.1"))
                .file("usr/lib/libOpenCL.so.1", Elf.library("libOpenCL.so.1"))
                .file("etc/OpenCL/vendors/a.icd", "libdemo.so.1\n");
        cli.check(tree, "--entry", "server").exits(2).says("libdemo.so.1 not found");
        cli.check(tree.file("usr/lib/libdemo.so.1", Elf.hip("gfx1100")), SERVER).exits(0);
    }

    @Test
    void extensionModuleCanBeAHost() {
        Function<String, Tree> exporting = symbol -> new Tree()
                .file(
                        "demo/_C/libhost.so",
                        Elf.library("libhost.so").defines(symbol).calls("dlopen"))
                .file("demo/plugins/libplugin.so", Elf.library("libplugin.so").needs("libhost.so"));
        cli.check(exporting.apply("PyInit_libhost")).exits(0).says("plugin-needs-host");
        cli.check(exporting.apply("other")).exits(2);
    }
}
