package org.rocmaudit.internal.audit;

import org.junit.jupiter.api.Test;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.internal.testing.Programs;

/** Which calls of rocm-target-arch a build is held against. */
class TargetListCallsTest extends InSourcePackage {
    @Test
    void aBranchThatMayNotBeTakenDemandsNothingOfItsOwn() {
        String forUbuntu = "ifeq ($(VENDOR),Ubuntu)\nLIST = $(shell rocm-target-arch --dist next)\n";
        source("pkg-rocm-tools", "", "ifdef HIP\nLIST = $(shell rocm-target-arch)\nendif");
        // Only the add-on can show that the branch was not taken, and so that no GPU code was asked for.
        cli.check(withoutHip()).exits(2);
        cli.write("debian/libdemo1/DEBIAN/control", withoutHip().control());
        cli.write("debian/.debhelper/rocm-audit/settings", "");
        cli.check(withoutHip()).exits(0);
        source("pkg-rocm-tools", "", forUbuntu + "else\nLIST = $(shell rocm-target-arch --reduce)\nendif");
        cli.check(built(Deb.clean())).exits(0).says("Not all of these list gfx1201 gfx90a gfx1100");
        source("pkg-rocm-tools", "", "ifdef A\nL = `rocm-target-arch`\nelse\nL = `rocm-target-arch --reduce`\nendif");
        cli.check(built(Deb.clean())).exits(0).says("Not all of these list gfx942,");
        cli.check(withoutHip()).exits(2);
    }

    @Test
    void theCallsThatTheAddOnSawWinOverTheRulesAndTheEnvironment() {
        cli.write("debian/libdemo1/DEBIAN/control", built(Deb.clean()).control());
        cli.write("debian/.debhelper/rocm-audit/calls", "\t--sep ; --dist=next\n");
        cli.env("ROCM_TARGET_ARCH_FIXED", "gfx90a")
                .check(built(Deb.clean()))
                .exits(2)
                .says("cannot run on gfx1201");
        cli.write("debian/.debhelper/rocm-audit/calls", "gfx1100\t\n");
        cli.check(built(Deb.clean())).exits(0).says("drops gfx90a gfx942");
        cli.write("debian/.debhelper/rocm-audit/calls", "\t\n\t--reduce\n");
        cli.check(built(Deb.clean())).exits(2).says("cannot run on gfx942");
        // This package was built elsewhere, so the notes are not about it.
        Deb other = built(Deb.clean()).field("Installed-Size", "7");
        cli.env("ROCM_TARGET_ARCH_FIXED", "").check(other).exits(2).says("cannot run on gfx942");
    }

    @Test
    void neitherTheNotesNorARelativeEntryOfPathRunTheSourcesPrograms() throws Exception {
        cli.write("bin/rocm-target-arch", "#!/bin/sh\nhelper || echo gfx942\n");
        cli.write("helper", "#!/bin/sh\necho gfx90a\n");
        String notes = work + "/debian/.debhelper/rocm-audit";
        Programs.sh(work, "chmod +x helper; install -D helper " + notes + "/rocm-target-arch");
        cli.env("PATH", notes + ":.::" + work + "/bin")
                .check(built(Deb.clean()))
                .exits(2);
    }

    @Test
    void aSuiteWithoutAListGetsThatOfUnstableAndAWarning() {
        source("pkg-rocm-tools", ASKS, "LIST = $(shell rocm-target-arch --dist next-proposed)");
        cli.check(built(Deb.clean())).exits(0).says("rocm-target-arch: WARNING: no data");
        cli.env("PATH", "").check(built(Deb.clean())).exits(2).says("no list for next-proposed", "gfx803");
        cli.check(Deb.clean(), "--dist", "resolute-proposed").exits(2).says("no list for resolute-proposed", "gfx803");
        cli.check(Deb.clean(), "--dist", "resolut").exits(1);
    }
}
