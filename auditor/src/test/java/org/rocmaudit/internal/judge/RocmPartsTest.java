package org.rocmaudit.internal.judge;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.testing.CliTest;

/** Parts of ROCm that are absent, out of reach or from another release. */
class RocmPartsTest extends CliTest {
    private static final String COMGR = "libamd_comgr.so.2";
    private static final String HIP = "libamdhip64.so.6";
    private static final String HIPRTC = "libhiprtc.so.6";

    private static Elf opening(String soname, String library) {
        return Elf.library(soname)
                .needs("libc.so.6")
                .calls("dlopen")
                .mentions("\0" + library + "\0")
                .runpath("$ORIGIN");
    }

    private static Elf compilingProgram() {
        return Elf.program().needs(HIPRTC).calls("hiprtcCompileProgram").runpath("$ORIGIN/../lib");
    }

    @Test
    void hiprtcNeedsComgr() {
        Elf hiprtc = opening(HIPRTC, COMGR).defines("hiprtcCompileProgram");
        Tree tree = new Tree().file("bin/app", compilingProgram()).file("lib/" + HIPRTC, hiprtc);
        cli.check(tree)
                .exits(2)
                .says("runtime-cannot-load", "hipRTC cannot compile without " + COMGR + ", which is missing");
        String inFormerWords = "runtime-cannot-load hipRTC cannot compile without " + COMGR;
        cli.check(tree, "--overrides", cli.write("overrides", inFormerWords)).exits(0);
        cli.run("supports", "gfx90a", tree).exits(2);
        cli.run("supports", "gfx90a", tree.file("lib/" + COMGR, Elf.library(COMGR)))
                .exits(0);

        Deb deb = new Deb("demo")
                .file("usr/bin/app", compilingProgram().bytes())
                .file("usr/lib/" + HIPRTC, hiprtc.bytes());
        cli.run("supports", "gfx90a", deb).exits(0).says(COMGR);
        cli.run("supports", "--strict", "gfx90a", deb).exits(1);
    }

    @ParameterizedTest
    @CsvSource({"libamdhip64.so.6", "libamdhip64.so"})
    void hiprtcMustReachAHipThatIsThere(String name) {
        String rule = "opens " + name;
        Tree tree = new Tree().file("lib/" + HIPRTC, opening(HIPRTC, name));
        cli.check(tree).omits(rule);
        cli.check(tree.file("other/" + HIP, Elf.library(HIP))).says(rule);
        cli.check(tree.file("lib/" + HIP, Elf.library(HIP))).omits(rule);
    }

    @Test
    void aMissSaysWhatIsThereInstead() {
        Tree tree = new Tree()
                .file("site-packages/demo/libdemo.so", Elf.hip("gfx90a").needs("librocm_smi64.so.7"));
        cli.check(tree).exits(2).says("--with /opt/rocm");
        cli.check(tree.file("lib/librocm_smi64.so.1.0", Elf.library("librocm_smi64.so.1")))
                .exits(2)
                .says("librocm_smi64.so.1 in /lib")
                .omits("--with /opt/rocm");
    }

    @ParameterizedTest
    @CsvSource({"6.0.2, libOpenCL.so.1, true", "6.3.1, libOpenCL.so.1, false", "6.0.2, libm.so.6, false"})
    void theSystemsOpenClDriverGetsAnEnvironmentsComgr(String release, String linked, boolean isMixed) {
        Tree tree = new Tree()
                .file("rocm/.info/version", "6.3.3")
                .file("rocm/lib/libamdocl64.so", opening("libamdocl64.so", COMGR))
                .file("rocm/lib/" + COMGR, Elf.library(COMGR))
                .file("env/conda-meta/rocm-comgr-" + release + "-0.json", "{\"files\": []}")
                .file("env/lib/" + COMGR, Elf.library(COMGR))
                .file("env/lib/libone.so", Elf.library("libone.so").needs(COMGR).runpath("$ORIGIN"))
                .file("env/lib/libtwo.so", Elf.library("libtwo.so").needs(linked));
        assertEquals(isMixed, cli.check(tree).rules().contains("rocm-releases-mixed"));
    }

    @ParameterizedTest
    @CsvSource({
        "_rocm_sdk_libraries, rocm_sdk, 'rocm[libraries,device-gfx1100]'",
        "torch, amd_torch, torch[device-gfx1100]"
    })
    void theRemedyNamesTheDeviceWheel(String directory, String distribution, String requirement) {
        Tree tree = new Tree()
                .file(directory + "/lib/libdemo.so", Elf.library("libdemo.so").split(1));
        cli.check(tree, "--expect", "gfx1100").says(requirement);
        cli.run("supports", "gfx1100", tree).says(requirement);
        tree.file(directory + "/.kpack/demo_gfx90a.kpack", Gpu.kpack("gfx90a", true, "demo#0"));
        cli.check(tree, "--expect", "gfx1100").exits(2).says(requirement);
        cli.run("supports", "gfx1100", tree).exits(2).says(requirement);
        tree.file(distribution + "_device_gfx1100-1.0.dist-info/RECORD", "");
        cli.run("supports", "gfx1100", tree).exits(2).omits(requirement);
    }
}
