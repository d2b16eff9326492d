package org.rocmaudit.internal.judge;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Collections;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.audit.report.SupportReport;
import org.rocmaudit.internal.audit.view.RunsCell;
import org.rocmaudit.internal.diff.DiffReport;
import org.rocmaudit.internal.model.result.Answer;
import org.rocmaudit.internal.model.result.Cause;
import org.rocmaudit.internal.model.result.Sign;
import org.rocmaudit.internal.testing.Cli;
import org.rocmaudit.internal.testing.CliTest;

/** Both matrices, the CI list, supports with and without --from, and diff are views of one Result, so they agree. */
class ArchiveAgreementTest extends CliTest {
    private static final int SUITES = Integer.getInteger("suites", 24);

    private final Set<Object> seen = new HashSet<>();

    /** One suite as an archive run saw it. */
    private record Audited(String file, Report report, List<String> mirror) {
        SubjectReport row(String name) {
            return report.subjects().stream()
                    .filter(subject -> subject.name().equals(name))
                    .findFirst()
                    .orElseThrow();
        }
    }

    @Test
    void viewsAgreeOnRandomSuites() {
        for (long seed = 0; seed < SUITES; seed++) {
            String gpu = RandomSystem.GPUS.get((int) (seed % 3));
            RandomSuite broken = new RandomSuite(seed * 7919, 0.15);
            Audited before = audit(new RandomSuite(seed * 7919, 0), gpu, "before.json");
            Audited after = audit(broken, gpu, "after.json");
            List<String> ciList = cli.run("merge", after.file(), "--format", "ci")
                    .out()
                    .lines()
                    .toList();
            DiffReport diff = cli.run("diff", "--format", "json", before.file(), after.file())
                    .json(DiffReport.class);
            for (String name : broken.names()) {
                try {
                    SupportReport.Result live = supports(gpu, name, after.mirror());
                    assertEquals(
                            live.answer(),
                            supports(gpu, name, List.of("--from", after.file())).answer());
                    assertEquals(
                            live.answer() == Answer.YES,
                            ciList.stream().anyMatch(line -> line.startsWith(name + ",amd64," + gpu + ",")));
                    agreeWithMatrices(live, after.row(name), gpu);
                    agreeWithRules(live, after.row(name));
                    assertEquals(Sign.RUNS, RunsCell.of(before.row(name), gpu).kind());
                    DiffReport.Change change = diff.subjects().stream()
                            .filter(each -> each.name().equals(name))
                            .findFirst()
                            .orElseThrow();
                    assertEquals(
                            live.answer().fails(),
                            change.code().noLongerRunsOn().contains(gpu));
                } catch (AssertionError e) {
                    throw new AssertionError(
                            name + " of suite " + seed + " on " + gpu + ":\n"
                                    + cli.run("merge", after.file()).out(),
                            e);
                }
            }
        }
        // Agreement proves little unless every sign and many causes came up.
        assertTrue(seen.containsAll(EnumSet.complementOf(EnumSet.of(Sign.NONE))), seen::toString);
        assertTrue(
                seen.containsAll(List.of(
                        Cause.NO_CODE,
                        Cause.SOME_BUNDLES_LACK,
                        Cause.DAMAGED,
                        Cause.UNINSTALLABLE,
                        Cause.RUNTIME_REFUSES_CODE,
                        Cause.DEPENDENCY_NOT_SUPPLIED)),
                seen::toString);
    }

    private Audited audit(RandomSuite random, String gpu, String file) {
        List<String> mirror = random.suite().asMirror(cli);
        Cli.Run run = cli.run("archive", mirror.subList(1, mirror.size()), "--expect", gpu, "--format", "json");
        return new Audited(cli.write(file, run.out()), run.report(), mirror);
    }

    private SupportReport.Result supports(String gpu, String name, List<String> source) {
        Cli.Run run = cli.run("supports", "--format", "json", gpu, "apt:" + name, source);
        SupportReport report = run.json(SupportReport.class);
        run.exits(AgreementTest.exitFor(report.answer()));
        return report.results().stream()
                .filter(result -> result.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private void agreeWithMatrices(SupportReport.Result live, SubjectReport row, String gpu) {
        Sign sign = RunsCell.of(row, gpu).kind();
        seen.add(sign);
        assertEquals(expectedSign(live), sign);
        AgreementTest.agreeWithBuiltFor(live.answer(), row, gpu);
    }

    /** Spelled out for the faults of {@link RandomSuite}, so that it does not rest on what the causes declare. */
    private Sign expectedSign(SupportReport.Result live) {
        Set<Cause> own = new HashSet<>();
        for (SupportReport.Binary binary : live.binaries()) {
            binary.causes().stream()
                    .filter(each -> each.path().equals(binary.path()))
                    .forEach(each -> own.add(each.kind()));
        }
        seen.addAll(own);
        if (live.answer() != Answer.NO) {
            return Map.of(Answer.YES, Sign.RUNS, Answer.UNKNOWN, Sign.UNKNOWN, Answer.PARTLY, Sign.PARTLY)
                    .get(live.answer());
        }
        if (live.binaries().isEmpty()
                || !Collections.disjoint(own, Set.of(Cause.UNINSTALLABLE, Cause.DOES_NOT_LOAD, Cause.DAMAGED))) {
            return Sign.BROKEN;
        }
        return own.contains(Cause.NO_CODE) ? Sign.OWN : Sign.LIBRARY;
    }

    private static void agreeWithRules(SupportReport.Result live, SubjectReport row) {
        Set<String> failed = AgreementTest.failedRules(row);
        if (live.binaries().isEmpty()) {
            assertTrue(failed.contains("field-without-gpu-code"), failed::toString);
        } else {
            AgreementTest.agreeWithRules(live, failed);
        }
    }
}
