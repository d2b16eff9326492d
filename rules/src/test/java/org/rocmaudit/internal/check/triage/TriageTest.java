package org.rocmaudit.internal.check.triage;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.rocmaudit.internal.check.Finding;
import org.rocmaudit.internal.check.Rules;
import org.rocmaudit.internal.check.Severity;
import org.rocmaudit.internal.facts.FileFacts;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.testing.Facts;
import org.rocmaudit.internal.text.Words;

class TriageTest {
    private static final String RULE = "rpath-unsafe";
    private static final String MESSAGE = "RUNPATH has 'lib', which is relative to the working directory";

    private static List<String> standing(String names, String overrides, Baseline.Listed... listed) {
        Facts tree = Facts.tree();
        Words.split(names).forEach(name -> tree.with("/" + name, Facts.program().runpath("lib")));
        Audit audit = tree.audit();
        return new Triage(OverrideLine.parse("o", overrides), Set.of(), Set.of(), new Baseline(List.of(listed)))
                .sort(audit, Rules.check(audit)).standing().stream()
                        .map(Finding::path)
                        .toList();
    }

    private static Baseline.Listed listed(Severity severity, int unnamed, String... places) {
        return new Baseline.Listed("", RULE, severity, MESSAGE, List.of(places), unnamed, unnamed > 0);
    }

    @Test
    void overrideAppliesPlaceByPlace() {
        assertEquals(List.of("/b", "/c"), standing("a b c", RULE + " /a"));
        assertEquals(List.of("/a"), standing("a b c", RULE + " /[bc]: RUNPATH *"));
        assertEquals(List.of(), standing("a b c", RULE));
    }

    @Test
    void baselineAppliesPlaceByPlaceAcrossMinorVersions() {
        assertEquals(
                List.of("/b", "/l.so.2"),
                standing("a b l.so.1.3 l.so.2", "", listed(Severity.ERROR, 0, "/a", "/l.so.1.2")));
    }

    @Test
    void findingThatGotWorseIsNew() {
        assertEquals(List.of("/a"), standing("a", "", listed(Severity.INFO, 0, "/a")));
    }

    @Test
    void placesThatWereOnlyCountedAreCoveredUntilThereAreMore() {
        assertEquals(List.of(), standing("a b c", "", listed(Severity.ERROR, 2, "/a")));
        assertEquals(List.of("/b", "/c", "/d"), standing("a b c d", "", listed(Severity.ERROR, 2, "/a")));
    }

    @Test
    void unreadInputSurvivesEverything() {
        Audit audit = Facts.tree().with("/a", FileFacts.unreadable("cut")).audit();
        Baseline baseline = new Baseline(List.of(
                new Baseline.Listed("", Rules.UNREADABLE_FILE, Severity.ERROR, "cut", List.of("/a"), 0, false)));
        Triage triage = new Triage(
                OverrideLine.parse("o", Rules.UNREADABLE_FILE), Set.of(RULE), Set.of(Rules.UNREADABLE_FILE), baseline);
        assertEquals(
                List.of("/a: cut"),
                triage.sort(audit, Rules.check(audit)).standing().stream()
                        .map(Finding::context)
                        .toList());
    }
}
