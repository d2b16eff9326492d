package org.rocmaudit.internal.report.render;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.rocmaudit.internal.check.Rule;
import org.rocmaudit.internal.check.Rules;
import org.rocmaudit.internal.check.Severity;
import org.rocmaudit.internal.facts.PosixPath;
import org.rocmaudit.internal.report.SharedCause;
import org.rocmaudit.internal.report.json.ArchiveReport;
import org.rocmaudit.internal.report.json.FindingReport;
import org.rocmaudit.internal.report.json.Report;
import org.rocmaudit.internal.report.json.SubjectReport;
import org.rocmaudit.internal.text.Words;

/** One draft for each source package and cause, as a mailbox. Nothing is sent. */
public final class BugDrafts {
    private static final int MOST_FINDINGS = 10;
    private static final int LONGEST_SUBJECT = 100;

    private BugDrafts() {}

    /** Errors and warnings only. What is overridden or in the baseline is known already. */
    public static String render(Report report, ArchiveReport archive) {
        Map<List<String>, List<SharedCause.Member>> drafts = new TreeMap<>(Comparator.comparing(Words::spaced));
        for (SubjectReport subject : report.subjects()) {
            SubjectReport.Debian debian = subject.debian();
            for (FindingReport finding : subject.findings()) {
                if (debian != null
                        && finding.severity() != Severity.INFO
                        && !finding.leavesUnproved()
                        && !isForOthersToMend(finding, debian.source(), archive)) {
                    drafts.computeIfAbsent(
                                    List.of(
                                            debian.source(),
                                            debian.sourceVersion(),
                                            finding.rule(),
                                            Objects.requireNonNullElse(finding.cause(), "")),
                                    key -> new ArrayList<>())
                            .add(new SharedCause.Member(subject, finding));
                }
            }
        }
        Lines out = new Lines(false);
        drafts.forEach((key, members) -> draft(key.get(0), key.get(1), members, report, archive, out));
        return out.toString();
    }

    /** A transition needs no bug where a binNMU does it, nor where only a library that the package loads is behind. */
    private static boolean isForOthersToMend(FindingReport finding, String source, ArchiveReport archive) {
        return finding.rule().equals(Rules.EXPECTED_TARGET_MISSING)
                && (!finding.matter().detail().isEmpty()
                        || archive.rebuilds().stream()
                                .anyMatch(rebuild -> rebuild.source().equals(source)
                                        && rebuild.sourceKnown()
                                        && rebuild.nmu() != null));
    }

    private static String subjectLine(String source, SharedCause.Member member) {
        String path = member.finding().path();
        String line = source + ": " + (path == null ? member.subject().name() : PosixPath.name(path)) + ": "
                + member.finding().message();
        List<?> targets = member.finding().matter().targets();
        if (line.length() > LONGEST_SUBJECT && targets.size() > 1) {
            line = line.replace(Words.spaced(targets), targets.size() + " GPU targets");
        }
        return line.length() <= LONGEST_SUBJECT
                ? line
                : line.substring(0, Math.max(1, line.lastIndexOf(' ', LONGEST_SUBJECT))) + " ...";
    }

    private static void draft(
            String source,
            String version,
            List<SharedCause.Member> members,
            Report report,
            ArchiveReport archive,
            Lines out) {
        FindingReport first = members.get(0).finding();
        out.add("From rocm-audit Thu Jan  1 00:00:00 1970")
                .add("To: submit@bugs.debian.org")
                .add("Subject: " + subjectLine(source, members.get(0)))
                .add("Content-Type: text/plain; charset=utf-8")
                .add("")
                .add("Source: " + source)
                .add("Version: " + version)
                .add("Severity: " + severity(first))
                .add("User: debian-ai@lists.debian.org")
                .add("Usertags: rocm-audit " + first.rule())
                .add("")
                .add("Dear maintainer,")
                .add("")
                .add("rocm-audit reports " + first.rule() + " for " + source + ".")
                .add(Rules.find(first.rule()).map(Rule::summary).orElse("").replace("`", ""));
        if (first.rule().equals(Rules.EXPECTED_TARGET_MISSING)) {
            out.add("The suite's packages are expected to run on "
                    + Words.spaced(archive.run().expected()) + ".");
        }
        Function<SubjectReport, String> label = report.labels();
        for (SharedCause.Member member : members.subList(0, Math.min(MOST_FINDINGS, members.size()))) {
            out.add("")
                    .add("  " + label.apply(member.subject()) + " "
                            + member.subject().version() + ": "
                            + member.finding().context());
            FindingText.details(member.finding(), 0)
                    .forEach(line -> out.add("    " + line.label() + ": " + line.text()));
        }
        if (members.size() > MOST_FINDINGS) {
            out.add("").add("  and " + (members.size() - MOST_FINDINGS) + " more");
        }
        out.add("")
                .add("To reproduce:")
                .add("")
                .add("  " + command(members, archive))
                .add("");
    }

    /** A package that cannot be installed is unfit for release. The rest is for the sender to judge. */
    private static String severity(FindingReport finding) {
        if (finding.rule().equals("dependency-uninstallable")) {
            return "serious";
        }
        return finding.severity() == Severity.ERROR ? "important" : "normal";
    }

    private static String command(List<SharedCause.Member> members, ArchiveReport archive) {
        List<String> words = new ArrayList<>(List.of("rocm-audit", "check"));
        ArchiveReport.Run run = archive.run();
        // A report of release 0.1.0 knows only its suite.
        List<String> bySuite = run.suite() == null ? List.of("--mirror", "MIRROR") : List.of("--suite", run.suite());
        words.addAll(
                archive.index().location().isEmpty() ? bySuite : archive.index().location());
        List<String> architectures = members.stream()
                .map(member -> member.subject().architecture())
                .filter(name -> !name.equals("all"))
                .distinct()
                .toList();
        words.addAll(
                architectures.isEmpty() || architectures.equals(List.of("amd64"))
                        ? List.of()
                        : List.of("--arch", String.join(",", architectures)));
        words.addAll(run.expected().isEmpty() ? List.of() : List.of("--expect", String.join(",", run.expected())));
        words.addAll(List.of(
                "--fail-on", "warning", "--only", members.get(0).finding().rule()));
        members.stream()
                .map(member -> "apt:" + member.subject().name() + "="
                        + member.subject().version())
                .distinct()
                .forEach(words::add);
        return words.stream()
                .map(word -> word.matches("[A-Za-z0-9.,:=+~/_-]+") ? word : "'" + word.replace("'", "'\\''") + "'")
                .collect(Collectors.joining(" "));
    }
}
