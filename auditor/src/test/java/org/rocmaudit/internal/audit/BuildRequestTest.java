package org.rocmaudit.internal.audit;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.rocmaudit.fixtures.CodeObject;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.internal.testing.Cli;

/** A check inside a source package. The autopkgtests do the same with the real pkg-rocm-tools. */
class BuildRequestTest extends InSourcePackage {
    @Test
    void aTargetThatWasAskedForAndNotBuiltFails() {
        cli.run("check", built(Deb.clean())).exits(2).says("cannot run on gfx942", "asked by   rocm-target-arch;");
        cli.env("ROCM_TARGET_ARCH_FIXED", "gfx1100")
                .run("check", built(Deb.clean()))
                .exits(0);
    }

    @Test
    void theBuildSaysWhichTargetsTheVariableDropped() {
        cli.env("ROCM_TARGET_ARCH_FIXED", "gfx1100")
                .check(built(Deb.clean()))
                .exits(0)
                .says("ROCM_TARGET_ARCH_FIXED drops gfx90a gfx942 from");
        cli.env("ROCM_TARGET_ARCH_FIXED", "gfx90a gfx9-4-generic gfx1100")
                .check(built(Deb.clean()))
                .omits("drops");
        cli.env("PATH", "")
                .env("ROCM_TARGET_ARCH_FIXED", "gfx1100")
                .check(built(Deb.clean()))
                .exits(0)
                .says("drops gfx803 gfx900");
    }

    @Test
    void aPackageThatLinksLibrariesNeedsDepends() {
        Supplier<Deb> linking =
                () -> built(Deb.clean().library(Elf.hip("gfx90a", "gfx1100").needs("libc.so.6")));
        assertEquals(
                List.of("depends-missing"),
                cli.check(linking.get(), "--expect", "gfx90a").exits(2).rules());
        cli.check(linking.get().field("Pre-Depends", "libc6"), "--expect", "gfx90a")
                .exits(0);
        cli.check(
                        built(Deb.clean())
                                .file(
                                        "usr/bin/demo",
                                        Elf.program().needs("libdemo.so.1").bytes()),
                        "--expect",
                        "gfx90a")
                .exits(0);
    }

    @Test
    void neitherAnEntryNorASuffixOfCiTurnsItOff() {
        cli.check(built(Deb.clean()), "--entry", "libdemo.so.1").exits(2);
        cli.check(built(Deb.clean()).field("Version", "1:1.0-1+salsaci+20261225+7"))
                .exits(2);
    }

    @Test
    void aBinNmuIsStillThisSourcesBuild() {
        cli.write("debian/changelog", "demo (1:1.0-1+b2) unstable; urgency=low, binary-only=yes\n");
        cli.check(Deb.clean().field("Source", "demo (1:1.0-1)").field("Version", "1:1.0-1+b2"))
                .exits(2);
    }

    @Test
    void packagesOfAnotherSourceOrVersionAreLeftAlone() {
        cli.write("debian/control", "not control data");
        cli.check(Deb.clean()).exits(0);
        cli.check(built(Deb.clean()).field("Version", "1:1.0-10")).exits(0).says("is not the one in debian/changelog");
        cli.check(built(Deb.clean())).exits(1).says("debian/control", "line 1");
    }

    @Test
    void theToolGetsTheOptionsOfTheRules() {
        source("pkg-rocm-tools", ASKS, "LIST = $(shell rocm-target-arch \\\n --reduce --sep ';')");
        cli.check(built(Deb.clean())).exits(0);
        source("pkg-rocm-tools", ASKS, "# rocm-target-arch --reduce\nLIST = `rocm-target-arch --dist=next` --reduce");
        cli.check(built(Deb.clean())).exits(2).says("cannot run on gfx1201");
        source("pkg-rocm-tools", ASKS, "LIST = $(shell rocm-target-arch --dist other)");
        cli.check(built(Deb.clean())).exits(1).says("'rocm-target-arch --dist other' failed with status 2");
    }

    @Test
    void aMaintainersOwnListTakesThePlaceOfTheDistributions() {
        cli.check(built(Deb.clean()), "--expect", "gfx90a gfx1100").exits(0);
        cli.check(built(Deb.clean()), "--expect", "gfx906").exits(2).omits("rocm-target-arch");
        source("pkg-rocm-tools", "XB-" + Deb.FIELD + ": gfx90a gfx1100\n", "");
        cli.check(built(Deb.clean())).exits(0);
    }

    @Test
    void aBuildWithoutHipFailsWithOrWithoutTheField() {
        assertEquals(
                List.of("field-unfilled", "expected-target-missing"),
                cli.check(withoutHip()).exits(2).rules());
        source("pkg-rocm-tools", "", "LIST = $(shell rocm-target-arch)");
        assertEquals(
                List.of("expected-target-missing"),
                cli.check(withoutHip()).exits(2).rules());
        source("pkg-rocm-tools", "", "include debian/rocm.mk");
        cli.write("debian/rocm.mk", "LIST = $(shell rocm-target-arch)");
        cli.check(withoutHip()).exits(2);
        source("hipcc", ASKS, "");
        assertEquals(List.of("field-unfilled"), cli.check(withoutHip()).exits(2).rules());
    }

