package org.rocmaudit.internal.judge;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.fixtures.Oci;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.testing.Cli;
import org.rocmaudit.internal.testing.CliTest;
import org.rocmaudit.internal.testing.Suite;

/** An error needs certainty that ld.so would be asked to load the file, and would fail. */
class SoundPackagesTest extends CliTest {
    private static final Deb LIBC = new Deb("libc6")
            .file(Deb.LIB + "libc.so.6", Elf.library("libc.so.6").bytes());

    private static Deb with(String path, Elf elf) {
        return new Deb("tool").field("Depends", "libc6").file(path, elf.bytes());
    }

    private Cli.Run check(Deb deb, Object... more) {
        return cli.check(deb, "--with", LIBC, List.of(more));
    }

    private static Elf plugin() {
        return Elf.library("db.so").needs("libgone.so.1");
    }

    @Test
    void privatePartWithoutGpuCodeMayLackALibrary() {
        for (Deb deb : List.of(
                with("usr/lib/tool/db.so", plugin()),
                with("usr/lib/tool/auth", Elf.program().needs("libgone.so.1")))) {
            assertEquals(List.of("plugin-needs-host"), check(deb).exits(0).rules());
        }
        check(with("usr/lib/tool/db.so", plugin()), "--entry", "db.so").exits(2);
    }

    @Test
    void whatIsPublicOrForAGpuMayNot() {
        Elf program = Elf.program().needs("libgone.so.1");
        for (Deb deb : List.of(
                with(Deb.LIB + "db.so", plugin()),
                with("usr/lib/tool/db.so", plugin()).link(Deb.LIB + "db.so", "../tool/db.so"),
                with("opt/tool/db.so", plugin()),
                with("usr/lib/python3/db.so", plugin().defines("PyInit_db")),
                with("usr/lib/tool/db.so", plugin().bundles(Gpu.bundle("gfx90a"))),
                with("usr/lib/tool/db.so", Elf.library("db.so").needs("librocblas.so.4")),
                with("usr/sbin/auth", program),
                with("usr/lib/tool/auth", program).link("usr/bin/auth", "../lib/tool/auth"),
                with("usr/lib/tool/db.so", plugin())
                        .file(
                                "usr/bin/tool",
                                Elf.program()
                                        .needs("db.so")
                                        .runpath("/usr/lib/tool")
                                        .bytes()))) {
            check(deb).exits(2).says("library-not-found");
        }
    }

    @Test
    void privateLibraryMayGetItsSiblingFromAHostInAnotherPackage() {
        byte[] sibling = Elf.library("libgone.so.1").bytes();
        check(with("usr/lib/tool/db.so", plugin()).file("usr/lib/tool/libgone.so.1", sibling))
                .exits(0);
        check(with("usr/lib/tool/sub/db.so", plugin().runpath("$ORIGIN/../.."))
                        .file("usr/lib/tool/libgone.so.1", sibling))
                .exits(2);
        check(with("usr/lib/tool/auth", Elf.program().needs("libgone.so.1")).file("usr/lib/tool/libgone.so.1", sibling))
                .exits(2);
    }

    @Test
    void installedSystemIsAsQuietAsItsPackages() {
        Tree system = new Tree()
                .file("var/lib/dpkg/status", "")
                .file("usr/lib/tool/db.so", plugin())
                .file("usr/lib/tool/auth", Elf.program().needs("libgone.so.1"))
                .file("var/lib/dpkg/info/tool.list", "/usr/lib/tool/db.so\n/lib/tool/auth\n");
        cli.check(system).exits(0);
        cli.check(new Oci().layer("COPY", system).setting("Cmd", "['/usr/lib/tool/auth']"))
                .exits(2);
        cli.check(system.file("usr/lib/tool/unowned.so", plugin())).exits(2);
    }

    @Test
    void crossSysrootIsNotLoaded() {
        Elf foreign = Elf.library("libm.so.6").host(183, 64, false).needs("libc.so.6");
        byte[] libc = Elf.library("libc.so.6").host(183, 64, false).bytes();
        Deb deb = with("usr/aarch64-linux-gnu/lib/libm.so.6", foreign)
                .file("usr/aarch64-linux-gnu/lib/libc.so.6", libc)
                .field("Architecture", "all");
        assertEquals(List.of(), check(deb).exits(0).says("another architecture").rules());
        check(with("usr/aarch64-linux-gnu/bin/ld", Elf.program().needs("libgone.so.1")))
                .exits(2);
    }

