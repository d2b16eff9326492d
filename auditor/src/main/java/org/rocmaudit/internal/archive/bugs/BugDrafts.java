package org.rocmaudit.internal.archive.bugs;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.rocmaudit.internal.audit.report.ArchiveReport;
import org.rocmaudit.internal.audit.report.FindingReport;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.audit.view.SharedCause;
import org.rocmaudit.internal.check.Rules;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.load.loader.Via;
import org.rocmaudit.internal.model.facts.RocmField;
import org.rocmaudit.internal.model.finding.Evidence;
import org.rocmaudit.internal.model.finding.RuleIds;
import org.rocmaudit.internal.model.text.ShellWords;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.output.text.Lines;

/** Writes the bug reports and removal requests of an archive run as an mbox file. Nothing is sent. */
public final class BugDrafts {
    private static final String TRACKER = "submit@bugs.debian.org";
    private static final String TEAM = "debian-ai@lists.debian.org";
    private static final String SEPARATOR = "From rocm-audit Thu Jan  1 00:00:00 1970";
    private static final Set<String> REMOVED_BY_FTP_TEAM = Set.of("unstable", "experimental");

    /** The evidence that ld.so tried its cache and its default directories, which tells a maintainer nothing. */
    private static final Set<String> ROUTINE_EVIDENCE = Set.of(Via.CACHE.label(), Via.DEFAULTS.label());

    private static final int MOST_FINDINGS = 10;
    private static final int WIDTH = 72;

    private final Report report;
    private final ArchiveReport archive;
    private final Lines out = new Lines(false);

    private BugDrafts(Report report, ArchiveReport archive) {
        this.report = report;
        this.archive = archive;
    }

    public static String render(Report report, ArchiveReport archive) {
        BugDrafts drafts = new BugDrafts(report, archive);
        List<BugReport> bugs = BugReport.among(report, archive);
        List<BugReport> missingFields = bugs.stream()
                .filter(bug -> bug.rule().equals(RuleIds.FIELD_MISSING))
                .toList();
        if (missingFields.size() > 1) {
            bugs.stream().filter(bug -> !missingFields.contains(bug)).forEach(drafts::bug);
            drafts.massFiling(missingFields);
        } else {
            bugs.forEach(drafts::bug);
        }
        if (REMOVED_BY_FTP_TEAM.contains(archive.suiteName())) {
            cruftBySource(report).forEach(drafts::removalRequest);
        }
        // In an mbox file, a line that begins with "From " would start another mail.
        return drafts.out.toString().replaceAll("(?m)^(?!" + SEPARATOR + "$)From ", ">From ");
    }

    private static Map<String, List<SubjectReport>> cruftBySource(Report report) {
        return report.subjects().stream()
                .filter(subject -> subject.findings().stream().anyMatch(BugDrafts::isCruft))
                .collect(Collectors.groupingBy(
                        subject -> requireNonNull(subject.debian()).source(), TreeMap::new, Collectors.toList()));
    }

    private static boolean isCruft(FindingReport finding) {
        return finding.rule().equals(RuleIds.NO_LONGER_BUILT);
    }

    private void mailHeaders(String to, String subject) {
        out.add(SEPARATOR)
                .add("To: " + to)
                .add("Subject: " + subject)
                .add("Content-Type: text/plain; charset=utf-8")
                .add("");
    }

    private void paragraph(String text) {
        out.wrapped("", "", text.replace("`", ""), WIDTH).add("");
    }

    private void evidence(Evidence line) {
        out.wrapped("    ", "      ", line.label() + ": " + line.text(), WIDTH);
    }

    private void pseudoHeaders(String source, String version, BugReport bug) {
        out.add("Source: " + source).add("Version: " + version).add("Severity: " + bug.severity());
        bug.justification().ifPresent(why -> out.add("Justification: " + why));
        out.add("User: " + TEAM)
                .add("Usertags: rocm-audit " + bug.rule())
                .add("")
                .add("Dear maintainer,")
                .add("");
    }

    private void bug(BugReport bug) {
        mailHeaders(TRACKER, bug.source() + ": " + bug.sentence());
        pseudoHeaders(bug.source(), bug.version(), bug);
        paragraph("In " + archive.suiteName() + ", " + bug.sentence() + ":");
        Function<SubjectReport, String> label = report.names();
        for (SharedCause.Member member :
                bug.members().stream().limit(MOST_FINDINGS).toList()) {
            out.wrapped(
                    "  ",
                    "      ",
                    label.apply(member.subject()) + " " + member.subject().version() + ": "
                            + member.finding().context(),
                    WIDTH);
            member.finding().evidence().stream()
                    .filter(line -> !ROUTINE_EVIDENCE.contains(line.label()))
                    .forEach(this::evidence);
            out.add("");
        }
        if (bug.members().size() > MOST_FINDINGS) {
            out.add("  and " + (bug.members().size() - MOST_FINDINGS) + " more").add("");
        }
        if (bug.rule().equals(RuleIds.EXPECTED_TARGET_MISSING)) {
            paragraph("The suite's packages are expected to run on "
                    + Words.spaced(archive.run().expected()) + ".");
        }
        advice(bug.firstFinding());
        paragraph("This was found with rocm-audit, which reads packages and does not run them. To reproduce:");
        commandToReproduce(bug.members());
    }

