package org.rocmaudit.internal.archive;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Gpu;

/** Plans that hold only steps that can help. */
class RebuildPlanTest extends TwoSuites {
    @Test
    void planBeginsWithTheRuntimeThatRefusesTheGpuAndLeavesCruftOut() {
        String plan = sid.archive(cli, "--expect", "gfx950", "--format", "nmu")
                .says(
                        "# needs a source upload for gfx950: pkg-rocm-tools",
                        "nmu spfft_1.0-1 . amd64 arm64 .",
                        "dw spfft_1.0-1 . arm64 . unstable . -m \"libfft-dev (>> 6.4.3-5), libamdhip64-dev (>> 6.4.3-5+b1), pkg-rocm-tools (>> 1.0-1)\"",
                        "dw net_1.0-1 . amd64 . unstable . -m \"libamdhip64-dev (>> 6.4.3-5), pkg-rocm-tools (>> 1.0-1)\"")
                .omits("5.7-1")
                .out();
        assertEquals(
                "# needs a source upload for gfx950: hipamd (HIP 6.4.3 does not support gfx950)",
                plan.lines().skip(1).findFirst().orElseThrow());
        sid.archive(cli, "--expect", "gfx942", "--format", "nmu")
                .omits("hipamd")
                .omits("libamdhip64-dev");
    }

    @Test
    void savedPlanUploadsRocrBeforeHip() {
        String json = sid.archive(cli, "--expect", "gfx950", "--format", "json").out();
        String rocr =
                "{\"source\": \"rocr\", \"version\": \"1\", \"runtime\": \"ROCr 6.4.3\", \"gpus\": [\"gfx950\"]},";
        String saved = cli.write("saved.json", json.replace("\"refusals\": [", "\"refusals\": [" + rocr));
        cli.run("merge", saved, "--format", "nmu")
                .says("rocr (ROCr 6.4.3 does not support gfx950)\n# needs a source upload for gfx950: hipamd");
    }

    @Test
    void aListOfItsOwnIsSeenWhateverIsExpected() {
        sid.with(user("libown0", "own", "libamdhip64-6", "gfx9-generic", "gfx1201"))
                .source("own", TOOLS)
                .with(user("libmore0", "more", "libamdhip64-6", "gfx900", "gfx1100", "gfx1201"))
                .source("more", TOOLS);
        for (String expected : List.of("gfx942", "gfx942,gfx1201", "gfx900,gfx1100,gfx942")) {
            sid.archive(cli, "--expect", expected, "--format", "nmu")
                    .says("own (it keeps a list of targets of its own)", "nmu more_");
        }
    }

    @Test
    void aTargetThatWasBuiltIsLackingForItsOwnReason() {
        sid.with(dev("libown0", "own", "1.0-1", "libamdhip64-6")
                        .file(
                                Deb.LIB + "libown0.so",
                                Elf.library("libown0.so")
                                        .bundles(Gpu.bundle("gfx1100", "gfx1201"), Gpu.bundle("gfx1100"))
                                        .bytes()))
                .source("own", TOOLS);
        sid.archive(cli, "--expect", "gfx942,gfx1201", "--format", "nmu")
                .says("own (for gfx942, it keeps a list of targets of its own; for gfx1201, libown0.so: ");
    }

    @Test
    void cruftGetsARemovalRequestAndItsUsersABug() {
        sid.archive(cli, "--format", "bugs")
                .says(
                        "Subject: RM: libamdhip64-5 -- NBS; hipamd no longer builds it\n",
                        "\n\nPackage: ftp.debian.org\n",
                        "needed by: libold0 (uninstallable already)",
                        "Subject: old: libold0 cannot be installed\n",
                        "libamdhip64-5 is no longer built")
                .omits("Source: hipamd");
        sid.archive(cli, "--format", "bugs", "--overrides", cli.write("o", "libamdhip64-5: no-longer-built"))
                .omits("RM: ");
        sid.named("testing").archive(cli, "--format", "bugs").omits("RM: ");
    }

    @Test
    void aPackageOfTheBaseSuiteKeepsItsBackend() {
        sid.with(new Deb("chat").field("Suggests", "libnet0"));
        cli.run(
                        "supports",
                        "gfx900",
                        "apt:chat",
                        "--mirror",
                        sid.write(cli),
                        "--allow-unsigned",
                        "--suite",
                        "experimental",
                        "--base-suite",
                        "sid")
                .exits(0)
                .says("has its GPU code in libnet0");
    }
}
