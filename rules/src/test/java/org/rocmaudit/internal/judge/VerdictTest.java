package org.rocmaudit.internal.judge;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.rocmaudit.internal.testing.Facts.code;
import static org.rocmaudit.internal.testing.Facts.library;
import static org.rocmaudit.internal.testing.Facts.program;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.rocmaudit.internal.model.facts.CodeForm;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.model.facts.NameHashes;
import org.rocmaudit.internal.model.facts.TensileIndex;
import org.rocmaudit.internal.model.result.Answer;
import org.rocmaudit.internal.model.result.Coverage;
import org.rocmaudit.internal.model.result.SubjectVerdict;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.testing.Facts;

class VerdictTest {
    private static final String HIP = "libamdhip64.so.7";
    private static final String BLAS = "/usr/lib/librocblas.so.5";

    /** The answer, then each cause with the name of its file. */
    private static String on(String gpu, Facts facts, String... entries) {
        SubjectVerdict ruling = facts.judge(entries).on(Facts.gpu(gpu));
        return Stream.concat(
                        Stream.of(Words.label(ruling.answer())),
                        ruling.verdicts().stream()
                                .flatMap(verdict -> verdict.obstacles().stream())
                                .map(obstacle -> Words.label(obstacle.cause()) + ":"
                                        + obstacle.file().name()))
                .distinct()
                .collect(joining(" "));
    }

    private static Facts withHip(Facts facts) {
        return facts.with(
                        "/usr/lib/" + HIP,
                        library()
                                .needs("libc.so.6")
                                .calls("dlopen")
                                .mentions(ElfFacts.COMGR_CALL)
                                .mentions("libamd_comgr.so.3"))
                .with("/usr/lib/libamd_comgr.so.3", library());
    }

    private static Facts blas(Facts facts, String indexed) {
        facts.with(BLAS, library().bundle("gfx90a gfx1100").mentions(ElfFacts.TENSILE_INDEX));
        for (String name : Words.split(indexed)) {
            facts.with(
                            "/usr/lib/rocblas/library/TensileLibrary_lazy_" + name + ".dat",
                            FileFacts.ofTensileIndex(new TensileIndex(List.of(), NameHashes.NONE)))
                    .object("/usr/lib/rocblas/library/Kernels.so-000-" + name + ".hsaco", code(name));
        }
        return facts;
    }

    @Test
    void noOtherFileHidesABinaryThatLacksTheGpu() {
        Facts tree = Facts.tree()
                .with("/bin/app", program().bundle("gfx1100"))
                .with("/usr/lib/librocrand.so.1", library().bundle("gfx90a gfx1100"))
                .object("/share/stray.hsaco", code("gfx90a gfx1100"))
                .object("/share/more/stray.spv", code("amdgcnspirv"));
        assertEquals("no no-code:app", on("gfx90a", tree));
        assertEquals("yes", on("gfx1100", tree));
        assertEquals(
                List.of("error expected-target-missing /bin/app: cannot run on gfx90a"),
                tree.expect("gfx90a gfx1100").findings());
    }

    @Test
    void everyBundleNeedsSoundCodeUnderItsOwnLabel() {
        Function<DeviceCode, Facts> second =
                entry -> Facts.tree().with("/app", program().bundle("gfx90a").bundle(List.of(entry)));
        DeviceCode sound = code("gfx90a").get(0);
        assertEquals("yes", on("gfx90a", second.apply(sound)));
        assertEquals(
                "partly some-bundles-lack:app",
                on("gfx90a", second.apply(code("gfx906").get(0))));
        assertEquals("no damaged:app", on("gfx90a", second.apply(sound.damaged("has no .symtab"))));
        assertEquals("no damaged:app", on("gfx90a", second.apply(sound.mislabelled("gfx900"))));
    }

    @Test
    void sidecarKernelsLimitTheirLibraryAndItsUsers() {
        Function<String, Facts> app =
                indexed -> blas(Facts.tree().with("/app", program().needs("librocblas.so.5")), indexed);
        assertEquals("yes", on("gfx90a", app.apply("gfx90a"), "/app"));
        assertEquals("no sidecar-lacks:librocblas.so.5", on("gfx90a", app.apply("gfx1100"), "/app"));
        assertEquals("no sidecar-absent:librocblas.so.5", on("gfx90a", app.apply(""), "/app"));
        Facts stripped = app.apply("gfx90a gfx1100")
                .object(
                        "/usr/lib/rocblas/library/z.co",
                        List.of(code("gfx90a").get(0).damaged("is stripped")));
        assertEquals("no damaged:librocblas.so.5", on("gfx90a", stripped, "/app"));
        assertEquals("yes", on("gfx1100", stripped, "/app"));
    }

