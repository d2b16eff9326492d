package org.rocmaudit.internal.output;

import java.util.Comparator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.audit.report.FindingReport;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.model.finding.RuleIds;
import org.rocmaudit.internal.model.finding.Severity;

/**
 * How to show a report.
 *
 * @param failOn the least severity that fails, or null for none
 * @param quiet show only the first line of the findings that fail
 * @param verbose also show the findings and files that are otherwise only counted
 * @param matrix also show a suite's tables of packages and GPUs in text
 * @param lostOutput whether a file of --output could not be written, which fails the run
 */
public record View(
        @Nullable Severity failOn,
        boolean quiet,
        boolean showOverrides,
        boolean verbose,
        boolean matrix,
        boolean colour,
        boolean lostOutput) {
    /** For a caller that only asks which findings {@linkplain #fails fail}. */
    public static View failingOn(@Nullable Severity failOn) {
        return new View(failOn, false, false, false, false, false, false);
    }

    /** For a report without findings, in which only colour can be chosen. */
    public static View plain(boolean colour) {
        return new View(null, false, false, false, false, colour, false);
    }

    /**
     * Whether a text report counts this finding without showing it. A RUNPATH entry that leads nowhere matters only as a
     * hint to why a library is not found, and nearly every build with -g has debug information in its GPU code.
     * Notes on an installed package are for its maintainer, and not for whoever audits the system.
     */
    public boolean onlyCounts(SubjectReport subject, FindingReport finding) {
        boolean isIdleEntry = finding.rule().equals(RuleIds.RPATH_DEAD_ENTRY)
                && subject.findings().stream().noneMatch(other -> other.rule().equals(RuleIds.LIBRARY_NOT_FOUND));
        boolean isNoteOnInstalled =
                finding.severity() == Severity.INFO && !subject.kind().startsItsOwnProcesses();
        return !verbose
                && !fails(finding)
                && (isIdleEntry || isNoteOnInstalled || finding.rule().equals(RuleIds.GPU_DEBUG_INFO));
    }

    public RunStatus statusOf(Stream<FindingReport> findings) {
        return findings.map(this::statusOf).min(Comparator.naturalOrder()).orElse(RunStatus.PASSED);
    }

    private RunStatus statusOf(FindingReport finding) {
        if (finding.meansUnproved()) {
            return finding.rule().equals(RuleIds.EXPECTED_TARGET_UNPROVED)
                    ? RunStatus.NOT_PROVED
                    : RunStatus.INCOMPLETE;
        }
        return fails(finding) ? RunStatus.FAILED : RunStatus.PASSED;
    }

    /** Whether the finding keeps the run from passing. One about something unread or unproved always does. */
    public boolean fails(FindingReport finding) {
        return finding.meansUnproved() || (failOn != null && finding.severity().compareTo(failOn) >= 0);
    }
}
