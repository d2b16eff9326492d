package org.rocmaudit.internal.diff;

import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.fixtures.Oci;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.testing.CliTest;

class DiffTest extends CliTest {
    private static final byte[] BOTH = Elf.hip("gfx90a", "gfx1100").bytes();

    private static Tree tree(String top, Elf app) {
        return new Tree().file(top + "bin/app", app).file(top + "lib/libk.so.1", BOTH);
    }

    private static Elf app(String... targets) {
        return Elf.program().bundles(Gpu.bundle(targets));
    }

    @Test
    void oneBinaryLosesWhatAnotherKeeps() {
        Tree before = tree("", app("gfx90a", "gfx1100"));
        String old = cli.word(before);
        cli.run("diff", old, tree("", app("gfx1100"))).exits(2).says("lost       gfx90a\n    /bin/app: gfx90a");
        cli.run("diff", old, tree("v2/", app("gfx1100"))).exits(2).says("/v2/bin/app: gfx90a");
        cli.run("diff", old, tree("", Elf.program())).exits(2).says("/bin/app: gfx90a gfx1100");
        cli.run("diff", old, tree("", app("gfx1100")), "--entry", "libk.so.1").exits(0);
        cli.run("diff", old, tree("", app("gfx90a", "gfx1100").needs("libgone.so")))
                .exits(2)
                .says("no longer runs on gfx90a gfx1100");
    }

    @Test
    void namesAChangeOfHipsRelease() {
        Function<String, Tree> environment = release -> new Tree()
                .file("conda-meta/hip-runtime-amd-" + release + "-0.json", "{\"files\": []}")
                .file("lib/libamdhip64.so.6", Elf.library("libamdhip64.so.6"));
        cli.run("diff", environment.apply("6.3.3"), environment.apply("6.4.3"))
                .says("HIP        6.3.3 -> 6.4.3")
                .omits("nothing changed");
        cli.run("diff", environment.apply("6.4.3"), environment.apply("6.4.3"))
                .says("nothing changed")
                .omits("HIP");
        Function<String, Deb> linking =
                soname -> Deb.clean().library(Elf.hip("gfx90a", "gfx1100").needs(soname));
        cli.run("diff", linking.apply("libamdhip64.so.6"), linking.apply("libamdhip64.so.7"))
                .says("HIP        6.x -> 7.x");
    }

    @Test
    void namesANewBinaryThatStopsItAndAVariantThatWent() {
        Supplier<Tree> whole = () -> tree("", app("gfx90a", "gfx1100"))
                .file("lib/libv_gfx90a.so", Elf.hip("gfx90a"))
                .file("lib/libv_gfx1100.so", Elf.hip("gfx1100"));
        cli.run("diff", whole.get(), whole.get().file("bin/new", app("gfx1100")))
                .exits(2)
                .says("    /bin/new: gfx90a");
        cli.run("diff", whole.get(), whole.get().without("lib/libv_gfx90a.so"))
                .exits(2)
                .says("    /lib/libv_gfx90a.so: gfx90a")
                .omits("generic or SPIR-V");
        cli.run("diff", Deb.clean(), Deb.clean().library(Elf.hip("gfx90a", "gfx11-generic")))
                .exits(2)
                .says("it still runs there on generic or SPIR-V code: gfx1100");
    }

    @Test
    void fileThatMovesToAnotherPackageLosesNothing() {
        Function<String, Tree> ownedBy = owner -> {
            Tree upload = new Tree();
            for (String name : List.of("one", "two")) {
                Deb deb = new Deb(name);
                upload.file(name + ".deb", (name.equals(owner) ? deb.file("usr/lib/libk.so.1", BOTH) : deb).bytes());
            }
            return upload;
        };
        cli.run("diff", ownedBy.apply("one"), ownedBy.apply("two"))
                .exits(0)
                .says("no target is lost")
                .omits("no longer ships");
        cli.run("diff", ownedBy.apply("one"), ownedBy.apply("none"))
                .exits(2)
                .says("1 of 2 packages or inputs changed")
                .omits("two");
    }

    @Test
    void namesTheLibrariesThatAreNoLongerShipped() {
        Tree before = tree("", app("gfx90a")).file("lib/libdrm.so.2.4", Elf.library("libdrm.so.2"));
        cli.run("diff", before, tree("", app("gfx90a"))).exits(0).says("no longer ships libdrm.so.2\n");
    }

    private static Oci image(Elf library, Elf app) {
        return new Oci()
                .layer(
                        "COPY",
                        new Tree()
                                .file("etc/os-release", "ID=test")
                                .file("usr/bin/app", app)
                                .file("usr/share/k.co", Gpu.bundle("gfx90a", "gfx1100"))
                                .file("usr/lib/libk.so.1", library)
                                .file("var/lib/dpkg/status", "Package: app\nVersion: 1\n\nPackage: libk1\nVersion: 1\n")
                                .file("var/lib/dpkg/info/app.list", "/usr/share/k.co\n")
                                .file("var/lib/dpkg/info/libk1.list", "/usr/lib/libk.so.1\n"));
    }

    @Test
    void namesBothSidesAndJoinsTheModesOfATarget() {
        cli.run(
                        "diff",
                        new Deb("one").library(Elf.hip("gfx90a:xnack-", "gfx90a:xnack+")),
                        new Deb("two").library(Elf.hip("gfx90a")))
                .says("one 1.0-1 -> two 1.0-1\n", "gfx90a (all modes)")
                .omits("0 B");
    }

