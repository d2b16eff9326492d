package org.rocmaudit.internal.check.triage;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.rocmaudit.internal.testing.Facts.library;

import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.rocmaudit.internal.check.Rules;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.finding.Identity;
import org.rocmaudit.internal.model.finding.RuleIds;
import org.rocmaudit.internal.model.finding.Severity;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.testing.Facts;

class TriageTest {
    private static final String RULE = "rpath-unsafe";
    private static final String EXPECTED = RuleIds.EXPECTED_TARGET_MISSING;

    private static Facts unsafe(String names) {
        Facts tree = Facts.tree();
        Words.split(names).forEach(name -> tree.with("/" + name, Facts.program().runpath("lib")));
        return tree;
    }

    private static Facts built(String targets) {
        return Facts.tree().with("/liba.so", library().bundle(targets)).expect("gfx90a gfx942 gfx12-generic");
    }

    /** The identities that stand, each as its rule, place and key. */
    private static List<String> standing(Facts facts, Triage triage) {
        Audit audit = facts.audit();
        return triage.sort(audit, Rules.check(audit)).standing().stream()
                .flatMap(finding -> finding.splitByTarget().stream())
                .map(one -> one.identity(""))
                .map(each -> (each.rule() + " " + each.place() + " " + each.key()).strip())
                .toList();
    }

    private static Triage overrides(String text) {
        return new Triage(OverrideLine.parse("o", text), Set.of(), Set.of(), new Baseline());
    }

    private static Triage baseline(Stream<Finding> findings, String subject) {
        return new Triage(List.of(), Set.of(), Set.of(), new Baseline().add(subject, findings));
    }

    private static Triage baseline(Facts earlier) {
        return baseline(earlier.check().stream(), earlier.audit().subject().identity());
    }

    private static List<String> lacking(String gpus) {
        return Words.split(gpus).stream()
                .map(gpu -> EXPECTED + " /liba.so " + gpu)
                .toList();
    }

    @Test
    void overrideAppliesPlaceByPlace() {
        assertEquals(List.of(RULE + " /b lib", RULE + " /c lib"), standing(unsafe("a b c"), overrides(RULE + " /a")));
        assertEquals(List.of(RULE + " /a lib"), standing(unsafe("a b c"), overrides(RULE + " /[bc]: RUNPATH *")));
        assertEquals(List.of(), standing(unsafe("a b c"), overrides(RULE)));
    }

    @Test
    void overrideAcceptsOnlyTheTargetsThatItNames() {
        Function<String, List<String>> with = context -> standing(built("gfx906"), overrides(EXPECTED + " " + context));
        for (String context : List.of(
                "gfx942",
                "/liba.so gfx942",
                "[liba.*] gfx942",
                "*gfx942*",
                "*gfx94*",
                "*gfx94?*",
                "cannot run on gfx942")) {
            assertEquals(lacking("gfx90a gfx1200 gfx1201"), with.apply(context), context);
        }
        assertEquals(lacking("gfx942"), with.apply("gfx90a, gfx12-generic"));
        assertEquals(lacking("gfx90a gfx942 gfx1201"), with.apply("cannot run on gfx12-generic (gfx1200)"));
        assertEquals(lacking("gfx90a gfx942 gfx1200 gfx1201"), with.apply("/libb.so gfx942"));
        assertEquals(List.of(), with.apply("/liba.so"));
    }

    @Test
    void overrideOfAWholeMessageSurvivesTheMendingOfOneTarget() {
        Triage triage = overrides(EXPECTED + " cannot run on gfx90a gfx942");
        assertEquals(List.of(), standing(built("gfx12-generic"), triage));
        assertEquals(List.of(), standing(built("gfx90a gfx12-generic"), triage));
    }

    @Test
    void overrideMayQuoteAMessageWithBundleNumbers() {
        Facts tree =
                Facts.tree().with("/liba.so", library().bundle("gfx90a gfx942").bundle("gfx942"));
        Finding finding = tree.check().get(0);
        assertEquals(List.of(), standing(tree, overrides(finding.rule() + " " + finding.context())));
    }

    @Test
    void acceptingALoadFaultProvesNoKernels() {
        Facts wrapper = Facts.tree()
                .with("/libw.so", library().needs("librocrand.so.1"))
                .expect("gfx90a");
        assertEquals(
                List.of("expected-target-unproved /libw.so gfx90a"), standing(wrapper, overrides("library-not-found")));
    }

    @Test
    void baselineAcceptsNoOtherCauseOfTheSameGap() {
        BiFunction<String, String, Facts> built = (own, other) -> Facts.deb("demo", null)
                .with("/usr/lib/liba.so", library().bundle(own).needs("libb.so"))
                .expect("gfx942")
                .context()
                .with("/usr/lib/libb.so", library().bundle(other));
        Triage triage = baseline(built.apply("gfx90a gfx942", "gfx90a"));
        assertEquals(List.of(), standing(built.apply("gfx90a gfx942", "gfx90a"), triage));
        assertEquals(
                lacking("gfx942").size(),
                standing(built.apply("gfx90a", "gfx90a gfx942"), triage).size());
    }