    @Test
    void aFieldInTheSourceStanzaFails() {
        for (String prefix : List.of("XB-", "XBS-", "XS-", "")) {
            source("hipcc\n" + ASKS.replace("XB-", prefix), "", "");
            assertEquals(
                    List.of("field-misplaced"), cli.check(withoutHip()).exits(2).rules());
            cli.check(built(Deb.clean())).exits(2).says("belongs in the stanza of each binary package");
        }
    }

    @Test
    void whatWasNeverMeantForAGpuPasses() {
        cli.check(built(new Deb("demo-doc").file("usr/share/x", new byte[1]).field("Architecture", "all")))
                .exits(0);
        source("pkg-rocm-tools", "", "test:\n\trocm-test-launcher ./test");
        cli.check(withoutHip()).exits(0);
    }

    @Test
    void anOwnListAsksNothingOfManualsThatAreBuiltAlone() {
        Deb manual = built(new Deb("demo-doc").file("usr/share/x", new byte[1]).field("Architecture", "all"));
        cli.check(manual, "--expect", "gfx90a").exits(0);
        cli.check(withoutHip(), "--expect", "gfx90a").exits(2).says("has nothing that runs on");
    }

    @Test
    void aLibraryThatIsBehindGetsTheAdviceToReduce() {
        Deb wrapper = built(Deb.clean()
                .library(Elf.library("libdemo.so.1").needs("librocrand.so.1"))
                .field("Depends", "librocrand1"));
        Deb library = new Deb("librocrand1")
                .file(
                        Deb.LIB + "librocrand.so.1",
                        Elf.library("librocrand.so.1")
                                .bundles(Gpu.bundle("gfx90a", "gfx1100"))
                                .bytes());
        cli.check(wrapper, "--with", library).exits(2).says("cannot run on gfx942", "--reduce' leaves");
        cli.check(built(Deb.clean())).exits(2).omits("--reduce");
    }

    @Test
    void aFieldWithoutItsPrefixIsNamedAsThat() {
        for (String prefix : List.of("", "XS-")) {
            source("pkg-rocm-tools", ASKS.replace("XB-", prefix), "");
            cli.check(built(Deb.clean().declares(null)), "--expect", "gfx90a")
                    .exits(2)
                    .says("without the prefix XB-")
                    .omits("nothing set");
        }
    }

    @Test
    void anArchitectureOrProfileWithoutRocmPasses() {
        source("pkg-rocm-tools (>= 0.8) [amd64 arm64] <!pkg.demo.norocm>", ASKS, "");
        cli.check(withoutHip()).exits(2);
        cli.check(withoutHip().field("Architecture", "s390x"), "--expect", "gfx90a")
                .exits(0);
        cli.env("DEB_BUILD_PROFILES", "nocheck pkg.demo.norocm")
                .check(withoutHip())
                .exits(0);
    }

    @Test
    void theBundledListsStandInForAnAbsentTool() {
        cli.env("PATH", "").check(built(Deb.clean())).exits(2).says("own copy of the list for unstable", "gfx803");
        source("pkg-rocm-tools", ASKS, "LIST = $(shell rocm-target-arch --reduce)");
        cli.check(built(Deb.clean())).exits(0).says("--reduce', which is not installed");
        cli.env("ROCM_TARGET_ARCH_FIXED", "gfx90a gfx942")
                .check(built(Deb.clean()))
                .exits(2)
                .says("cannot run on gfx942");
    }

    @Test
    void itSaysWhenThereIsNoListToHoldTheBuildAgainst() {
        source("hipcc", ASKS, "");
        cli.check(built(Deb.clean())).exits(0).says("nothing says which targets this build asked for");
    }

    @Test
    void aSubstvarThatNothingSetIsOneFinding() {
        Cli.Run run = cli.check(built(Deb.clean().declares(null)), "--expect", "gfx90a")
                .says("nothing set the substvar");
        assertEquals(List.of("field-unfilled"), run.rules());
    }

    @Test
    void aSpelledOutFieldThatDpkgDropsFailsToo() {
        for (String prefix : List.of("", "XS-")) {
            source("pkg-rocm-tools", prefix + Deb.FIELD + ": gfx90a gfx942 gfx1100\n", "");
            cli.check(built(Deb.clean().declares(null))).exits(2).says("without the prefix XB-");
            cli.check(withoutHip()).exits(2).says("without the prefix XB-");
        }
    }

    @Test
    void aFieldForTheSourcePackageSaysNothingOfTheBinaries() {
        String forTheSource = "XS-" + Deb.FIELD + ": gfx90a gfx1100";
        source("pkg-rocm-tools\n" + forTheSource, "", "");
        cli.check(built(Deb.clean().declares(null)))
                .exits(2)
                .says("cannot run on gfx942")
                .omits("without the prefix");
        source("pkg-rocm-tools", forTheSource + "\nXB-" + Deb.FIELD + ": gfx90a gfx1100\n", "");
        cli.check(built(Deb.clean())).exits(0);
    }

