package org.rocmaudit.internal.judge.demand;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.rocmaudit.internal.testing.Facts.code;
import static org.rocmaudit.internal.testing.Facts.gpu;
import static org.rocmaudit.internal.testing.Facts.library;
import static org.rocmaudit.internal.testing.Facts.program;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.rocmaudit.internal.judge.gaps.RequirementSource;
import org.rocmaudit.internal.model.result.Cause;
import org.rocmaudit.internal.model.result.GpuUse;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.testing.Facts;

class DemandTest {

    private static final List<GpuTarget> LISTED = List.of(gpu("gfx90a"), gpu("gfx942"));

    private static Facts cpu(String name) {
        return Facts.deb(name, null).with("/usr/lib/libcpu.so", library());
    }

    private static Facts withKernels(String declared) {
        return Facts.deb("libdemo1", declared)
                .with("/usr/lib/liba.so", library().bundle("gfx90a gfx1100"));
    }

    /** Each gap as its place, its GPU and its cause. */
    private static List<List<Object>> gaps(Facts facts, RequirementSource asker) {
        return facts.audit().gaps().of(asker).stream()
                .map(gap -> gap(gap.place(), gap.gpu().toString(), gap.cause()))
                .toList();
    }

    private static List<Object> gap(String place, String gpu, Cause cause) {
        return Arrays.asList(place, gpu(gpu), cause);
    }

    /** A source in which only libdemo1 has the field, if it has a value. */
    private static RequiredGpus duty(Facts facts, SourceBuildSpec.ListUse use, String value) {
        Map<String, SourceBuildSpec.Field> fields = value == null
                ? Map.of()
                : Map.of("libdemo1", new SourceBuildSpec.Field("X-ROCm-Built-For", "xb-", value));
        return facts.builtBy(built -> new SourceBuildSpec(built, null, fields, true, use, "tool", () -> LISTED))
                .audit()
                .gaps()
                .requiredGpus();
    }

    @Test
    void aPartNeedsNoGpuCodeOnlyWhileAnotherHasSome() {
        List<List<Object>> unserved = List.of(gap(null, "gfx90a", Cause.NO_GPU_CODE));
        assertEquals(unserved, gaps(cpu("demo").expect("gfx90a"), RequirementSource.RUN));
        assertEquals(unserved, gaps(cpu("demo-dev").expect("gfx90a").among(GpuUse.NONE), RequirementSource.RUN));
        assertEquals(unserved, gaps(cpu("demo").expect("gfx90a").among(GpuUse.CALLS_ONLY), RequirementSource.RUN));
        assertEquals(List.of(), gaps(cpu("demo").expect("gfx90a").among(GpuUse.KERNELS), RequirementSource.RUN));
    }

    @Test
    void aRuntimeAnswersForItselfAndForNoCaller() {
        assertEquals(GpuUse.RUNTIME, GpuUse.of(Stream.of(GpuUse.NONE, GpuUse.RUNTIME)));
        assertFalse(GpuUse.of(Stream.of(GpuUse.CALLS_ONLY, GpuUse.RUNTIME)).hasCodeToRun());
        assertTrue(GpuUse.of(Stream.of(GpuUse.CALLS_ONLY, GpuUse.KERNELS, GpuUse.RUNTIME))
                .hasCodeToRun());
    }

    @Test
    void aPartWithGpuCodeOwesEveryGpuOfAGenericTarget() {
        Facts part = withKernels(null).among(GpuUse.KERNELS).expect("gfx90a gfx12-generic");
        assertEquals(
                List.of(
                        gap("/usr/lib/liba.so", "gfx1200", Cause.NO_CODE),
                        gap("/usr/lib/liba.so", "gfx1201", Cause.NO_CODE)),
                gaps(part, RequirementSource.RUN));
    }

    @Test
    void theFieldAsksEachRequiredUnitAndEachGroup() {
        Facts deb = withKernels("gfx90a gfx1100")
                .with("/usr/lib/libb.so", library().bundle("gfx1100"))
                .object("/usr/share/k_gfx90a.hsaco", code("gfx90a:xnack+"));
        assertEquals(
                List.of(
                        gap("/usr/lib/libb.so", "gfx90a", Cause.NO_CODE),
                        gap("/usr/share/k_*.hsaco", "gfx1100", Cause.NO_CODE)),
                gaps(deb, RequirementSource.FIELD));
        assertEquals(
                List.of(gap("/usr/share/k_*.hsaco", "gfx90a:sramecc+:xnack-", Cause.NO_CODE)),
                gaps(deb, RequirementSource.DEFAULT_MODE));
    }

    @Test
    void aFileAsksItsTargetsOfItsBundlesAndItsLibraries() {
        Facts tree = Facts.tree()
                .with("/app", program().bundle("gfx90a gfx942").bundle("gfx90a").needs("libk.so"))
                .with("/usr/lib/libk.so", library().bundle("gfx942"));
        assertEquals(List.of(gap("/app", "gfx942", Cause.SOME_BUNDLES_LACK)), gaps(tree, RequirementSource.ITSELF));
        assertEquals(List.of(gap("/app", "gfx90a", Cause.NO_CODE)), gaps(tree, RequirementSource.CALLER));
    }

    @Test
    void theUsersTargetsWinOverTheStanzasAndThoseOverTheDistributions() {
        SourceBuildSpec.ListUse asked = SourceBuildSpec.ListUse.ASKED;
        assertEquals(new RequiredGpus(LISTED, "tool", true), duty(withKernels(null), asked, "${rocm:x}"));
        assertEquals(new RequiredGpus(List.of(), null, true), duty(withKernels("gfx90a"), asked, "gfx90a"));
        assertEquals(
                new RequiredGpus(List.of(gpu("gfx906")), null, true),
                duty(withKernels(null).expect("gfx906"), asked, "${rocm:x}"));
    }

    @Test
    void theStanzasSayWhichPackagesAreForAGpu() {
        SourceBuildSpec.ListUse asked = SourceBuildSpec.ListUse.ASKED;
        assertTrue(duty(cpu("libdemo1"), asked, "${rocm:x}").mustUseGpu());
        assertFalse(duty(cpu("demo-tools"), asked, "${rocm:x}").mustUseGpu());
        assertTrue(duty(cpu("demo-tools"), asked, null).mustUseGpu());
        assertFalse(
                duty(cpu("demo-tools"), SourceBuildSpec.ListUse.NOT_ASKED, null).mustUseGpu());
        for (String name : List.of("libdemo1", "libdemo1-dbgsym")) {
            assertFalse(duty(cpu(name).expect("gfx90a"), SourceBuildSpec.ListUse.LEFT_OUT, "${rocm:x}")
                    .mustUseGpu());
        }
    }
}
