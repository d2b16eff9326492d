package org.rocmaudit.internal.judge.verdict;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.rocmaudit.internal.testing.Facts.code;
import static org.rocmaudit.internal.testing.Facts.gpu;
import static org.rocmaudit.internal.testing.Facts.library;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.rocmaudit.internal.model.facts.CodeForm;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.result.Answer;
import org.rocmaudit.internal.model.result.Cause;
import org.rocmaudit.internal.model.result.GpuUse;
import org.rocmaudit.internal.model.result.Obstacle;
import org.rocmaudit.internal.model.result.Role;
import org.rocmaudit.internal.model.result.Unit;
import org.rocmaudit.internal.testing.Facts;

class RolesTest {
    private static final Role REQUIRED = Role.Single.REQUIRED;
    private static final Role OPTIONAL = Role.Single.OPTIONAL;

    private static Map<String, Role> roles(Facts facts, String... entries) {
        return facts.judge(entries).onKnownGpus().units().stream()
                .collect(Collectors.toMap(unit -> unit.place().path(), Unit::role));
    }

    private static Answer on(String gpu, Facts facts, String... entries) {
        return facts.judge(entries).on(gpu(gpu)).answer();
    }

    private static Facts withLibrary() {
        return Facts.tree().with("/lib/libx.so", library().bundle("gfx90a gfx942 gfx1100"));
    }

    @Test
    void filesThatDifferOnlyInTheirTargetAreAGroup() {
        Facts tree = withLibrary()
                .object("/k/a_gfx90a-xnack-.hsaco", code("gfx90a:xnack-"))
                .object("/k/a_gfx11-generic.hsaco", code("gfx11-generic"))
                .object("/k/b_gfx942.hsaco", code("gfx942"));
        Role a = new Role.OneOf("/k/a_*.hsaco", "");
        assertEquals(
                Map.of(
                        "/lib/libx.so",
                        REQUIRED,
                        "/k/a_gfx90a-xnack-.hsaco",
                        a,
                        "/k/a_gfx11-generic.hsaco",
                        a,
                        "/k/b_gfx942.hsaco",
                        new Role.OneOf("/k/b_*.hsaco", "")),
                roles(tree));
    }

    @Test
    void onlyAMemberAnswersForAGroup() {
        Facts tree = withLibrary()
                .with("/lib/libk_gfx90a.so", library().bundle("gfx90a"))
                .with("/lib/libk_gfx942.so", library().bundle("gfx942"));
        assertEquals(Answer.YES, on("gfx942", tree));
        assertEquals(Answer.NO, on("gfx1100", tree));
        assertEquals(
                Answer.NO,
                on("gfx1100", tree.with("/lib/libother_gfx1100.so", library().bundle("gfx1100"))));
        assertEquals(Answer.NO, on("gfx942", tree, "libk_gfx90a.so"));
    }

    @Test
    void renamingALibraryDoesNotMakeItAMember() {
        Facts tree = Facts.tree()
                .with("/libk_gfx942.so", library().bundle("gfx942"))
                .with("/libk_gfx90a.so", library().soname("libmain.so").bundle("gfx90a"));
        assertEquals(Answer.NO, on("gfx942", tree));
    }

    @Test
    void aNameThatTheCodeDeniesMakesNoGroup() {
        Facts swapped = Facts.tree().object("/k_gfx90a.co", code("gfx942")).object("/k_gfx942.co", code("gfx90a"));
        assertEquals(Map.of("/k_gfx90a.co", REQUIRED, "/k_gfx942.co", REQUIRED), roles(swapped));
    }

    @Test
    void aDirectoryOfKernelsForOneTargetIsOneMember() {
        Facts tree = Facts.tree()
                .object("/hsa/gfx942/fmha/a.co", code("gfx942"))
                .object("/hsa/gfx942/b.co", code("gfx942"))
                .object("/hsa/gfx11xx/c.co", code("gfx1100 gfx1101"));
        Role group = new Role.OneOf("/hsa/*", "");
        assertEquals(Map.of("/hsa/gfx942", group, "/hsa/gfx11xx", group), roles(tree));
        assertEquals(List.of(Answer.YES, Answer.NO), List.of(on("gfx1101", tree), on("gfx90a", tree)));
    }

    @Test
    void theFilesOfADirectoryForOneTargetDoNotAnswerForOneAnother() {
        Facts renamed = Facts.deb("demo", "gfx90a gfx1100")
                .object("/k-gfx90a/a.co", code("gfx90a gfx1100"))
                .object("/k-gfx90a/b.co", code("gfx90a"));
        assertEquals(List.of(Answer.YES, Answer.PARTLY), List.of(on("gfx90a", renamed), on("gfx1100", renamed)));
        assertEquals(
                List.of("file-lacks-target"),
                renamed.check().stream().map(Finding::rule).toList());
        Facts family = Facts.tree()
                .object("/gfx9/fft_gfx90a.co", code("gfx90a"))
                .object("/gfx9/fft_GFX942.co", code("gfx942"));
        assertEquals(Answer.YES, on("gfx942", family));
        assertEquals(Answer.PARTLY, on("gfx942", family.object("/gfx9/sort.co", code("gfx90a"))));
    }

    @Test
    void aWrapperInAPerTargetPrefixGoesWithItsLibrary() {
        Facts tree = Facts.tree();
        for (String gpu : List.of("gfx90a", "gfx1100")) {
            tree.with("/" + gpu + "/libk.so", library().bundle(gpu))
                    .with("/" + gpu + "/libw.so", library().needs("libk.so").runpath("$ORIGIN"));
        }
        assertEquals(List.of(Answer.YES, Answer.NO), List.of(on("gfx90a", tree), on("gfx942", tree)));
    }

