package org.rocmaudit.internal.judge.verdict;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.rocmaudit.internal.testing.Facts.gpu;
import static org.rocmaudit.internal.testing.Facts.library;
import static org.rocmaudit.internal.testing.Facts.program;

import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.model.result.Answer;
import org.rocmaudit.internal.model.result.GpuUse;
import org.rocmaudit.internal.model.result.KernelRoute;
import org.rocmaudit.internal.model.result.SubjectVerdict;
import org.rocmaudit.internal.testing.Facts;

/** What is not shown to run is unknown. Each case gives the answer for the whole, and then that for its own code. */
class EvidenceTest {
    private static final String RAND = "librocrand.so.1";

    private static List<Answer> on(String gpu, Facts facts) {
        SubjectVerdict ruling = facts.judge().on(gpu(gpu));
        return List.of(ruling.answer(), ruling.ownAnswer());
    }

    private static Facts deb(Facts.Binary binary) {
        return Facts.deb("libw1", "gfx90a").with("/usr/lib/libw.so.1", binary);
    }

    @Test
    void aWrapperNeedsItsLibrary() {
        assertEquals(
                List.of(Answer.UNKNOWN, Answer.UNKNOWN),
                on("gfx90a", deb(library().needs(RAND))));
        Facts supplied = deb(library().needs(RAND))
                .context()
                .with("/usr/lib/" + RAND, library().bundle("gfx90a"));
        assertEquals(List.of(Answer.YES, Answer.YES), on("gfx90a", supplied));
        assertEquals(List.of(Answer.NO, Answer.NO), on("gfx942", supplied));
        assertEquals(
                KernelRoute.INHERITED,
                supplied.judge().on(gpu("gfx90a")).verdicts().get(0).via());
    }

    @Test
    void ownKernelsAreJudgedWithoutTheDependencies() {
        Facts own = deb(library().bundle("gfx90a").needs(RAND))
                .with("/usr/bin/tool", program().needs(RAND));
        assertEquals(List.of(Answer.UNKNOWN, Answer.YES), on("gfx90a", own));
        assertEquals(List.of(Answer.NO, Answer.NO), on("gfx942", own));
    }

    @Test
    void anAbsentRuntimeOrOptionalLibraryLeavesNoDoubt() {
        assertEquals(
                List.of(Answer.YES, Answer.YES),
                on("gfx90a", deb(library().bundle("gfx90a").needs("libamdhip64.so.7 libfoo.so.1"))));
        Facts blas = Facts.deb("librocblas5", "gfx90a")
                .with("/usr/lib/librocblas.so.5", library().bundle("gfx90a").needs("libhipblaslt.so.1"));
        assertEquals(List.of(Answer.YES, Answer.YES), on("gfx90a", blas));
    }

    @Test
    void anotherInputsKernelsAreOwnCodeAndTheContextsAreNot() {
        Function<UnaryOperator<Facts>, Answer> from = origin -> on(
                        "gfx90a",
                        origin.apply(deb(library().needs("libk.so")).among(GpuUse.KERNELS))
                                .with(
                                        "/usr/lib/libk.so",
                                        library().bundle("gfx90a").needs(RAND)))
                .get(1);
        assertEquals(
                List.of(Answer.YES, Answer.UNKNOWN), List.of(from.apply(Facts::sibling), from.apply(Facts::context)));
    }

    @Test
    void otherKernelsDoNotStandInForALibrarysOwn() {
        Facts tree = Facts.deb("libs", "gfx90a")
                .with("/usr/lib/liba.so", library().bundle("gfx90a"))
                .with("/usr/lib/libb.so", library().split());
        assertEquals(List.of(Answer.UNKNOWN, Answer.UNKNOWN), on("gfx90a", tree));
    }

    @Test
    void whatUsesNoGpuIsANoOnlyIfItWasReadWhole() {
        assertEquals(List.of(Answer.NO, Answer.NO), on("gfx90a", deb(library())));
        assertEquals(
                List.of(Answer.UNKNOWN, Answer.UNKNOWN),
                on("gfx90a", deb(library()).with("/a.so", FileFacts.unreadable("cut"))));
    }

    @Test
    void aBinaryThatWasNotCheckedIsUnknownUnlessItIsKnownToFail() {
        Facts musl = deb(library().bundle("gfx90a").needs("libc.musl-x86_64.so.1"));
        assertEquals(List.of(Answer.UNKNOWN, Answer.UNKNOWN), on("gfx90a", musl));
        assertEquals(List.of(Answer.NO, Answer.NO), on("gfx942", musl));
    }
}
