package org.rocmaudit.internal.judge.kernels.runtime;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.fixtures.Oci;
import org.rocmaudit.fixtures.Packer;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.audit.report.SupportReport;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.testing.CliTest;

/** Which runtime a binary gets, what is assumed without one, and what the environment makes of the GPU. */
class RuntimeTest extends CliTest {
    private static final String OVERRIDE = "HSA_OVERRIDE_GFX_VERSION";

    private static Elf user(int major, byte[]... bundles) {
        return Elf.library("libdemo.so.1").needs("libamdhip64.so." + major).bundles(bundles);
    }

    private static byte[] old(String target) {
        return Gpu.bundle(Map.of(Gpu.ID + target, Gpu.code(target, 1, 5)));
    }

    private static Tree system(String suite, Elf library) {
        return RecordedAnswersTest.runtime(suite)
                .file("etc/os-release", "ID=test")
                .file(Deb.LIB + "libdemo.so.1", library);
    }

    @Test
    void siblingNeedsDebiansHipAndRocr() {
        Supplier<Tree> trixie = () -> system("trixie", user(5, old("gfx1030")));
        cli.run("supports", "RX 6700 XT", trixie.get())
                .exits(0)
                .says("code for gfx1030, which Debian's HIP 5.7 accepts");
        Tree newerRocr = trixie.get()
                .without(Deb.LIB + "libhsa-runtime64.so.1.13.0")
                .file(Deb.LIB + "libhsa-runtime64.so.1.15.0", Elf.library("libhsa-runtime64.so.1"))
                .link(Deb.LIB + "libhsa-runtime64.so.1", "libhsa-runtime64.so.1.15.0");
        String mixed = cli.word(newerRocr);
        cli.run("supports", "gfx1031", mixed).exits(2);
        cli.run("check", mixed).says("ROCm       HIP 5.7, ROCr 6.4\n");
        cli.run("supports", "gfx1031", user(5, old("gfx1030"))).exits(2).says("runtime: HIP (assumed to be any 5.x)");
    }

    @Test
    void debian12HasNeitherSiblingsNorTheNewerGpus() {
        String bookworm = cli.word(new Tree()
                .file(Deb.LIB + "libamdhip64.so.5.2.21153", Elf.library("libamdhip64.so.5"))
                .file(
                        "k.co",
                        Gpu.bundle(Map.of(
                                Gpu.ID + "gfx1030",
                                Gpu.code("gfx1030", 1, 5),
                                Gpu.ID + "gfx1100",
                                Gpu.code("gfx1100", 1, 5)))));
        cli.run("supports", "gfx1030", bookworm).exits(0);
        cli.run("supports", "gfx1031", bookworm).exits(2);
        cli.run("supports", "gfx1100", bookworm).exits(2).says("HIP 5.2 does not support gfx1100");
    }

    @Test
    void anAbsentHipSupportsOnlyTheGpusOfItsMajorRelease() {
        Elf library = user(6, Gpu.bundle("gfx950", "gfx1250"));
        cli.run("supports", "gfx950", library).exits(0);
        cli.run("supports", "gfx1250", library).exits(2).says("does not support gfx1250");
    }

    @Test
    void rocminfoAnswersWithItsRuntime() {
        Elf program = Elf.program().needs("libhsa-runtime64.so.1").runpath("$ORIGIN");
        String rocm = cli.word(new Tree()
                .file(
                        "libhsa-runtime64.so.1",
                        Elf.library("libhsa-runtime64.so.1").bundles(Gpu.bundle("gfx1100")))
                .file("rocminfo", program)
                .file("app", program));
        cli.run("supports", "gfx1100", rocm, "--entry", "rocminfo").exits(0);
        cli.run("supports", "gfx90a", rocm, "--entry", "rocminfo").exits(2);
        cli.run("supports", "gfx1100", rocm, "--entry", "app").exits(2);
    }

    @Test
    void comgrThatOnlyLdconfigWouldFindDoesNotCount() {
        Tree files = system("sid", user(6, old("gfx90a")))
                .without(Deb.LIB + "libamd_comgr.so.3")
                .file("opt/lib/libamd_comgr.so.3", Elf.library("libamd_comgr.so.3"))
                .file("etc/ld.so.conf", "/opt/lib\n");
        cli.run("supports", "gfx90a", files).exits(2).says("ld.so does not find libamd_comgr.so.3");
    }