    private void advice(FindingReport finding) {
        Rules.find(finding.rule()).map(Rule::consequence).ifPresent(this::paragraph);
        boolean usesDebiansField = archive.index().scope().stream().noneMatch(option -> option.startsWith("--field="));
        if (finding.rule().equals(RuleIds.FIELD_MISSING) && usesDebiansField) {
            // The finding's own fix names our debhelper add-on, which a maintainer should not have to take up for this.
            String variable = RocmField.substvarOf(RocmField.DEBIAN_NAME);
            paragraph(
                    "Please add the field to each such stanza of debian/control, and set its value in debian/rules to the list that the build uses:");
            out.add("  XB-" + RocmField.DEBIAN_NAME + ": ${" + variable + "}")
                    .add("")
                    .add("  dh_gencontrol -- -V" + variable + "=\"$(shell rocm-target-arch)\"")
                    .add("");
        } else if (finding.fix() != null) {
            paragraph("Suggested fix: " + finding.fix() + ".");
        }
    }

    /** The same bug in many packages is proposed on debian-devel first, with its text and the list of maintainers. */
    private void massFiling(List<BugReport> bugs) {
        mailHeaders(
                "debian-devel@lists.debian.org, " + TEAM,
                "Mass bug filing: " + bugs.size() + " source packages do not declare their GPU targets");
        paragraph(
                "These packages in " + archive.suiteName()
                        + " hold code for AMD GPUs, and have no field that says for which. I propose to file a wishlist bug against each source, with the text below.");
        listByMaintainer(bugs);
        paragraph("They were found with rocm-audit. To reproduce:");
        commandToReproduce(bugs.stream().flatMap(bug -> bug.members().stream()).toList());

        paragraph("The text, as a template for mass-bug(1):");
        pseudoHeaders("#PACKAGE#", "#VERSION#", bugs.get(0));
        paragraph("#PACKAGE# builds packages with code for AMD GPUs that do not declare their GPU targets.");
        advice(bugs.get(0).firstFinding());
    }

    private void listByMaintainer(List<BugReport> bugs) {
        Map<String, List<BugReport>> byMaintainer = new TreeMap<>();
        for (BugReport bug : bugs) {
            String maintainer =
                    requireNonNull(bug.members().get(0).subject().debian()).maintainer();
            byMaintainer.computeIfAbsent(maintainer, any -> new ArrayList<>()).add(bug);
        }
        for (Map.Entry<String, List<BugReport>> maintainer : byMaintainer.entrySet()) {
            out.add(" " + maintainer.getKey());
            for (BugReport bug : maintainer.getValue()) {
                List<String> packages = bug.members().stream()
                        .map(member -> member.subject().name())
                        .distinct()
                        .toList();
                out.wrapped("   ", "      ", bug.source() + ": " + Words.spaced(packages), WIDTH);
            }
            out.add("");
        }
    }

    /** Asks the ftp team to remove packages that are NBS, "not built from source". */
    private void removalRequest(String source, List<SubjectReport> cruft) {
        List<String> names = cruft.stream().map(SubjectReport::name).distinct().toList();
        String suffix = archive.suiteName().equals("unstable") ? "" : "/" + archive.suiteName();
        mailHeaders(
                TRACKER,
                "RM: " + names.stream().map(name -> name + suffix).collect(Collectors.joining(" ")) + " -- NBS; "
                        + source + " no longer builds " + (names.size() == 1 ? "it" : "them"));
        out.add("Package: ftp.debian.org")
                .add("Severity: normal")
                .add("User: ftp.debian.org@packages.debian.org")
                .add("Usertags: remove")
                .add("Control: affects -1 + src:" + source)
                .add("X-Debbugs-Cc: " + source + "@packages.debian.org")
                .add("");
        paragraph("Please remove these binary packages from " + archive.suiteName() + ", and keep the source. " + source
                + " " + requireNonNull(cruft.get(0).debian()).droppedBy() + " no longer builds them.");
        for (SubjectReport subject : cruft) {
            out.add("  " + subject.title() + " on " + subject.architecture());
            subject.findings().stream()
                    .filter(BugDrafts::isCruft)
                    .flatMap(finding -> finding.evidence().stream())
                    .filter(line -> line.label().equals(Evidence.NEEDED_BY))
                    .forEach(this::evidence);
        }
        out.add("");
    }

    private void commandToReproduce(List<SharedCause.Member> members) {
        List<String> words = new ArrayList<>(List.of("rocm-audit", "check"));
        ArchiveReport.Run run = archive.run();
        // A report of release 0.1.0 has no location, only its suite.
        List<String> bySuite = run.suite() == null ? List.of("--mirror", "MIRROR") : List.of("--suite", run.suite());
        words.addAll(
                archive.index().location().isEmpty() ? bySuite : archive.index().location());
        List<String> architectures = members.stream()
                .map(member -> member.subject().architecture())
                .filter(name -> !name.equals("all"))
                .distinct()
                .toList();
        if (!architectures.isEmpty() && !architectures.equals(List.of("amd64"))) {
            words.addAll(List.of("--arch", String.join(",", architectures)));
        }
        if (!run.expected().isEmpty()) {
            words.addAll(List.of("--expect", String.join(",", run.expected())));
        }

        words.addAll(List.of(
                "--fail-on", "warning", "--only", members.get(0).finding().rule()));
        members.stream()
                .map(member -> "apt:" + member.subject().name() + "="
                        + member.subject().version())
                .distinct()
                .forEach(words::add);
        out.add("  " + ShellWords.join(words)).add("");
    }
}