    @Test
    void treePrunedToTheExpectedTargetsPasses() {
        Facts pruned = blas(
                Facts.tree().with("/app", program().bundle("gfx90a gfx1100").needs("librocblas.so.5")), "gfx1100");
        assertEquals(
                List.of(
                        "info dependency-lacks-target /app: loads librocblas.so.5, which cannot run on gfx90a",
                        "info tensile-library-missing " + BLAS
                                + ": its Tensile directory lacks kernel files for gfx90a"),
                pruned.expect("gfx1100").findings());
        assertTrue(pruned.expect("gfx90a").findings().stream().allMatch(finding -> finding.startsWith("error")));
        assertTrue(blas(Facts.deb("blas", "gfx90a gfx1100"), "gfx1100")
                .expect("gfx1100")
                .findings()
                .get(0)
                .startsWith("error tensile"));
    }

    @Test
    void missingLibraryIsANoInATreeAndACaveatForAPackage() {
        Facts.Binary app = program().bundle("gfx90a").needs("libhsa-runtime64.so.1 libc.so.6");
        assertEquals("no does-not-load:app", on("gfx90a", Facts.tree().with("/app", app)));
        SubjectVerdict lone =
                Facts.deb("app", "gfx90a").with("/app", app).judge().on(Facts.gpu("gfx90a"));
        assertEquals(List.of(Answer.YES, List.of("libhsa-runtime64.so.1")), List.of(lone.answer(), lone.notSupplied()));
    }

    @Test
    void pluginIsLimitedByWhatItsHostLoadsForIt() {
        Facts tree = Facts.tree()
                .with(
                        "/bin/host",
                        program().calls("dlopen").needs("libk.so libc.so.6").runpath("/private"))
                .with("/private/libk.so", library().bundle("gfx90a"))
                .with("/plugins/p.so", library().bundle("gfx90a gfx1100").needs("libk.so"));
        assertEquals("yes", on("gfx90a", tree));
        assertEquals(
                List.of("libk.so"),
                tree.judge().on(Facts.gpu("gfx1100")).verdicts().get(1).limitedBy());
        assertEquals("no does-not-load:p.so", on("gfx90a", tree, "/plugins/p.so"));
        assertEquals("yes", on("gfx90a", tree, "/plugins/p.so", "host"));
    }

    @Test
    void runtimeGivesItsCallersNoTargets() {
        Facts lost = withHip(Facts.deb("libdemo1", "gfx90a")
                .with("/usr/lib/libdemo.so", library().needs(HIP)));
        assertEquals("no", on("gfx90a", lost));
        assertEquals(
                List.of(
                        "error field-without-gpu-code declares 1 target but holds no GPU code and links only a runtime"),
                lost.findings());
        assertEquals(
                List.of("error expected-target-missing has nothing that runs on gfx90a"),
                withHip(Facts.tree().with("/app", program().needs(HIP)))
                        .expect("gfx90a")
                        .findings());
        assertEquals("yes", on("gfx90a", withHip(Facts.tree())));
    }

    @Test
    void directoryIsPerTargetOnlyBesideAnother() {
        Facts tree = Facts.tree()
                .with("/app-gfx90a/libk.so", library().bundle("gfx90a"))
                .with("/libx.so", library().bundle("gfx90a gfx1100"));
        assertEquals("no no-code:libk.so", on("gfx1100", tree));
        assertEquals(
                "yes", on("gfx1100", tree.with("/app-gfx1100/libk.so", library().bundle("gfx1100"))));
    }

    @Test
    void codeWithoutKernelsDecidesOnlyWhereThereIsNoOther() {
        DeviceCode variables = new DeviceCode(Facts.gpu("gfx906"), CodeForm.NATIVE, 5, 0, 1, null, null);
        Facts tree = Facts.tree().with("/libv.so", library().bundle(List.of(variables)));
        assertEquals("no no-code:libv.so", on("gfx90a", tree));
        assertEquals("yes", on("gfx90a", tree.with("/libk.so", library().bundle("gfx90a"))));
    }

