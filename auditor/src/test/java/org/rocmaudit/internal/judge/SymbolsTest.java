package org.rocmaudit.internal.judge;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Oci;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.testing.CliTest;
import org.rocmaudit.internal.testing.Programs;

class SymbolsTest extends CliTest {
    private static Elf user(String... needs) {
        return Elf.library("libuser.so").needs(needs).runpath("$ORIGIN");
    }

    private static Tree with(Elf user, String name, Elf library) {
        return new Tree().file("libuser.so", user).file(name, library);
    }

    @Test
    void twoLibrariesOfOneNameAreTwoFaults() {
        Tree tree = new Tree()
                .file("libuser.so", Elf.library("libuser.so").needs("libold.so").needsVersion("libold.so", "V2"));
        for (String directory : List.of("x", "y")) {
            tree.file(directory + "/libold.so", Elf.library("libold.so").definesVersion("V1"))
                    .file(directory + "/app", Elf.program().needs("libuser.so").rpath("$ORIGIN:$ORIGIN/.."));
        }
        cli.run("check", tree).exits(2).says("which /x/libold.so lacks", "which /y/libold.so lacks");
    }

    @Test
    void programWithItsWholeClosureMustFindEverySymbol() {
        Tree tree = with(
                        user().calls("helper"),
                        "app",
                        Elf.program().needs("libuser.so").runpath("$ORIGIN"))
                .file("other/libhelp.so", Elf.library("libhelp.so").defines("helper"));
        cli.run("check", tree)
                .exits(2)
                .says(
                        "symbol-undefined /libuser.so: needs the symbol helper, which no loaded library defines",
                        "/app",
                        "/other/libhelp.so");
        cli.run("closure", tree, "app").exits(2).says("undefined symbol: /libuser.so needs helper");
        cli.check(tree.file(
                        "app",
                        Elf.program().needs("libuser.so").runpath("$ORIGIN").defines("helper")))
                .exits(0);
        cli.check(tree.file(
                        "app", Elf.program().needs("libuser.so", "libhelp.so").runpath("$ORIGIN:$ORIGIN/other")))
                .exits(0);
        cli.check(tree.file(
                        "app", Elf.program().needs("libuser.so", "libc.so.6").runpath("$ORIGIN")))
                .exits(0);
    }

    @Test
    void programsOwnSymbolWithoutVersionCannotComeFromGlibc() {
        Supplier<Elf> program =
                () -> Elf.program().needsVersion("libc.so.6", "GLIBC_2.34").calls("f", "puts@GLIBC_2.34");
        cli.check(new Tree().file("app", program.get()))
                .exits(2)
                .says("needs the symbol f, which no loaded library defines");
        cli.check(new Tree().file("app", program.get().needs("libz.so.1"))).exits(0);
    }

    @Test
    void pluginsAndWeakReferencesStayQuiet() {
        Elf blas = Elf.library("librocblas.so.4").defines("rocblas_sgemm");
        assertEquals(
                List.of(),
                cli.check(with(
                                user("librocblas.so.4").calls("PyList_New").callsWeakly("rocblas_new"),
                                "librocblas.so.4",
                                blas))
                        .findings());
        Tree hosted = with(user("librocblas.so.4").calls("rocblas_test_hook"), "librocblas.so.4", blas);
        cli.check(hosted).exits(2);
        cli.check(new Tree()
                        .with("", hosted)
                        .file("libhost.so", Elf.library("libhost.so").defines("rocblas_test_hook")))
                .exits(0);
        cli.check(hosted.file("app", Elf.program().defines("rocblas_test_hook")))
                .exits(0);
    }