    @Test
    void baselineHoldsBelowAnotherVersionOfTheTopDirectory() {
        assertEquals(
                List.of(RULE + " /other/a lib"),
                standing(unsafe("app-1.1/a other-1.0/a"), baseline(unsafe("app-1.0/a"))));
    }

    @Test
    void overrideTouchesOnlyItsOwnRule() {
        assertEquals(
                lacking("gfx942"), standing(built("gfx90a gfx12-generic"), overrides("dependency-lacks-target /*")));
    }

    @Test
    void baselineAppliesPlaceByPlaceAcrossMinorVersions() {
        assertEquals(
                List.of(RULE + " /b lib", RULE + " /l.so.2 lib"),
                standing(unsafe("a b l.so.1.3 l.so.2"), baseline(unsafe("a l.so.1.2"))));
    }

    @Test
    void baselineAcceptsTargetByTarget() {
        Triage triage = baseline(built("gfx1200"));
        assertEquals(List.of(), standing(built("gfx90a gfx1200"), triage));
        assertEquals(lacking("gfx1200"), standing(built("gfx90a"), triage));
    }

    @Test
    void mendingOneFileLeavesNothingNewInTheOthers() {
        Function<String, Facts> deb = first -> Facts.deb("demo", "gfx90a gfx942")
                .with("/liba.so", library().bundle(first))
                .with("/libb.so", library().bundle("gfx90a"));
        assertEquals(List.of("file-lacks-target /libb.so gfx942"), standing(deb.apply("gfx90a gfx942"), overrides("")));
        assertEquals(List.of(), standing(deb.apply("gfx90a gfx942"), baseline(deb.apply("gfx90a"))));
    }

    @Test
    void whatGrewOrGotWorseIsNew() {
        IntFunction<Facts> lackingIn = bundles -> {
            Facts.Binary binary = library().bundle("gfx90a gfx942");
            IntStream.range(0, bundles).forEach(any -> binary.bundle("gfx90a"));
            return Facts.tree().with("/liba.so", binary);
        };
        assertEquals(List.of(), standing(lackingIn.apply(1), baseline(lackingIn.apply(2))));
        assertEquals(
                List.of("target-incomplete /liba.so gfx942"),
                standing(lackingIn.apply(3), baseline(lackingIn.apply(2))));
        assertEquals(
                List.of(RULE + " /a lib"),
                standing(unsafe("a"), baseline(Stream.of(listed(Severity.INFO, "/a", 0)), "")));
    }

    private static Finding listed(Severity severity, String place, int amount) {
        return new Finding(
                RULE,
                severity,
                place,
                new Finding.FindingData(List.of(), "lib", amount, List.of()),
                any -> "other words",
                null,
                List.of(),
                null);
    }

    @Test
    void placesThatWereOnlyCountedAreCoveredUntilThereAreMore() {
        Triage triage =
                baseline(Stream.of(listed(Severity.ERROR, "/a", 0), listed(Severity.ERROR, Identity.UNNAMED, 2)), "");
        assertEquals(List.of(), standing(unsafe("a b c"), triage));
        assertEquals(3, standing(unsafe("a b c d"), triage).size());
    }

    @Test
    void aFaultWhoseRuleIsLeftOutStillFailsTheExpectedTargets() {
        Facts broken = Facts.tree()
                .with("/liba.so", library().bundle("gfx90a").needs("libgone.so"))
                .expect("gfx90a");
        BiFunction<String, Set<String>, Triage> only =
                (text, rules) -> new Triage(OverrideLine.parse("o", text), rules, Set.of(), new Baseline());
        assertEquals(List.of("library-not-found /liba.so libgone.so"), standing(broken, overrides("")));
        assertEquals(lacking("gfx90a"), standing(broken, only.apply("", Set.of(EXPECTED))));
        assertEquals(
                lacking("gfx90a"),
                standing(broken, new Triage(List.of(), Set.of(), Set.of("library-not-found"), new Baseline())));
        assertEquals(List.of(), standing(broken, only.apply("library-not-found", Set.of(EXPECTED))));
        assertEquals(List.of(), standing(broken, only.apply("", Set.of(RULE))));
    }

    @Test
    void whatIsNotReadOrProvedSurvivesEverything() {
        for (Facts facts : List.of(
                Facts.tree().with("/a", FileFacts.unreadable("cut")),
                Facts.tree().with("/a", library().needs("libc.musl-x86_64.so.1")),
                Facts.deb("w", null)
                        .with("/a", library().needs("librocrand.so.1"))
                        .expect("gfx90a"))) {
            String rule = facts.check().get(0).rule();
            Baseline baseline = new Baseline().add(facts.audit().subject().identity(), facts.check().stream());
            assertEquals(
                    1,
                    standing(facts, new Triage(OverrideLine.parse("o", rule), Set.of(RULE), Set.of(rule), baseline))
                            .size(),
                    rule);
        }
    }
}
