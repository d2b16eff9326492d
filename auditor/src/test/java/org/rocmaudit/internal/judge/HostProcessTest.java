package org.rocmaudit.internal.judge;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.fixtures.Oci;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.testing.Cli;
import org.rocmaudit.internal.testing.CliTest;
import org.rocmaudit.internal.testing.Venv;

/** What a binary finds in the process that loads it: Python's symbols and RPATH, and the libraries that are preloaded. */
class HostProcessTest extends CliTest {
    private static Elf gpuModule() {
        return Venv.module("m").bundles(Gpu.bundle("gfx1100"));
    }

    private static Venv with(Elf module) {
        return new Venv().install("k-1", Map.of("k/m" + Venv.TAG, module));
    }

    private String wheelWith(Elf module) {
        return cli.write(
                "k-1-py3-none-any.whl",
                Venv.distribution("k-1", Map.of("k/m" + Venv.TAG, module)).zip());
    }

    @Test
    void theInterpreterSuppliesOnlyItsOwnSymbolsAndThoseOfTheSystem() {
        Venv sound = with(gpuModule().calls("PyLong_FromLong", "_Py_Dealloc", "sin"));
        sound.files().file("usr/lib/libm.so.6", Elf.library("libm.so.6").defines("sin"));
        cli.run("check", sound.image()).exits(0);
        cli.run("check", with(gpuModule().calls("helper")).image()).exits(2).says("symbol-undefined", "helper");
    }

    @ParameterizedTest
    @CsvSource({
        "sin,0",
        "lgamma_r,0",
        "pthread_create,0",
        "_ZNSt9exceptionD2Ev,0",
        "launch_matrix_product,2",
        "_ZN3c105ErrorC1Ev,2"
    })
    void withoutTheSystemASymbolIsUndefinedOnlyIfItCannotBeTheSystems(String symbol, int exit) {
        Elf module = gpuModule()
                .needs("libc.so.6")
                .needsVersion("libc.so.6", "GLIBC_2.2.5")
                .calls(symbol);
        cli.run("check", wheelWith(module)).exits(exit);
    }

    @Test
    void aLibraryThatWasNotLinkedAgainstGlibcMayUseAnyOfItsNames() {
        cli.run("check", wheelWith(gpuModule().calls("posix_memalign"))).exits(0);
    }

    @Test
    void noHostSuppliesTheStubOfAKernel() {
        Tree tree = new Tree().file("libk.so", Elf.hip("gfx1100").calls("_Z18__device_stub__addPf"));
        cli.run("check", tree).exits(2).says("symbol-undefined", "__device_stub__");
    }

    @Test
    void dlopenRefusesWhatForbidsIt() {
        cli.run("supports", "gfx1100", wheelWith(gpuModule().noDlopen()))
                .exits(2)
                .says("nodlopen")
                .omits("ship the libraries");
        Tree linked = new Tree().file("libdemo.so.1", Elf.hip("gfx1100").noDlopen());
        cli.run("supports", "gfx1100", linked).exits(0);
    }

    @Test
    void anExecutableStackStopsAModuleWhereGlibcRefusesIt() {
        Venv venv = with(gpuModule().stack(7));
        cli.run("supports", "gfx1100", venv.image()).exits(0);
        venv.files().file("usr/lib/libc.so.6", Elf.library("libc.so.6").definesVersion("GLIBC_2.41"));
        cli.run("supports", "gfx1100", venv.image()).exits(2).says("executable stack");
        cli.run("check", venv.image()).exits(2).says("binary-unloadable", "noexecstack");
    }

    @Test
    void aModuleInheritsTheRpathOfItsInterpreter() {
        Venv venv = with(gpuModule().needs("libzmq.so.5"));
        venv.files()
                .file("srv/venv/lib/libzmq.so.5", Elf.library("libzmq.so.5"))
                .file("srv/venv/bin/python3.12", Elf.program().rpath("$ORIGIN/../lib"));
        cli.run("check", venv.image()).exits(0);
        venv.files().file("srv/venv/bin/python3.12", Elf.program().runpath("$ORIGIN/../lib"));
        cli.run("check", venv.image()).exits(2);
    }