    @Test
    void adviceForOneOfSeveralGpusNamesItsNode() {
        Tree topology = new Tree()
                .file("nodes/1/properties", "gfx_target_version 110000\n")
                .file("nodes/2/properties", "gfx_target_version 100306\n");
        cli.run("supports", "local", Elf.hip("gfx1030", "gfx1100"), "--topology", topology)
                .says(OVERRIDE + "_2=10.3.0");
    }

    @Test
    void rowForDebiansBuildStartsFromItsRelease() {
        cli.run(
                        "supports",
                        "gfx1152",
                        system("sid", user(6, Gpu.bundle("gfx11-generic"))),
                        "--target-table",
                        cli.write("t", "runtime hip 6.4-debian spirv=no"))
                .exits(2);
    }

    @Test
    void aGpuThatATableGivesToOneReleaseCountsWhereOnlyTheSonameIsKnown() {
        String library = cli.word(user(6, Gpu.bundle("gfx1250")));
        cli.run("supports", "gfx1250", library).exits(2);
        for (String line : List.of("runtime hip 6.4 gpus+=gfx1250", "runtime hip 6.5 like=6.4 gpus+=gfx1250")) {
            cli.run("supports", "gfx1250", library, "--target-table", cli.write("t", line))
                    .exits(0);
        }
    }

    @Test
    void buildBetweenReleasesIsKnownByItsPrefix() {
        Tree tree = new Tree()
                .file(".info/version", "7.11.0")
                .file("lib/libamdhip64.so.7.2.53150-abc", Elf.library("libamdhip64.so.7"));
        cli.run("check", tree).says("ROCm       7.11.0");
    }

    @Test
    void subjectsOfOneNameAreAnsweredApart() {
        cli.run("supports", "gfx90a", Deb.clean(), Deb.clean()).exits(0).says("libdemo1 on gfx90a: yes");
    }

    @Test
    void noGivesTheOverrideThatWouldWork() {
        String sid = cli.word(system("sid", user(6, old("gfx1030"))));
        cli.run("supports", "gfx1031", sid).exits(2).says(OVERRIDE + "=10.3.0; that is unofficial");
        cli.run("supports", "gfx1100", sid).exits(2).omits(OVERRIDE);
        cli.run("supports", "gfx1031", sid, "--env", OVERRIDE + "=10.3.0").exits(0);
        cli.run("supports", "gfx1030", sid, "--env", OVERRIDE + "=11.0.0")
                .exits(2)
                .says("not known to work on it");
        cli.run("supports", "gfx1030", sid, "--env", "HSA_OVERIDE=1")
                .exits(0)
                .says("--env HSA_OVERIDE is not a variable");
    }

    @Test
    void packageVersionTellsTheReleaseWhereTheFileDoesNot() {
        Function<String, Deb> hip = version -> new Deb("libamdhip64-6")
                .field("Version", version)
                .file(
                        Deb.LIB + "libamdhip64.so.6",
                        Elf.library("libamdhip64.so.6").bytes());
        String generic = cli.word(user(6, Gpu.bundle("gfx11-generic")));
        cli.run("supports", "gfx1152", generic, "--with", hip.apply("6.4.3-5"))
                .exits(2)
                .says("HIP 6.4.3 does not pick gfx11-generic for gfx1152");
        cli.run("supports", "gfx1152", generic, "--with", hip.apply("6.9.1-1"))
                .exits(0)
                .says("HIP 6.9.1 (assumed to be any 6.x)");
        cli.check(generic, "--with", hip.apply("1:6.1.2-4")).exits(2).says("runtime-cannot-load");
        String table = cli.write("t", "runtime hip 6.9 like=6.4");
        cli.run("supports", "gfx1152", generic, "--with", hip.apply("6.9.1-1"), "--target-table", table)
                .exits(2);
    }

    @Test
    void sonameProvesSomeLimitsAndTheNewestIsNeverAnError() {
        byte[] compressed = Gpu.compressed(old("gfx90a"), 3, Packer.ZSTD);
        cli.check(user(5, compressed)).exits(2).says("cannot read compressed bundles (v3-zstd)");
        cli.run("supports", "gfx90a", user(5, old("gfx90a"), compressed))
                .exits(2)
                .says(": partly");
        cli.check(user(6, compressed)).exits(0);
        cli.run("supports", "gfx1250", user(9, Gpu.bundle("amdgcnspirv")))
                .exits(0)
                .says("HIP (assumed to be the newest)");
        byte[] wide =
                Gpu.bundle(Map.of("host-" + "x".repeat(4050), new byte[0], Gpu.ID + "gfx90a", Gpu.code("gfx90a")));
        cli.check(user(7, wide)).exits(0);
        cli.check(system("experimental", user(7, wide))).exits(2).says("entry table passes 4096 bytes");
    }