    @Test
    void aForeignLibraryIsOptionalOnlyBesideANativeOne() {
        Facts deb = Facts.image("amd64")
                .with("/liba.so", library().bundle("gfx90a").on("arm64"))
                .object("/k.co", code("gfx90a"));
        assertEquals(Answer.NO, on("gfx90a", deb));
        assertEquals(Answer.YES, on("gfx90a", deb.with("/libb.so", library().bundle("gfx90a"))));
    }

    @Test
    void aCallerOfHipMayHaveItsKernelsInAnUnknownLibrary() {
        Function<String, Answer> needing = names ->
                on("gfx90a", Facts.deb("w", null).with("/libw.so", library().needs(names)));
        assertEquals(Answer.UNKNOWN, needing.apply("libamdhip64.so.6 libours.so.1"));
        assertEquals(Answer.NO, needing.apply("libamdhip64.so.6 libm.so.6"));
        assertEquals(Answer.NO, needing.apply("libours.so.1"));
    }

    @Test
    void aRuntimeAnswersForNoOtherPackagesBinaries() {
        Function<String, Boolean> owes = name -> Facts.deb("demo", null)
                .with(name, library())
                .expect("gfx90a")
                .among(GpuUse.RUNTIME)
                .audit()
                .gaps()
                .requiredGpus()
                .mustUseGpu();
        assertEquals(List.of(true, false), List.of(owes.apply("/libcpu.so.1"), owes.apply("/libhsakmt.so.1")));
    }

    @Test
    void aPrefixThatIsNamedAfterATargetJoinsNothing() {
        Facts tree = Facts.tree()
                .with("/app-gfx90a/lib/libx.so", library().bundle("gfx90a gfx942"))
                .object("/app-gfx90a/a.co", code("gfx90a"))
                .object("/app-gfx90a/b.co", code("gfx90a gfx942"));
        assertEquals(Set.of(REQUIRED), Set.copyOf(roles(tree).values()));
        assertEquals(Answer.NO, on("gfx942", tree));
    }

    @Test
    void aTensileDirectoryWithoutItsLibraryIsOneUnit() {
        Facts tree = Facts.tree()
                .object("/library/TensileLibrary_HH_gfx90a.co", code("gfx90a"))
                .object("/library/TensileLibrary_I8_gfx942.co", code("gfx942"));
        assertEquals(Map.of("/library", REQUIRED), roles(tree));
        assertEquals(Answer.YES, on("gfx942", tree));
    }

    @Test
    void aMemberThatDoesNotLoadStillFails() {
        Facts tree = Facts.tree()
                .with("/libk_gfx942.so", library().bundle("gfx942"))
                .with("/libk_gfx90a.so", library().bundle("gfx90a").needs("libgone.so"));
        assertEquals(
                List.of(Cause.DOES_NOT_LOAD),
                tree.judge().on(gpu("gfx942")).verdicts().stream()
                        .flatMap(verdict -> verdict.obstacles().stream())
                        .map(Obstacle::cause)
                        .toList());
    }

    @Test
    void whatIsOptionalAnswersOnlyWhereNothingElseExists() {
        List<DeviceCode> bitcode = List.of(DeviceCode.opaque(gpu("gfx906"), CodeForm.BITCODE, 1));
        List<DeviceCode> variables = List.of(new DeviceCode(gpu("gfx906"), CodeForm.NATIVE, 5, 0, 1, null, null));
        for (List<DeviceCode> code : List.of(bitcode, variables)) {
            assertEquals(
                    OPTIONAL,
                    roles(withLibrary().with("/liby.so", library().bundle(code)))
                            .get("/liby.so"));
            assertEquals(
                    Answer.YES,
                    on("gfx90a", withLibrary().with("/liby.so", library().bundle(code))));
            Facts besideRuntime = Facts.tree()
                    .with("/liby.so", library().bundle(code))
                    .with("/libhiprtc.so.7", library().calls(ElfFacts.COMGR_CALL));
            assertEquals(REQUIRED, roles(besideRuntime).get("/liby.so"));
            assertEquals(Answer.NO, on("gfx90a", besideRuntime));
        }
    }

    @Test
    void imagesThatTheirCallersCanDoWithoutAreOptionalAndOtherwiseAGroup() {
        UnaryOperator<Facts> images = facts -> facts.object("/aotriton.images/amd-gfx90a/a.aks2", code("gfx90a"))
                .object("/aotriton.images/amd-gfx942/a.aks2", code("gfx942"));
        assertEquals(Answer.YES, on("gfx1100", images.apply(withLibrary())));
        assertEquals(Answer.YES, on("gfx942", images.apply(Facts.tree())));
        assertEquals(Answer.NO, on("gfx1100", images.apply(Facts.tree())));
    }

    @Test
    void onlyADevPackageMayShipBitcode() {
        Function<String, Answer> inPackage = name -> on(
                "gfx90a",
                Facts.deb(name, "gfx90a")
                        .with(
                                "/a.so",
                                library().bundle(List.of(DeviceCode.opaque(gpu("gfx90a"), CodeForm.BITCODE, 1)))));
        assertEquals(List.of(Answer.NO, Answer.YES), List.of(inPackage.apply("liba1"), inPackage.apply("liba-dev")));
    }
}
