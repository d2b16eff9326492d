package org.rocmaudit.internal.judge;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.rocmaudit.internal.audit.report.FindingReport;
import org.rocmaudit.internal.audit.report.RunsOn;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.audit.report.SupportReport;
import org.rocmaudit.internal.audit.view.Matrix;
import org.rocmaudit.internal.audit.view.RunsCell;
import org.rocmaudit.internal.diff.DiffReport;
import org.rocmaudit.internal.model.finding.Severity;
import org.rocmaudit.internal.model.result.Answer;
import org.rocmaudit.internal.model.result.Cause;
import org.rocmaudit.internal.model.result.Coverage;
import org.rocmaudit.internal.model.result.Sign;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.testing.Cli;
import org.rocmaudit.internal.testing.CliTest;

/** check --expect, supports, closure, diff and both matrices read one Result, so they never contradict one another. */
class AgreementTest extends CliTest {
    private static final int SYSTEMS = Integer.getInteger("systems", 150);

    private final Set<String> seen = new TreeSet<>();

    @Test
    void commandsAgreeOnRandomTreesAndImages() {
        for (long seed = 0; seed < SYSTEMS; seed++) {
            RandomSystem broken = new RandomSystem(seed * 7919, 0.04);
            String before = cli.word(new RandomSystem(seed * 7919, 0).input());
            String after = cli.word(broken.input());
            String gpu = RandomSystem.GPUS.get((int) (seed % 3));
            String entry = broken.binaries().get(broken.binaries().size() - 1);
            try {
                agreeOnOneInput(after, gpu, List.of());
                agreeOnOneInput(after, gpu, List.of(entry));
                agreeOnAChange(before, after, gpu);
            } catch (AssertionError e) {
                throw new AssertionError(
                        "system " + seed + " on " + gpu + ":\n"
                                + cli.run("supports", gpu, after).out(),
                        e);
            }
        }
        // Agreement proves little unless every answer and cause came up.
        assertTrue(
                seen.containsAll(List.of(
                        "yes",
                        "no",
                        "partly",
                        "no-code",
                        "some-bundles-lack",
                        "damaged",
                        "sidecar-lacks",
                        "sidecar-absent",
                        "does-not-load",
                        "foreign-architecture",
                        "runtime-refuses-code",
                        "regression")),
                seen::toString);
    }

    static int exitFor(Answer answer) {
        if (answer == Answer.YES) {
            return 0;
        }
        return answer.fails() ? 2 : 1;
    }

    static Set<String> failedRules(SubjectReport row) {
        return row.findings().stream()
                .filter(finding -> finding.severity() == Severity.ERROR)
                .map(FindingReport::rule)
                .collect(Collectors.toSet());
    }

    /** Each cause that supports names fails a rule that is declared for it, and no such rule fails without its cause. */
    static void agreeWithRules(SupportReport.Result supports, Set<String> failed) {
        Set<String> explained = new HashSet<>();
        for (SupportReport.Binary binary : supports.binaries()) {
            for (SupportReport.Blocker blocker : binary.causes()) {
                List<String> rules = blocker.kind().rules();
                assertTrue(
                        rules.isEmpty() || !Collections.disjoint(rules, failed),
                        () -> blocker + " with only " + failed);
                explained.addAll(rules);
            }
        }
        if (supports.binaries().stream().allMatch(binary -> binary.via() == null)) {
            explained.addAll(Cause.NO_GPU_CODE.rules());
        }
        for (String rule : List.of(
                "expected-target-missing", "expected-target-unproved", "library-not-found", "symbol-version-missing")) {
            assertTrue(explained.contains(rule) || !failed.contains(rule), () -> rule + " without a cause");
        }
    }

    /** A capital letter for whole code must not stand where it fails, nor a sign of a fault where it runs. */
    static void agreeWithBuiltFor(Answer answer, SubjectReport row, String gpu) {
        Coverage cell = row.code().coverage().get(gpu);
        if (cell != null && cell.isWhole()) {
            assertEquals(answer.fails(), Matrix.isStopped(row, gpu));
        } else if (answer == Answer.YES) {
            assertFalse(cell == Coverage.PARTIAL || cell == Coverage.MISSING, () -> "built for: " + cell);
        }
    }

    private SupportReport supports(String input, String gpu, List<String> options) {
        Cli.Run run = cli.run("supports", "--format", "json", gpu, input, options);
        SupportReport report = run.json(SupportReport.class);
        run.exits(exitFor(report.answer()));
        return report;
    }

    private void agreeOnOneInput(String input, String gpu, List<String> entries) {
        List<String> options = entries.stream().map(entry -> "--entry=" + entry).toList();
        SupportReport supports = supports(input, gpu, options);
        Answer answer = supports.answer();
        List<Cause> causes = supports.results().get(0).binaries().stream()
                .flatMap(binary -> binary.causes().stream())
                .map(SupportReport.Blocker::kind)
                .toList();
        seen.add(Words.label(answer));
        causes.forEach(cause -> seen.add(Words.label(cause)));

        Cli.Run check = cli.check(input, "--expect", gpu, options);
        Set<String> failed = failedRules(check.subject());
        agreeWithRules(supports.results().get(0), failed);
        if (answer == Answer.YES) {
            assertFalse(failed.contains("tensile-library-missing"), check::out);
        } else {
            check.exits(2);
        }
        boolean doesNotLoad = !Collections.disjoint(failed, Cause.DOES_NOT_LOAD.rules());

        assertEquals(doesNotLoad, causes.contains(Cause.DOES_NOT_LOAD));
        cli.run("closure", input, entries).exits(doesNotLoad ? 2 : 0);

        SubjectReport row = check.subject();
        RunsOn runs = row.verdicts().runsOn();
        assertEquals(answer == Answer.YES, runs != null && runs.gpus().contains(gpu));
        assertEquals(answer.fails(), runs == null || row.failsOn(gpu));
        assertEquals(answer == Answer.YES, RunsCell.of(row, gpu).kind() == Sign.RUNS);
        agreeWithBuiltFor(answer, row, gpu);
    }

    private void agreeOnAChange(String before, String after, String gpu) {
        Cli.Run diff = cli.run("diff", "--format", "json", before, after);
        DiffReport.Change change = diff.json(DiffReport.class).subjects().get(0);
        Answer was = supports(before, gpu, List.of()).answer();
        Answer is = supports(after, gpu, List.of()).answer();
        if (was == Answer.YES && is.fails()) {
            seen.add("regression");
            assertTrue(change.code().noLongerRunsOn().contains(gpu));
            diff.exits(2);
        }
        assertEquals(was.fails() && is == Answer.YES, change.code().nowRunsOn().contains(gpu));
        cli.run("diff", after, after, "--fail-on", "info").exits(0).says("nothing changed");
    }
}