    @Test
    void indexWithoutAnyCodeObjectServesNothing() {
        Facts tree = blas(Facts.tree(), "")
                .with(
                        "/usr/lib/rocblas/library/TensileLibrary_lazy_gfx90a.dat",
                        FileFacts.ofTensileIndex(new TensileIndex(List.of(), NameHashes.NONE)));
        assertEquals("no sidecar-lacks:librocblas.so.5", on("gfx90a", tree));
    }

    @Test
    void foreignBinaryNeverServes() {
        Facts image = Facts.image("amd64")
                .with("/app", program().bundle("gfx90a").on("arm64"))
                .with("/usr/lib/libx.so", library().bundle("gfx90a"));
        assertEquals("no foreign-architecture:app", on("gfx90a", image));
        assertEquals(
                List.of("error expected-target-missing /app: cannot run on gfx90a"),
                image.expect("gfx90a").findings());
        assertEquals("yes", on("gfx90a", image.with("/native", program().bundle("gfx90a"))));
    }

    @Test
    void imagesOwnArchitectureIsAlwaysChecked() {
        Function<String, List<String>> asImageFor = architecture -> Facts.image(architecture)
                .with("/app", program().needs("libc.so.6"))
                .with("/usr/lib/aarch64-linux-gnu/libc.so.6", library().on("arm64"))
                .findings();
        assertEquals(List.of("error library-not-found /app: libc.so.6 not found"), asImageFor.apply("amd64"));
        assertEquals(List.of(), asImageFor.apply("arm64"));
    }

    @Test
    void unreadableContextCountsOnlyWhereItIsNeeded() {
        Function<String, Facts> withCut = path -> blas(
                        Facts.deb("app", "gfx90a")
                                .with("/app", program().bundle("gfx90a").needs("librocblas.so.5 libx.so.1"))
                                .context(),
                        "gfx90a")
                .with(path, FileFacts.unreadable("cut"));
        for (String needed :
                List.of("/usr/lib/libx.so.1", "/usr/local/lib/libx.so.1.2", "/usr/lib/rocblas/library/a.co")) {
            assertEquals("unknown", on("gfx90a", withCut.apply(needed)));
            assertEquals(
                    List.of("error unreadable-file " + needed + ": cut"),
                    withCut.apply(needed).findings());
        }
        assertEquals(List.of(), withCut.apply("/usr/lib/libother.so.1").findings());
    }

    @Test
    void gapsAreNamedAsProcessors() {
        Facts app = Facts.deb("app", "gfx10-3-generic gfx12-generic")
                .with("/app", program().bundle("gfx10-3-generic gfx12-generic").needs("libk.so"))
                .context()
                .with("/usr/lib/libk.so", library().bundle("gfx1030 gfx1032 gfx1033 gfx1034 gfx1035"));
        assertEquals(
                List.of(
                        "warning dependency-lacks-target /app: loads libk.so, which cannot run on gfx12-generic (gfx1200 gfx1201), nor gfx1031 gfx1036"),
                app.findings());
        assertTrue(app.expect("gfx10-3-generic")
                .findings()
                .get(0)
                .endsWith("cannot run on gfx10-3-generic (gfx1031 gfx1036)"));
    }

    @Test
    void wrapperInheritsOnlyWhatItsLibrariesHave() {
        List<DeviceCode> noKernels = code("gfx90a gfx942").stream()
                .map(each -> new DeviceCode(each.target(), each.form(), 5, 0, 1, null, null))
                .toList();
        Function<Facts.Binary, Map<String, Coverage>> over = library -> Facts.deb("tests", "gfx90a gfx942")
                .with("/test", program().bundle(noKernels).needs("librocfft.so.0"))
                .context()
                .with("/usr/lib/librocfft.so.0", library)
                .audit()
                .gaps()
                .coverage()
                .cells();
        assertEquals(
                Map.of("gfx90a", Coverage.INHERITED, "gfx942", Coverage.MISSING),
                over.apply(library().bundle("gfx90a")));
        assertEquals(
                Map.of("gfx90a", Coverage.INHERITED, "gfx942", Coverage.RUN_TIME),
                over.apply(library()
                        .bundle(noKernels.subList(0, 1))
                        .needs("libhiprtc.so.7")
                        .calls("hiprtcCompileProgram")));
    }
}