    @Test
    void aRuntimeLosesAGpuThoughAnotherFileNeverHadIt() {
        Function<String, Tree> system = file -> new Tree()
                .file(
                        "lib/libhsa-runtime64.so." + file,
                        Elf.library("libhsa-runtime64.so.1").bundles(Gpu.bundle("gfx1100", "gfx1200")))
                .file("lib/plain.so", Elf.library("plain.so").bundles(Gpu.bundle("gfx1100")));
        cli.run("diff", system.apply("1.15.0"), system.apply("1.13.0")).exits(2).says("1.13.0: gfx1100 gfx1200");
    }

    @Test
    void aStoredReportLosesNoGpuThatItsHipNeverSupported() {
        String library =
                cli.word(Elf.library("libk.so.1").needs("libamdhip64.so.6").bundles(Gpu.bundle("gfx1100", "gfx1250")));
        String earlierTable = cli.write("t", "runtime hip 6.x gpus+=gfx1250");
        cli.run("check", library, "--target-table", earlierTable, "--output", "json=old.json")
                .says("runs on    gfx1100 gfx1250");
        cli.run("diff", "old.json", library).exits(0);
    }

    @Test
    void aCompilerLosesNoGpuThatItsRuntimeNeverHad() {
        Function<String, Tree> environment = release -> new Tree()
                .file("conda-meta/hip-runtime-amd-" + release + "-0.json", "{\"files\": []}")
                .file("lib/libamdhip64.so.6", Elf.library("libamdhip64.so.6"))
                .file("lib/libamd_comgr.so.3", Elf.library("libamd_comgr.so.3").mentions(ElfFacts.COMGR_CALL))
                .file(
                        "lib/libhsa-runtime64.so.1",
                        Elf.library("libhsa-runtime64.so.1").bundles(Gpu.bundle("gfx1100", "gfx1200")));
        cli.run("diff", environment.apply("6.4.3"), environment.apply("6.0.2"))
                .exits(2)
                .says("tree1 -> tree2\n", "no longer runs on gfx1200\n");
    }

    @Test
    void aSystemsPackagesShareItsSummary() {
        String image = cli.word(image(Elf.library("libk.so.1").bundles(Gpu.bundle("gfx1100")), Elf.program()));
        cli.run("check", image, "--expect", "gfx90a")
                .exits(2)
                .says("packages   app, libk1;")
                .omits(": passed");
        cli.run("check", image, "--expect", "gfx90a", "--verbose").exits(2).says("libk1 1: passed");
    }

    @Test
    void slimmedCopyIsSummedUp() {
        Elf library = Elf.library("libk.so.1").bundles(Gpu.bundle("gfx1100"));
        String old = cli.word(image(library, Elf.program()));
        cli.run("extract", old, "--target", "gfx1100", "--to", "oci:slim:whole")
                .exits(0)
                .says("--thin removes that");
        cli.run("extract", old, "--target", "gfx1100", "--thin", "--to", "oci:slim:all")
                .exits(0)
                .omits("--thin");
        cli.run("extract", old, "--target", "gfx1100", "--thin", "--entry", "k.co", "--to", "oci:slim:part")
                .exits(0);
        cli.run("diff", old, "oci:slim:all")
                .exits(2)
                .says("oci:slim:all is a slimmed copy of", "runs on    gfx1100\n  dropped    all code for gfx90a\n")
                .omits("removed");
        cli.run("diff", old, "oci:slim:part")
                .exits(2)
                .says("slimmed copy", "removed    libk1\n", "all code for gfx90a\n")
                .omits("absent");
        cli.run("diff", "oci:slim:all", old).exits(0).omits("slimmed");
        cli.run("diff", old, old).exits(0).omits("slimmed");
        cli.run("diff", image(library, app("gfx90a", "gfx1100", "gfx942")), image(library, app("gfx1100")))
                .exits(2)
                .says("/usr/bin/app: gfx90a gfx942")
                .omits("slimmed");
    }

    @Test
    void failOnCountsOnlyNewPlaces() {
        Elf unsafe = Elf.program().runpath("lib");
        String one = cli.word(new Tree().file("a", unsafe));
        String two = cli.word(new Tree().file("a", unsafe).file("b", unsafe));
        cli.run("diff", one, two).exits(0);
        cli.run("diff", one, two, "--fail-on", "error").exits(2).says("new        error rpath-unsafe /b");
        cli.run("diff", two, one, "--fail-on", "info").exits(0).says("gone       error rpath-unsafe /b");
    }

    @Test
    void indexOnlyReportsCompareWhatIsDeclared() {
        BiFunction<String, String, String> index = (name, declared) -> {
            cli.run(
                            "archive",
                            new Tree()
                                    .file(
                                            "a.deb",
                                            Deb.clean().declares(declared).bytes()),
                            "--index-only",
                            "--output",
                            "json=" + name)
                    .exits(0);
            return name;
        };
        cli.run("diff", index.apply("old", "gfx90a gfx1100"), index.apply("new", "gfx1100"))
                .exits(2)
                .says("only declared targets were compared", "lost       gfx90a");
        cli.run("diff", "new", "old").exits(0).says("gained     gfx90a");
        cli.run("diff", "old", Deb.clean()).exits(0).says("nothing changed");
    }

    @Test
    void savedReportMustHaveTheSameEntries() {
        String input = cli.word(tree("", app("gfx90a")));
        cli.check(input, "--output", "json=whole.json");
        cli.check(input, "--entry", "app", "--output", "json=part.json");
        cli.run("diff", "part.json", input, "--entry", "app").exits(0);
        cli.run("diff", "whole.json", input, "--entry", "app").exits(1).says("whole.json was audited with no --entry");
    }
}
