package org.rocmaudit.internal.judge;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Oci;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.testing.CliTest;

class PlatformTest extends CliTest {
    private static Tree needing(String library, String version) {
        return new Tree()
                .file(
                        "p/_c.so",
                        Elf.library("_c.so").needsVersion(library, version).runpath("$ORIGIN"));
    }

    @ParameterizedTest
    @CsvSource({
        "manylinux_2_28_x86_64, libc.so.6, GLIBC_2.28, 0",
        "manylinux_2_28_x86_64, libc.so.6, GLIBC_2.29, 2",
        "manylinux_2_28_x86_64, libc.so.6, GLIBC_ABI_DT_RELR, 2",
        "manylinux_2_28_x86_64, libstdc++.so.6, GLIBCXX_3.4.9, 0",
        "manylinux_2_28_x86_64, libstdc++.so.6, GLIBCXX_3.4.26, 2",
        "manylinux_2_28_x86_64, libstdc++.so.6, CXXABI_1.3.13, 2",
        "manylinux_2_28_x86_64.manylinux2014_x86_64, libc.so.6, GLIBC_2.18, 2",
        "manylinux_2_99_x86_64, libstdc++.so.6, GLIBCXX_3.4.40, 0",
        "linux_x86_64, libc.so.6, GLIBC_2.41, 0"
    })
    void wheelIsHeldAgainstTheTagsInItsNameOrElseInItsMetadata(String tag, String library, String version, int exit) {
        Tree files = needing(library, version);
        cli.check(cli.write("p-1-py3-none-" + tag + ".whl", files.zip())).exits(exit);
        files.file("p-1.dist-info/WHEEL", "Wheel-Version: 1.0\r\nTag: py3-none-" + tag + "\r\n");
        cli.check(cli.write("renamed.whl", files.zip())).exits(exit);
    }

    @Test
    void floorIsTheNewestVersionThatComesFromOutside() {
        Tree tree = needing("libstdc++.so.6", "GLIBCXX_3.4.30")
                .file(
                        "a.so",
                        Elf.library("a.so")
                                .needsVersion("libc.so.6", "GLIBC_2.9")
                                .needsVersion("libm.so.6", "GLIBC_2.29"));
        cli.run("check", tree).says("GLIBC 2.29, GLIBCXX 3.4.30 or newer");
        tree.file("p/libstdc++.so.6", Elf.library("libstdc++.so.6").definesVersion("GLIBCXX_3.4.30"));
        assertEquals(
                Map.of("GLIBC", "2.29"), cli.check(tree).subject().closure().platform());
        cli.check(tree, "--max-glibc", "new").exits(1).says("such as 2.28");
        cli.check(new Oci().layer("COPY", tree), "--max-glibc", "2.17").says("--max-glibc is for inputs without");
    }

    @Test
    void withoutSystemLibrariesOnlyWhatIsSuppliedOrNamedCounts() {
        Elf user = Elf.library("libx.so").needs("libc.so.6", "libcuda.so.1");
        for (Object input : List.of(
                user,
                new Tree().file("libx.so", user),
                Deb.clean().declares(null).library(user))) {
            cli.check(input).exits(0);
            assertEquals(
                    List.of("libc.so.6", "libcuda.so.1"),
                    cli.check(input, "--no-system-libs")
                            .exits(2)
                            .subject()
                            .closure()
                            .notFound());
            cli.check(input, "--no-system-libs", "--system-lib", "libcuda*", "--with", Elf.library("libc.so.6"))
                    .exits(0);
        }
    }

    @Test
    void executeBitCountsWhereverTheInputHasModes() {
        Tree tree = new Tree().file("bin/app", Elf.program()).mode("bin/app", 0644);
        for (Object input : List.of(tree, tree.tar(), tree.zip(), new Oci().layer("COPY", tree))) {
            assertEquals(
                    List.of("program-not-executable"), cli.check(input).exits(2).rules());
        }
        cli.check(cli.word(tree) + "/bin/app").exits(0);
        Tree template =
                new Tree().file("share/stub", Elf.program().needs("libc.so.6")).mode("share/stub", 0644);
        assertEquals(
                List.of("program-not-executable"), cli.check(template).exits(0).rules());
        cli.check(template, "--entry", "share/stub").exits(2);
        Tree script = new Tree()
                .file("p-1.data/scripts/app", Elf.program().needs("libc.so.6"))
                .mode("p-1.data/scripts/app", 0644);
        assertEquals(
                List.of("program-not-executable"),
                cli.check(cli.write("p.whl", script.zip())).exits(0).rules());
        Tree system = new Tree()
                .file("bin/app", Elf.program().interpreter("/ld.so"))
                .file("ld.so", Elf.library("ld.so"))
                .mode("ld.so", 0644);
        cli.check(new Oci().layer("COPY", system)).exits(2).says("/ld.so");
    }
}
