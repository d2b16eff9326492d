package org.rocmaudit.internal.judge.load.loader;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Out;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.testing.CliTest;
import org.rocmaudit.internal.testing.Programs;

class ClosureAssumptionsTest extends CliTest {
    private static Deb user() {
        return new Deb("app")
                .file(
                        "usr/bin/app",
                        Elf.program().needs("libx.so.1", "libc.so.6").bytes());
    }

    private static Deb provider(String path) {
        return new Deb("libx1").file(path, Elf.library("libx.so.1").bytes());
    }

    @Test
    void packageLeavesLibrariesToDependenciesThatWereNotSupplied() {
        assertEquals(
                List.of("libc.so.6", "libx.so.1"),
                cli.check(user().field("Depends", "libx1"))
                        .exits(0)
                        .subject()
                        .closure()
                        .external());
        cli.check(user().field("Depends", "libx1"), provider("usr/lib/private/libx.so.1"))
                .exits(2)
                .says("libx.so.1 not found");
        cli.check(user().field("Depends", "libx1"), provider("lib/x86_64-linux-gnu/libx.so.1.2"))
                .exits(0)
                .omits("library-not-found");
        cli.check(user().file(
                                "usr/lib/private/libx.so.1",
                                Elf.library("libx.so.1").bytes()))
                .exits(2)
                .says("$ORIGIN/../lib/private");
    }

    @Test
    void localLibraryDirectoryOfTheArchitectureIsSearched() {
        cli.check(user().field("Depends", "libx1"), provider("usr/local/lib/x86_64-linux-gnu/libx.so.1"))
                .exits(0);
        cli.check(user().field("Depends", "libx1"), provider("usr/local/lib/aarch64-linux-gnu/libx.so.1"))
                .exits(2);
    }

    @Test
    void danglingLibraryLinkIsAWarningOutsideLibraryDirectoriesAndADependsInADevPackage() {
        Tree tree = new Tree().file("app/liba.so", Elf.library("liba.so")).link("app/libb.so", "libb.so.2");
        assertEquals(List.of("dangling-symlink"), cli.check(tree).exits(0).rules());
        cli.check(new Deb("libx-dev").link(Deb.LIB + "libx.so", "libx.so.1"))
                .exits(2)
                .says("add a Depends on the package that ships libx.so.1");
    }

    @Test
    void chainDeeperThanTheStackIsShownAndExplained() {
        Tree chain = new Tree();
        int length = 3000;
        for (int i = 0; i < length; i++) {
            chain.file(
                    "lib" + i + ".so",
                    Elf.library("lib" + i + ".so")
                            .needs("lib" + (i + 1) + ".so")
                            .runpath("$ORIGIN"));
        }
        String tar = cli.word(chain.tar());
        cli.run("closure", tar).exits(2).says("lib3000.so => not found", "total: 2999 libraries");
        cli.run("check", tar, "--entry", "lib0.so").exits(2).says("/lib0.so -> 2987 more -> lib2988.so");
    }

    @Test
    void originKeepsItsSpellingWhereAnEntryExtendsItsName() {
        Tree tree = new Tree()
                .file("app", Elf.program().needs("liba.so").runpath("$ORIGIN/lib"))
                .link("lib", "real")
                .file("real/liba.so", Elf.library("liba.so").needs("libb.so").runpath("${ORIGIN}64"))
                .file("lib64/libb.so", Elf.library("libb.so"));
        cli.check(tree, "--entry", "app").exits(0);
    }

    @Test
    void siblingsAreContextOnlyAlongDepends() {
        Deb library = provider("usr/lib/libx.so.1").field("Provides", "libx-abi (= 3)");
        assertEquals(List.of(), cli.check(user(), library).subject().closure().resolved());
        assertEquals(
                List.of("libx.so.1"),
                cli.check(user().field("Depends", "none | libx-abi (>= 2)"), library)
                        .subject()
                        .closure()
                        .resolved());
        assertEquals(
                List.of(),
                cli.check(user().field("Depends", "libx-abi"), library.field("Architecture", "arm64"))
                        .subject()
                        .closure()
                        .resolved());
    }

    @Test
    void treeLeavesOnlySystemLibrariesToTheHostAndARootNone() {
        Tree tree = new Tree()
                .file(
                        "bin/app",
                        Elf.program().needs("libc.so.6", "libmpi.so.40").interpreter("/lib64/ld-linux-x86-64.so.2"));
        assertEquals(
                List.of("libmpi.so.40"),
                cli.check(tree).exits(2).subject().closure().notFound());
        cli.check(tree, "--system-lib", "libmpi*").exits(0);
        cli.check(tree, "--with", Elf.library("libmpi.so.40")).exits(0);
        assertEquals(
                3,
                cli.check("rootfs:" + cli.word(tree))
                        .exits(2)
                        .subject()
                        .closure()
                        .notFound()
                        .size());
        cli.check("layer:" + cli.word(tree.tar())).exits(0);
    }