    @Test
    void failureOnSomeGpusIsNoErrorUnlessOneIsExpected() {
        String some = cli.word(system("sid", user(6, Gpu.bundle("gfx90a", "gfx950", "amdgcnspirv"))));
        assertEquals(
                List.of("gfx90a"),
                cli.check(some).exits(0).subject().verdicts().runsOn().gpus());
        cli.check(some, "--expect", "MI355X").exits(2).says("HIP 6.4 does not support gfx950");
        cli.check(system("sid", user(6, Gpu.bundle("gfx950")))).exits(2).says("supports none of the GPUs");
        cli.check(system("sid", user(6, Gpu.bundle("amdgcnspirv")))).exits(2).says("built without SPIR-V");
    }

    @Test
    void hipWithoutComgrFindsNoGpu() {
        String lost = cli.word(system("sid", user(6, old("gfx90a"))).without(Deb.LIB + "libamd_comgr.so.3"));
        cli.run("supports", "gfx90a", lost).exits(2).says("finds no GPU without libamd_comgr.so");
        assertEquals(
                List.of("runtime-cannot-load", "dlopen-library-missing"),
                cli.check(lost).rules());
    }

    private static Oci image(String... settings) {
        Oci image = new Oci()
                .layer("COPY", new Tree().file("opt/libdemo.so.1", Elf.hip("gfx1030", "gfx1100", "gfx90a:xnack+")));
        Stream.of(settings).forEach(image::env);
        return image;
    }

