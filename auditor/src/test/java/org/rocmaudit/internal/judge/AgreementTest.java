package org.rocmaudit.internal.judge;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.rocmaudit.internal.audit.report.RunsOn;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.audit.report.SupportReport;
import org.rocmaudit.internal.audit.view.Matrix;
import org.rocmaudit.internal.diff.DiffReport;
import org.rocmaudit.internal.model.finding.Severity;
import org.rocmaudit.internal.model.result.Answer;
import org.rocmaudit.internal.model.result.Cause;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.testing.Cli;
import org.rocmaudit.internal.testing.CliTest;

/** check --expect, supports, closure, diff and the matrix read one verdict, so they never contradict one another. */
class AgreementTest extends CliTest {
    private static final int SYSTEMS = Integer.getInteger("systems", 150);
    private static final Set<String> LOAD_RULES = Set.of("library-not-found", "symbol-version-missing");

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

    private SupportReport supports(String input, String gpu, List<String> options) {
        Cli.Run run = cli.run("supports", "--format", "json", gpu, input, options);
        SupportReport report = run.json(SupportReport.class);
        run.exits(report.answer() == Answer.YES ? 0 : report.answer().fails() ? 2 : 1);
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
        boolean doesNotLoad = check.rules().stream().anyMatch(LOAD_RULES::contains);
        if (answer == Answer.YES) {
            assertFalse(doesNotLoad || check.rules().contains("expected-target-missing"), check::out);
            assertTrue(
                    check.subject().findings().stream()
                            .noneMatch(each ->
                                    each.rule().equals("tensile-library-missing") && each.severity() == Severity.ERROR),
                    check::out);
        } else {
            check.exits(2);
        }

        assertEquals(doesNotLoad, causes.contains(Cause.DOES_NOT_LOAD));
        cli.run("closure", input, entries).exits(doesNotLoad ? 2 : 0);

        SubjectReport row = check.subject();
        RunsOn runs = row.verdicts().runsOn();
        assertEquals(answer == Answer.YES, runs != null && runs.gpus().contains(gpu));
        assertEquals(answer.fails(), runs == null || row.failsOn(gpu));
        String sign = Matrix.sign(row, gpu);
        assertFalse(answer == Answer.YES ? sign.matches("[PXa-z]") : answer.fails() && sign.matches("[NGSRIU]"), sign);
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
        cli.run("diff", after, after, "--fail-on", "info").exits(0).says("unchanged");
    }
}