    @Test
    void linksOfAlternativesAndDependenciesAreNotDangling() {
        Supplier<Deb> linking =
                () -> new Deb("rocm").link("opt/rocm/lib64", "lib").file("opt/rocm/core-10.0/lib/a", new byte[1]);
        cli.check(linking.get()).exits(2).says("dangling-symlink");
        cli.check(linking.get().postinst("""
                PREFIX="/opt/rocm/core-10.0"
                for d in bin lib; do
                    update-alternatives --install "/opt/rocm/$d" rocm-${d} \\
                        "$PREFIX/$d" 100
                done
                """)).exits(0);
        Deb dev = new Deb("libx-dev").field("Depends", "libx1").link("usr/lib/libx.so", "libx.so.1");
        cli.check(dev).exits(0);
        cli.check(dev, provider("usr/lib/libx.so.1")).exits(0);
        cli.check(dev, provider("usr/lib/libx.so.2")).exits(2).says("dangling-symlink");
    }

    @Test
    void linksNeverLeaveTheInput() {
        Tree tree = new Tree()
                .file(
                        "bin/app",
                        Elf.program()
                                .needs("libc.so.6")
                                .runpath("$ORIGIN/../host:$ORIGIN/../up/lib/x86_64-linux-gnu:$ORIGIN/../loop"))
                .link("host", "/usr/lib/x86_64-linux-gnu")
                .link("up", "../".repeat(20) + "usr")
                .link("loop", "loop");
        assertEquals(
                List.of("libc.so.6"),
                cli.check("rootfs:" + cli.word(tree))
                        .exits(2)
                        .subject()
                        .closure()
                        .notFound());
    }

    @Test
    void otherArchitecturesUseTheirOwnDirectoriesAndSkipForeignFiles() {
        Tree root = new Tree()
                .file("etc/os-release", "x")
                .file(
                        "usr/bin/app",
                        Elf.program()
                                .needs("libx.so.1")
                                .runpath("/opt:/opt/$PLATFORM")
                                .host(183, 64, false))
                .file("opt/libx.so.1", Elf.library("libx.so.1"))
                .file(
                        "usr/lib/aarch64-linux-gnu/libx.so.1",
                        Elf.library("libx.so.1").host(183, 64, false));
        cli.run("closure", root, "/usr/bin/app").exits(0).says("=> /usr/lib/aarch64-linux-gnu/libx.so.1  [defaults]");
        cli.run(
                        "closure",
                        root.file(
                                "opt/aarch64/libx.so.1",
                                Elf.library("libx.so.1").host(183, 64, false)),
                        "app")
                .says("[RUNPATH /opt/$PLATFORM]");
    }

    @Test
    void muslIsNotChecked() {
        Tree root = new Tree()
                .file("etc/os-release", "x")
                .file("bin/sh", Elf.program().needs("libx.so").interpreter("/lib/ld-musl-x86_64.so.1"));
        cli.run("check", root, "--fail-on", "none", "--suppress", "binary-not-checked")
                .exits(1)
                .says("not checked /bin/sh (musl)");
        cli.run("supports", "gfx90a", root).exits(1).says("unknown");
        cli.run("closure", root).exits(1);
        cli.run("diff", root, root).exits(1).says("Result: incomplete");
        cli.run("extract", root, "--entry", "/bin/sh", "--to", "out").exits(1);
        cli.run("list", root).exits(0);
        cli.run("check", root, "--exclude", "sh").exits(0);
    }

    @Test
    void wheelIsATreeAndItsChecksumsCount() {
        byte[] wheel = new Tree()
                .file("p/_c.so", Elf.hip("gfx942").needs("libx.so.1").rpath("$ORIGIN/../p.libs"))
                .file("p-1.data/platlib/p.libs/libx.so.1", Elf.library("libx.so.1"))
                .zip();
        assertEquals(
                List.of("libx.so.1"),
                cli.check(wheel).exits(0).subject().closure().resolved());
        cli.check(Out.patched(wheel, Out.indexOf(wheel, "PK\1\2") + 16, 4, 1))
                .exits(1)
                .says("p/_c.so: wrong checksum");
        cli.check(Arrays.copyOf(wheel, wheel.length - 30)).exits(1);
    }

    @Test
    void graphvizAcceptsTheGraph() throws Exception {
        Programs.require("dot");
        Tree tree = new Tree()
                .file("a\"b", Elf.program().needs("libx.so.1", "gone\\").runpath("$ORIGIN"))
                .file("libx.so.1", Elf.library("libx.so.1"));
        cli.write("g.dot", cli.run("closure", "--format", "dot", tree).exits(2).out());
        assertEquals(
                2,
                Programs.sh(work, "dot -Tplain g.dot")
                        .lines()
                        .filter(line -> line.startsWith("edge"))
                        .count());
    }
}