    @Test
    void imagesOverrideCountsOnlyForGpusThatCanRunSuchCode() {
        String mapped = cli.word(image(OVERRIDE + "=10.3.0"));
        cli.run("supports", "gfx1036", mapped)
                .exits(0)
                .says(OVERRIDE + "=10.3.0 makes ROCm treat the GPU as a gfx1030");
        cli.check(mapped, "--expect", "gfx103X-all").exits(0);
        cli.run("supports", "gfx1030", mapped, "--env", OVERRIDE + "=11.0.0").exits(2);
        cli.run("supports", "gfx1100", mapped).exits(2).says("not known to work on it", "if you unset HSA_OVERRIDE");
        cli.check(mapped, "--expect", "gfx1100").exits(2);
        cli.run("supports", "gfx90a", image("HSA_XNACK=1")).exits(0).says("HSA_XNACK=1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"=", "=10.3", "=10.3.0 ", "='10.3.0'", "=9.0.a", "=64.0.0", "_1=1030"})
    void malformedOverrideStopsEveryGpu(String rest) {
        String image = cli.word(image(OVERRIDE + rest));
        cli.check(image).exits(2).says("gfx-override-malformed");
        cli.run("supports", "gfx1030", image).exits(2).says("is not a version such as");
    }

    @Test
    void imageCanHideEveryGpu() {
        cli.run("supports", "gfx1030", image("HIP_VISIBLE_DEVICES=-1")).exits(2).says("hides every GPU");
        cli.run("supports", "gfx1030", image("ROCR_VISIBLE_DEVICES=")).exits(2);
        cli.run("supports", "gfx1030", image("HIP_VISIBLE_DEVICES=")).exits(2);
        cli.run("supports", "gfx1030", image("HIP_VISIBLE_DEVICES=00")).exits(2);
        cli.run("supports", "gfx1030", image("HIP_VISIBLE_DEVICES=1")).exits(0).says("HIP_VISIBLE_DEVICES=1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            A=b                                               | gfx1100 yes, gfx1036 no, gfx1010:xnack- no
            HIP_VISIBLE_DEVICES=0                             | gfx1100 yes
            CUDA_VISIBLE_DEVICES=1,9,0                        | gfx1036 no
            ROCR_VISIBLE_DEVICES=2,0 HIP_VISIBLE_DEVICES=1    | gfx1100 yes
            ROCR_VISIBLE_DEVICES=GPU-FFFFFF                   | gfx1100 yes
            HIP_VISIBLE_DEVICES=7                             | gfx1100 no, gfx1036 no, gfx1010:xnack- no
            HSA_OVERRIDE_GFX_VERSION_2=10.3.0 HSA_XNACK=1     | gfx1100 yes, gfx1036 yes, gfx1010:xnack- no
            HSA_OVERRIDE_GFX_VERSION=10.3.0                   | gfx1100 no, gfx1036 yes, gfx1010:xnack- no
            """)
    void localFollowsOurEnvironment(String settings, String answers) {
        Tree topology = new Tree()
                .file("nodes/0/properties", "gfx_target_version 0\n")
                .file("nodes/1/properties", "gfx_target_version 110000\nunique_id 18446744073709551600\n")
                .file("nodes/2/properties", "gfx_target_version 100306\n")
                .file("nodes/10/properties", "gfx_target_version 100100\n");
        Words.split(settings).stream()
                .map(setting -> Words.fields(setting, '='))
                .forEach(pair -> cli.env(pair.get(0), pair.get(1)));
        String library = cli.word(Elf.hip("gfx1030", "gfx1100"));
        assertEquals(
                answers,
                cli
                        .run("supports", "local", library, "--topology", topology, "--format", "json")
                        .json(SupportReport.class)
                        .results()
                        .stream()
                        .map(result -> result.target() + " " + Words.label(result.answer()))
                        .collect(joining(", ")));
        cli.run("supports", "gfx1100", library).exits(0);
    }

    @Test
    void srameccHasADefaultAsXnackHas() {
        Elf off = Elf.hip("gfx90a:sramecc-");
        cli.run("supports", "MI210", off).exits(2);
        cli.run("supports", "gfx90a:sramecc-", off).exits(0);
        cli.run("supports", "MI210", Elf.hip("gfx90a:sramecc+")).exits(0);
        cli.check(off).says("gfx90a has only sramecc- code");
        cli.run("supports", "gfx90a", off, "--target-table", cli.write("t", "processor gfx90a mach=0x3f sramecc=off"))
                .exits(0);
    }

    @Test
    void releaseThatTheTableLacksCanDoNoMoreThanTheNext() {
        Function<String, Tree> hip = version -> new Tree()
                .file("lib/libamdhip64.so." + version, Elf.library("libamdhip64.so." + version.charAt(0)))
                .file("lib/libamd_comgr.so.3", Elf.library("libamd_comgr.so.3"))
                .file("k.co", Gpu.bundle("gfx950", "gfx1250"));
        for (String version : List.of("7.0.51831", "7.1.52802")) {
            cli.run("supports", "gfx1250", hip.apply(version)).exits(2).says("does not support gfx1250");
        }
        cli.run("supports", "gfx950", hip.apply("6.3.42134")).exits(2).says("HIP 6.3 (assumed to be like 6.4)");
        cli.run("supports", "gfx1250", hip.apply("7.9.1")).exits(0);
    }

    @Test
    void newestHipPicksOnlyTheGenericTargetsThatItKnows() {
        byte[] bundle = Gpu.bundle("gfx11-generic", "gfx11-7-generic");
        cli.run("supports", "gfx1153", bundle).exits(0);
        cli.run("supports", "gfx1154", bundle).exits(2);
        cli.run("supports", "gfx1170", bundle).exits(2);
    }

    @Test
    void variableOfThisMachineForcesSpirv() {
        String topology = cli.word(new Tree().file("nodes/1/properties", "gfx_target_version 110000\n"));
        cli.env("HIP_FORCE_SPIRV_CODEOBJECT", "true");
        cli.run("supports", "local", Elf.hip("gfx1100"), "--topology", topology).exits(2);
        cli.run("supports", "local", Elf.hip("gfx1100", "amdgcnspirv"), "--topology", topology)
                .exits(0)
                .says("SPIR-V (amdgcnspirv), which");
        cli.env("HIP_FORCE_SPIRV_CODEOBJECT", "0");
        cli.run("supports", "local", Elf.hip("gfx1100"), "--topology", topology).exits(0);
    }

    @Test
    void entryThatItsRuntimeDoesNotFindIsAnError() {
        byte[] old = Gpu.bundle(Map.of("hip-amdgcn-amd-amdhsa-gfx90a", Gpu.code("gfx90a", 1, 4)));
        cli.check(system("trixie", user(5, old))).exits(0);
        cli.check(system("sid", user(6, old))).exits(2).says("bundle-label-mismatch");
        String inFormerWords = cli.write(
                "overrides",
                "bundle-label-mismatch HIP does not find the entry *\nruntime-cannot-load HIP * does not find the entry *");
        cli.check(system("sid", user(6, old)), "--overrides", inFormerWords).exits(0);
        assertEquals(List.of("bundle-label-mismatch"), cli.check(old).exits(0).rules());
    }
}
