package org.rocmaudit.internal.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.check.Finding;
import org.rocmaudit.internal.check.Rules;
import org.rocmaudit.internal.io.BadInputException;
import org.rocmaudit.internal.io.Failures;
import org.rocmaudit.internal.io.Names;
import org.rocmaudit.internal.io.json.JsonReader;
import org.rocmaudit.internal.text.UsageException;

/**
 * The result of a run. Its records are the JSON format: add components, and never rename one.
 *
 * @param findings those about the run's own override files
 */
public record Report(
        int schema,
        List<SubjectReport> subjects,
        List<Finding> findings,
        @Nullable ArchiveReport archive) {
    public static final int SCHEMA = 1;

    public Stream<Finding> allFindings() {
        return Stream.concat(subjects.stream().flatMap(subject -> subject.findings().stream()), findings.stream());
    }

    public boolean hasUnreadInput() {
        return allFindings().anyMatch(finding -> finding.rule().equals(Rules.UNREADABLE_FILE));
    }

    public static Report parse(String fileName, byte[] json) {
        try {
            Report report = JsonReader.read(Names.ofTextFile(json).getBytes(UTF_8), Report.class);
            if (report.schema() != SCHEMA) {
                throw new BadInputException(
                        report.schema() == 0
                                ? "not a rocm-audit report"
                                : "report schema " + report.schema() + " needs a newer rocm-audit");
            }
            return report;
        } catch (IOException e) {
            throw new UsageException(Failures.describe(fileName, e));
        }
    }
}