    @ParameterizedTest
    @CsvSource({
        "librocrand.so.1, rocrand_get_direction_vectors32, 2",
        "librocblas-0a1b2c3d.so.4, _Z21rocblas_internal_gemmPv, 2",
        "libamdhip64.so.6, hipNew, 2",
        "libamdhip64.so.6, hippo, 0",
        "libamdhip64.so.6, hipblasCreate, 2",
        "libother.so.1, hsa_init, 0",
        "libother.so.1, other_new, 0"
    })
    void symbolWithoutVersionIsDemandedOnlyOfItsRocmLibrary(String library, String symbol, int exit) {
        Tree tree = with(user(library, "libc.so.6").calls(symbol), library, Elf.library(library));
        cli.check(tree, "--only", "symbol-undefined").exits(exit);
        cli.check(tree.file("libuser.so", user(library, "libunknown.so").calls(symbol)), "--only", "symbol-undefined")
                .exits(0);
    }

    @Test
    void mixedPackagesFailAndNameTheRelease() {
        Deb old = new Deb("libhsa-runtime64-1")
                .field("Version", "6.1.2-3")
                .file(
                        Deb.LIB + "libhsa-runtime64.so.1",
                        Elf.library("libhsa-runtime64.so.1")
                                .defines("hsa_init@@ROCR_1")
                                .bytes());
        Deb deb = Deb.clean()
                .library(Elf.hip("gfx90a", "gfx1100")
                        .needsVersion("libhsa-runtime64.so.1", "ROCR_1")
                        .calls("hsa_init@ROCR_1", "hsa_new@ROCR_1"));
        cli.check(deb).exits(0);
        cli.run("check", deb, "--with", old)
                .exits(2)
                .says("needs the symbol hsa_new@ROCR_1, which", "libhsa-runtime64-1 6.1.2-3");
        cli.run("supports", "gfx90a", deb, "--with", old)
                .exits(2)
                .says("does not load: needs the symbol hsa_new@ROCR_1");
    }

    @Test
    void missingVersionIsOneFindingAndNotOneForEachSymbol() {
        Tree tree = with(
                user().needsVersion("liba.so", "A_2").calls("a@A_2"),
                "liba.so",
                Elf.library("liba.so").defines("a@@A_1"));
        assertEquals(List.of("symbol-version-missing"), cli.check(tree).rules());
    }

    @Test
    void symbolThatGlibcHasMovedIsNotDemandedOfItsOldLibrary() {
        Elf stub = Elf.library("libpthread.so.0").needs("libc.so.6").definesVersion("GLIBC_2.2.5");
        cli.check(with(
                        user().needsVersion("libpthread.so.0", "GLIBC_2.2.5").calls("pthread_create@GLIBC_2.2.5"),
                        "libpthread.so.0",
                        stub))
                .exits(0);
    }

    @Test
    void imageKeepsItsSymbolsInTheCacheAndHonoursPreloading() {
        Tree files = new Tree()
                .file("usr/bin/app", Elf.program().needs("liba.so").calls("a", "hook"))
                .file("usr/lib/liba.so", Elf.library("liba.so").defines("a"))
                .file("opt/libhook.so", Elf.library("libhook.so").defines("hook"));
        String image = cli.word(new Oci().layer("COPY", files));
        List<String> expected =
                List.of("symbol-undefined /usr/bin/app: needs the symbol hook, which no loaded library defines");
        assertEquals(expected, cli.check(image).findings());
        assertEquals(expected, cli.check(image).findings());
        cli.check(new Oci().layer("COPY", files).env("LD_PRELOAD=/opt/libhook.so"))
                .exits(0);
    }

    @Test
    void copiedVariableMustComeFromALibrary() throws Exception {
        Programs.require("as", "ld");
        Programs.sh(work, """
                mkdir t; echo '.data; .globl v; .type v, @object; .size v, 4; v: .long 1' | as --noexecstack -o v.o
                echo '.globl _start; _start: .text; .long v' | as --noexecstack -o main.o
                ld -shared -soname libv.so v.o -o t/libv.so
                ld main.o t/libv.so --no-dynamic-linker -rpath '$ORIGIN' -o t/app
                """);
        cli.check("t").exits(0);
        cli.write("t/libv.so", Elf.library("libv.so").bytes());
        cli.check("t").exits(2).says("needs the symbol v, which no loaded library defines");
    }
}
