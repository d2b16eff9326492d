package org.rocmaudit.internal.cli;

import java.io.IOException;
import java.util.List;
import org.rocmaudit.internal.check.Finding;
import org.rocmaudit.internal.check.Rules;
import org.rocmaudit.internal.judge.Policy;
import org.rocmaudit.internal.place.Subject;
import org.rocmaudit.internal.place.assemble.Assembled;
import org.rocmaudit.internal.report.Report;
import org.rocmaudit.internal.report.ReportBuilder;
import org.rocmaudit.internal.report.SubjectReport;
import org.rocmaudit.internal.report.Triage;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** What all commands have in common. */
@Command(
        sortOptions = false,
        abbreviateSynopsis = true,
        footerHeading = "%nExamples:%n",
        parameterListHeading = "%n",
        optionListHeading = "%nOptions:%n")
abstract class Subcommand {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            order = 1000,
            description = "Show this help.")
    boolean help;

    abstract int run(Terminal terminal) throws IOException;

    /** Says on standard error what could not be read, for commands whose output has no findings. */
    static boolean reportUnread(Report report, Terminal terminal) {
        for (SubjectReport subject : report.subjects()) {
            for (Finding finding : subject.findings()) {
                if (finding.rule().equals(Rules.UNREADABLE_FILE)) {
                    terminal.say(
                            finding.path() == null ? finding.message() : subject.name() + " > " + finding.context());
                }
            }
        }
        return report.hasUnreadInput();
    }

    static boolean reportUnread(List<Assembled> inputs, Policy policy, Terminal terminal) {
        List<Assembled> incomplete = inputs.stream()
                .filter(input -> !input.subject().isComplete()
                        || !input.subject().installed().stream().allMatch(Subject::isComplete))
                .toList();
        return reportUnread(report(incomplete, policy, Triage.READ_FAULTS_ONLY, ReportBuilder.Detail.FILES), terminal);
    }

    static Report report(List<Assembled> inputs, Policy policy, Triage triage, ReportBuilder.Detail detail) {
        ReportBuilder builder = new ReportBuilder(policy, triage, detail);
        inputs.forEach(input -> builder.add(input, List.of()));
        return builder.build();
    }
}