    private Cli.Run checkTorchThatPreloads(String names) {
        Tree torch = Venv.distribution(
                        "torch-2", Map.of("torch/m" + Venv.TAG, gpuModule().needs("libamdhip64.so.7")))
                .file("torch/_rocm_init.py", "rocm_sdk.initialize_process(\n  preload_shortnames=[" + names + "])\n");
        Tree core = Venv.distribution("rocm_sdk_core-7", Map.of()).with("_rocm_sdk_core/lib/", Venv.runtime());
        Tree libraries = Venv.distribution(
                "rocm_sdk_libraries-7",
                Map.of("_rocm_sdk_libraries/lib/libMIOpen.so.1", Elf.library("libMIOpen.so.1")));
        return cli.run(
                "check",
                cli.write("torch-2-py3-none-any.whl", torch.zip()),
                cli.write("rocm_sdk_core-7-py3-none-any.whl", core.zip()),
                cli.write("rocm_sdk_libraries-7-py3-none-any.whl", libraries.zip()));
    }

    @Test
    void aPackageOfTheRockHasWhatItPreloads() {
        checkTorchThatPreloads("'amd_comgr', \"amdhip64\",\n 'miopen', 'rocdxg', # 'rccl'\n")
                .exits(0);
        checkTorchThatPreloads("'amd_comgr'").exits(2).says("libamdhip64.so.7 not found");
        checkTorchThatPreloads("'amdhip64', 'rccl'").exits(2).says("_rocm_init.py opens librccl.so*");
    }

    private static Tree program() {
        return new Tree().file("app", Elf.program().needs("libdemo.so.1")).file("other/k.so", Elf.hip("gfx1100"));
    }

    @Test
    void aPreloadSuppliesALibraryByItsSoname() {
        cli.run("check", new Oci().layer("COPY", program())).exits(2);
        cli.run("check", new Oci().layer("COPY", program()).env("LD_PRELOAD=/gone.so /other/k.so"))
                .exits(0);
        cli.run("check", new Oci().layer("COPY", program().file("etc/ld.so.preload", "/other/k.so\n")))
                .exits(0);
    }

    @Test
    void aPreloadBelongsToTheClosureAndHasToLoad() {
        Tree files = new Tree()
                .file("app", Elf.program().bundles(Gpu.bundle("gfx1100")))
                .file("etc/ld.so.preload", "/other/p.so")
                .file("other/p.so", Elf.library("p.so"));
        cli.run("extract", new Oci().layer("COPY", files), "--entry", "/app", "--to", "out")
                .exits(0);
        assertTrue(Files.exists(cli.path("out/other/p.so")) && Files.exists(cli.path("out/etc/ld.so.preload")));
        files.file("other/p.so", Elf.library("p.so").needs("libgone.so"));
        cli.run("supports", "gfx1100", new Oci().layer("COPY", files), "--entry", "/app")
                .exits(2)
                .says("libgone.so");
    }

    @Test
    void aPackageMayOpenItsOwnLibraryForAllItsModules() {
        Venv venv = new Venv()
                .install(
                        "k-1",
                        Map.of(
                                "k/m" + Venv.TAG,
                                gpuModule().calls("helper"),
                                "k/libh.so",
                                Elf.library("libh.so").defines("helper")));
        cli.run("check", venv.image()).exits(0);
    }

    @Test
    void aPreloadTakesThePlaceOfTheLibraryThatWouldBeFound() {
        Oci image = new Oci().layer("COPY", program().file("usr/lib/libdemo.so.1", Elf.hip("gfx90a")));
        cli.run("supports", "gfx90a", image, "--entry", "/app").exits(0);
        cli.run("supports", "gfx90a", image.env("LD_PRELOAD=/other/k.so"), "--entry", "/app")
                .exits(2);
    }

    @Test
    void ldSoIsLoadedAlready() {
        Tree files = new Tree()
                .file("lib64/ld-linux-x86-64.so.2", Elf.library("ld-linux-x86-64.so.2"))
                .file("usr/lib/libc.so.6", Elf.library("libc.so.6").needs("ld-linux-x86-64.so.2"));
        cli.run("check", new Oci().layer("COPY", files)).exits(0);
    }

    @Test
    void aLibraryDoesNotNeedAnEmptyInterpreter() {
        Tree files = new Tree()
                .file("usr/lib/libcore.so.5", Elf.library("libcore.so.5").interpreter(""));
        cli.run("check", new Oci().layer("COPY", files)).exits(0);
    }

    @Test
    void theCommandMustRunEvenIfItHasAnAlternative() {
        Tree files = new Tree();
        for (String gpu : List.of("gfx90a", "gfx1100")) {
            files.file("app-" + gpu, Elf.program().bundles(Gpu.bundle(gpu)));
        }
        cli.run("supports", "gfx1100", new Oci().layer("COPY", files)).exits(0);
        Oci image = new Oci().layer("COPY", files).setting("Cmd", "['/app-gfx90a']");
        cli.run("supports", "gfx1100", image).exits(2);
        cli.run("supports", "gfx90a", image).exits(0);
    }
}