    @Test
    void anOwnListAsksNothingOfACpuToolWhereAnotherPackageHasTheField() {
        source("pkg-rocm-tools", ASKS + "\nPackage: demo-tools\n", "");
        Deb tool = built(new Deb("demo-tools").library(Elf.library("libdemo.so.1")));
        cli.check(tool, "--expect", "gfx90a").exits(0);
        cli.check(withoutHip(), "--expect", "gfx90a").exits(2);
        source("pkg-rocm-tools", "\nPackage: demo-tools\n", "");
        cli.check(tool, "--expect", "gfx90a").exits(2).says("has nothing that runs on");
    }

    @Test
    void withAnEntryEachPackageKeepsWhatWasAskedOfIt() {
        source("pkg-rocm-tools", "XB-" + Deb.FIELD + ": gfx90a gfx1100\n\nPackage: libfull1\n" + ASKS, "");
        Deb full = built(new Deb("libfull1")
                .declares("gfx90a")
                .file(
                        Deb.LIB + "libfull.so.1",
                        Elf.library("libfull.so.1")
                                .bundles(Gpu.bundle("gfx90a"))
                                .bytes()));
        cli.check(built(Deb.clean()), full, "--entry", "libdemo.so.1").exits(0);
        cli.check(built(Deb.clean()), full, "--entry", "libfull.so.1").exits(2).says("cannot run on gfx942");
        source("pkg-rocm-tools [arm64]", ASKS, "");
        cli.check(withoutHip(), "--expect", "gfx90a", "--entry", "libdemo.so.1").exits(0);
    }

    @Test
    void anEntryLeavesTheFieldAlone() {
        cli.check(built(Deb.clean().declares(null)), "--expect", "gfx90a", "--entry", "libdemo.so.1")
                .exits(0);
    }

    @Test
    void aToolThatNeedsNoGpuCodeStillAnswersForTheLibrariesThatItLoads() {
        source("pkg-rocm-tools", ASKS + "\nPackage: demo-tools\n", "");
        Deb tool = built(new Deb("demo-tools")
                .library(Elf.library("libdemo.so.1").needs("libother.so.1"))
                .field("Depends", "libother1"));
        Deb library = new Deb("libother1")
                .file(
                        Deb.LIB + "libother.so.1",
                        Elf.library("libother.so.1")
                                .bundles(Gpu.bundle("gfx90a"))
                                .bytes());
        cli.check(tool, "--expect", "gfx90a", "--with", library).exits(0);
        cli.check(tool, "--expect", "gfx942", "--with", library).exits(2).says("loads libother.so.1");
        cli.check(tool, "--with", library)
                .exits(2)
                .says("loads libother.so.1", "rocm-target-arch; to use another list");
        source("pkg-rocm-tools", "XB-" + Deb.FIELD + ": gfx90a\n\nPackage: demo-tools\n", "");
        cli.check(tool, "--with", library).exits(0);
    }

    @Test
    void withAnEntryASpelledOutFieldIsStillWhatWasAskedFor() {
        String asked = "gfx90a gfx942 gfx1100";
        source("pkg-rocm-tools", "XB-" + Deb.FIELD + ": " + asked + "\n", "");
        cli.check(built(Deb.clean().declares(asked)), "--entry", "libdemo.so.1")
                .exits(2)
                .says("cannot run on gfx942");
        assertEquals(
                List.of("declared-target-missing"),
                cli.check(built(Deb.clean().declares(asked))).rules());
    }

    @Test
    void nooptIsNoFault() {
        Deb slow = built(new Deb("libdemo1")
                .declares("gfx90a")
                .file("k.co", CodeObject.of("gfx90a", "a").unoptimised().bytes()));
        cli.check(slow, "--expect", "gfx90a").says("gpu-code-unoptimised");
        cli.env("DEB_BUILD_OPTIONS", "parallel=2 noopt")
                .check(slow, "--expect", "gfx90a")
                .omits("unoptimised");
    }

    @Test
    void aWrapperDoesNotDoWhereOwnKernelsAreDemanded() {
        Deb wrapper = built(Deb.clean().library(Elf.library("libdemo.so.1").needs("librocrand.so.1")));
        Deb manual = built(new Deb("demo-doc").file("usr/share/x", new byte[1]));
        cli.run("check", wrapper, "--own-kernels", "libdemo*").says("error own-kernels-missing libdemo1");
        cli.check(Deb.clean(), new Deb("libdemo1-dbgsym"), "--own-kernels", "libdemo*")
                .exits(0);
        cli.check(manual, "--own-kernels", "libdemo1").exits(0);
        cli.check(manual, "--own-kernels", "libdmo1").exits(1).says("matches no package");
        source("pkg-rocm-tools [arm64]", ASKS, "");
        cli.check(withoutHip(), "--own-kernels", "libdemo1").exits(0);
    }
}
