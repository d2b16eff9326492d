package org.rocmaudit.internal.archive.bugs;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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

    /** From this many sources on, the same bug is proposed on debian-devel first. */
    private static final int MASS_FILING = 10;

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
        if (missingFields.size() >= MASS_FILING) {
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

    private void listing(String label, List<String> architectures) {
        if (!architectures.isEmpty()) {
            evidence(new Evidence(label, Words.spaced(architectures)));
        }
    }

    private void bug(BugReport bug) {
        mailHeaders(TRACKER, bug.source() + ": " + bug.sentence());
        out.add("Source: " + bug.source())
                .add("Version: " + bug.versions().get(0))
                .add("Severity: " + bug.severity());
        bug.justification().ifPresent(why -> out.add("Justification: " + why));
        out.add("User: " + TEAM).add("Usertags: rocm-audit " + Words.spaced(bug.rules()));
        bug.versions().stream().skip(1).forEach(version -> out.add("Control: found -1 " + version));
        out.add("").add("Dear maintainer,").add("");
        for (String rule : bug.rules()) {
            fault(bug.members().stream()
                    .filter(member -> member.finding().rule().equals(rule))
                    .toList());
        }
        paragraph(extent() + " That was done with rocm-audit, which does not run them:");
        commandToReproduce(bug.members());
    }

    /** The findings of one rule: what breaks, where, how to see it, and how to mend it. */
    private void fault(List<SharedCause.Member> members) {
        SubjectReport subject = members.get(0).subject();
        FindingReport finding = members.get(0).finding();
        Recipe recipe = Recipe.of(members.get(0), fieldNames());
        consequence(recipe, finding);
        List<List<SharedCause.Member>> faults = acrossArchitectures(members);
        for (List<SharedCause.Member> same :
                faults.stream().limit(MOST_FINDINGS).toList()) {
            out.wrapped(
                    "  ", "      ", label(same) + ": " + same.get(0).finding().context(), WIDTH);
            same.get(0).finding().evidence().stream()
                    .filter(line -> !ROUTINE_EVIDENCE.contains(line.label()))
                    .forEach(this::evidence);
            boolean indexShowsIt = finding.rule().equals(RuleIds.DEPENDENCY_UNINSTALLABLE);
            listing(
                    indexShowsIt
                            ? "by the indexes, uninstallable also on"
                            : "built from this source, but not checked, on",
                    elsewhere(same.get(0).subject(), indexShowsIt));
            out.add("");
        }
        if (faults.size() > MOST_FINDINGS) {
            out.add("  and " + (faults.size() - MOST_FINDINGS) + " more").add("");
        }
        if (finding.rule().equals(RuleIds.EXPECTED_TARGET_MISSING)) {
            paragraph("The suite's packages are expected to run on "
                    + Words.spaced(archive.run().expected()) + ".");
        }
        paragraph("To see it, run this as root in a clean chroot of " + archive.suiteName()
                + (subject.architecture().equals("all") ? "" : " for " + subject.architecture())
                + (recipe.installs() && Recipe.isUninstallable(subject) ? ", once the package is installable:" : ":"));
        block(recipe.script());
        fix(recipe, finding);
    }

    /** For each finding, its equals on all architectures. */
    private static List<List<SharedCause.Member>> acrossArchitectures(List<SharedCause.Member> members) {
        return List.copyOf(members.stream()
                .collect(Collectors.groupingBy(
                        member -> BugReport.onAnyArchitecture(
                                member.subject().name() + " " + member.finding().context()),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values());
    }

    private static String label(List<SharedCause.Member> same) {
        return same.get(0).subject().name() + " ["
                + Words.spaced(architectures(same.stream().map(SharedCause.Member::subject))) + "]";
    }

    private static List<String> architectures(Stream<SubjectReport> subjects) {
        return subjects.map(SubjectReport::architecture).distinct().sorted().toList();
    }

    /** Says which architectures were read, so that the reader does not take the others for sound. */
    private String extent() {
        List<String> covered = architectures(report.subjects().stream()).stream()
                .filter(name -> !name.matches("|all"))
                .toList();
        return "Packages of " + archive.suiteName() + " were read"
                + (covered.isEmpty() ? "." : " only for " + Words.spaced(covered) + ".");
    }

    /** The other architectures whose index has the package, built from the same version of its source. */
    private List<String> elsewhere(SubjectReport subject, boolean onlyUninstallable) {
        String version = requireNonNull(subject.debian()).sourceVersion();
        return archive.outlook().elsewhere().stream()
                .filter(listed -> listed.name().equals(subject.name())
                        && listed.sourceVersion().equals(version))
                .filter(listed -> listed.uninstallable() || !onlyUninstallable)
                .map(ArchiveReport.Elsewhere::architecture)
                .distinct()
                .toList();
    }

    /** The names that the target field may have. The last is the one to ask for. */
    private List<String> fieldNames() {
        return archive.index().scope().stream()
                .filter(option -> option.startsWith("--field="))
                .map(option -> List.of(option.substring("--field=".length())))
                .findFirst()
                .orElse(RocmField.NAMES);
    }

    private void consequence(Recipe recipe, FindingReport finding) {
        recipe.text("says:")
                .or(() -> Rules.find(finding.rule()).map(Rule::consequence))
                .ifPresent(this::paragraph);
    }

    private void fix(Recipe recipe, FindingReport finding) {
        // A maintainer cannot install anything for the package's users.
        recipe.text("fix:")
                .or(() ->
                        Optional.ofNullable(finding.fix()).map(fix -> fix.replace("install or depend", "depend") + "."))
                .ifPresent(fix -> paragraph("Suggested fix: " + fix));
        if (!recipe.example().isEmpty()) {
            block(recipe.example());
        }
    }

    private void block(List<String> lines) {
        for (String line : lines) {
            if (line.startsWith("# ")) {
                out.wrapped("  ", "  #   ", line, WIDTH);
            } else {
                out.add("  " + line);
            }
        }
        out.add("");
    }

    /** mass-bug(1) writes the pseudo-headers itself, from its options. Without --no-wrap it would break the commands. */
    private void massFiling(List<BugReport> bugs) {
        mailHeaders(
                "debian-devel@lists.debian.org, " + TEAM,
                "Mass bug filing: " + bugs.size() + " source packages do not declare their GPU targets");
        List<SharedCause.Member> members =
                bugs.stream().flatMap(bug -> bug.members().stream()).toList();
        paragraph("These packages have code for AMD GPUs, and no field that says for which:");
        listByMaintainer(bugs);
        paragraph(extent() + " That was done with rocm-audit:");
        commandToReproduce(members);
        paragraph(
                "I propose to file a wishlist bug against each source. These commands show the bugs, and send nothing:");

        out.add("cat > template <<'END'").add("Dear maintainer,").add("");
        SharedCause.Member first = members.get(0);
        Recipe recipe = Recipe.of(first, fieldNames());
        paragraph("#PACKAGE# builds packages with code for AMD GPUs that do not declare their targets.");
        consequence(recipe, first.finding());
        paragraph("To see it, run this in " + archive.suiteName() + ", with dctrl-tools installed:");
        block(List.of(
                "grep-aptavail -w -S #PACKAGE# -s "
                        + ShellWords.join(List.of("Package," + String.join(",", fieldNames()))),
                "# prints no field for the packages of #PACKAGE# in this list:"));
        bugs.forEach(this::packagesOf);
        out.add("");
        fix(recipe, first.finding());
        out.add("END").add("printf '%s\\n' > sources \\");
        bugs.forEach(bug -> out.add("  "
                + ShellWords.join(List.of(bug.source() + "_" + bug.versions().get(0))) + " \\"));
        out.add("")
                .add("mass-bug --display --source --no-wrap --severity="
                        + bugs.get(0).severity() + " \\")
                .add("  --user=" + TEAM + " --usertags='rocm-audit " + RuleIds.FIELD_MISSING + "' \\")
                .add("  --subject='does not declare its GPU targets' template sources")
                .add("");
    }

    private void packagesOf(BugReport bug) {
        List<String> labels = acrossArchitectures(bug.members()).stream()
                .map(BugDrafts::label)
                .toList();
        out.wrapped("   ", "      ", bug.source() + ": " + String.join(", ", labels), WIDTH);
    }

    private void listByMaintainer(List<BugReport> bugs) {
        Map<String, List<BugReport>> byMaintainer = new TreeMap<>();
        for (BugReport bug : bugs) {
            String maintainer = requireNonNull(bug.first().subject().debian()).maintainer();
            byMaintainer.computeIfAbsent(maintainer, any -> new ArrayList<>()).add(bug);
        }
        for (Map.Entry<String, List<BugReport>> maintainer : byMaintainer.entrySet()) {
            out.add(" " + maintainer.getKey());
            maintainer.getValue().forEach(this::packagesOf);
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
            listing("by the indexes, also on", elsewhere(subject, false));
            subject.findings().stream()
                    .filter(BugDrafts::isCruft)
                    .flatMap(finding -> finding.evidence().stream())
                    .filter(line -> line.label().equals(Evidence.NEEDED_BY))
                    .forEach(this::evidence);
        }
        out.add("");
        paragraph("To see it, run this with the deb-src lines of " + archive.suiteName() + " enabled:");
        block(List.of(
                ShellWords.join(List.of("apt-cache", "showsrc", "--only-source", source))
                        + " | grep -E '^(Binary|Version):'",
                "# prints (the binaries of each version; the newest lacks those above)"));
        paragraph(extent());
    }

    private void commandToReproduce(List<SharedCause.Member> members) {
        List<String> words = new ArrayList<>(List.of("rocm-audit", "check"));
        ArchiveReport.Run run = archive.run();
        // A report of release 0.1.0 has no location, only its suite.
        List<String> bySuite = run.suite() == null ? List.of("--mirror", "MIRROR") : List.of("--suite", run.suite());
        words.addAll(
                archive.index().location().isEmpty() ? bySuite : archive.index().location());
        // Versions differ between architectures, so the command is for one of them.
        String architecture = members.get(0).subject().architecture();
        if (!architecture.matches("all|amd64")) {
            words.addAll(List.of("--arch", architecture));
        }
        if (!run.expected().isEmpty()) {
            words.addAll(List.of("--expect", String.join(",", run.expected())));
        }

        String rules = members.stream()
                .map(member -> member.finding().rule())
                .distinct()
                .collect(Collectors.joining(","));
        words.addAll(List.of("--fail-on", "warning", "--only", rules));
        members.stream()
                .filter(member ->
                        List.of("all", architecture).contains(member.subject().architecture()))
                .map(member -> "apt:" + member.subject().name() + "="
                        + member.subject().version())
                .distinct()
                .forEach(words::add);
        out.add("  " + ShellWords.join(words)).add("");
    }
}