    @Test
    void firmwareIsNotForLdSo() {
        Tree boot = new Tree()
                .file("boot/chain.c32", Elf.library("chain.c32").needs("libutil.c32"))
                .file("share/uboot.elf", Elf.program())
                .mode("share/uboot.elf", 0644);
        assertEquals(List.of(), cli.check(boot).exits(0).says("not for ld.so").rules());
        cli.check(boot, "--entry", "chain.c32").exits(2);
        cli.check(boot.file("bin/static", Elf.program()).mode("bin/static", 0644))
                .exits(2);
    }

    @ParameterizedTest
    @CsvSource({
        "ln -s ../lib32/ld.so.2 \"$DPKG_ROOT/usr/lib/ld.so.2\", 0",
        "[ -h x ] || ln -sf /usr/lib32/ld.so.2 /usr/lib/ || true, 0",
        "# ln -s ../lib32/ld.so.2 /usr/lib/ld.so.2, 2",
        "ln -s ../lib32/ld.so.2 $UNKNOWN/ld.so.2, 2",
        "ln -s ../lib32/other /usr/lib/ld.so.2, 2",
        "echo run: ln -sf /usr/lib32/ld.so.2 /usr/lib/, 2",
        "test x && ln -sf /usr/lib32/ld.so.2 /usr/lib, 0",
        "abort-upgrade) true && ln -s ../lib32/ld.so.2 /usr/lib/ld.so.2 ;;, 2"
    })
    void postinstMayMakeALink(String line, int exit) {
        Deb deb = with("usr/bin/tool", Elf.program().interpreter("/lib/ld.so.2"))
                .file("usr/lib32/ld.so.2", Elf.library("ld.so.2").bytes());
        check(deb.postinst("#!/bin/sh\n  " + line + "\n")).exits(exit);
    }

    @Test
    void archiveNamesThePackageThatShipsWhatIsMissed() {
        Suite suite =
                new Suite().with(LIBC).with(with("usr/bin/tool", Elf.program().needs("libgone.so.1")));
        cli.run("check", "apt:tool", suite.asMirror(cli))
                .exits(2)
                .says("shipped by", "libgone1 (in /usr/lib/private), other");
    }

    @Test
    void alternativeThatCannotBeInstalledIsPassedOver() {
        Suite suite = new Suite()
                .with(LIBC)
                .with(new Deb("tool").field("Depends", "old-dev"))
                .with(new Deb("old-dev").field("Depends", "libc6 (= 0.1)"));
        cli.run("check", "apt:tool", suite.asMirror(cli)).exits(2).says("dependency-uninstallable");
        cli.run(
                        "check",
                        "apt:tool",
                        suite.with(new Deb("new-dev").field("Provides", "old-dev"))
                                .asMirror(cli))
                .exits(0);
    }

    @Test
    void underlinkedRocmSymbolIsUndefinedWithoutGlibcToo() {
        Supplier<Elf> caller = () ->
                Elf.library("libcaller.so").needs("libc.so.6", "libdrm.so.2").calls("rsmi_init", "printf");
        Tree tree = new Tree()
                .file("libcaller.so", caller.get())
                .file("librocm_smi64.so.7", Elf.library("librocm_smi64.so.7").defines("rsmi_init"));
        cli.check(tree).exits(2).says("symbol-undefined", "rsmi_init").omits("printf");
        cli.check(tree.file(
                        "app", Elf.program().needs("libcaller.so", "libc.so.6").runpath("$ORIGIN")))
                .exits(2);
        cli.check(tree.file(
                        "app",
                        Elf.program()
                                .needs("libcaller.so", "librocm_smi64.so.7", "libc.so.6")
                                .runpath("$ORIGIN")))
                .exits(0);
        cli.check(new Tree().file("libcaller.so", caller.get().needs("libunknown.so.1")), "--only", "symbol-undefined")
                .exits(0);
        cli.check(new Tree().file("gpu_rsmi.so", caller.get())).exits(0);
        cli.check(with("usr/lib/tool/libcaller.so", caller.get())).exits(0);
        cli.check(with(Deb.LIB + "libcaller.so", caller.get())).exits(2);
    }
}
