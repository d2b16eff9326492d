package org.rocmaudit.internal.audit.report;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.facts.TensileIndex;
import org.rocmaudit.internal.model.finding.RuleIds;
import org.rocmaudit.internal.model.finding.Severity;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.target.TargetNames;
import org.rocmaudit.internal.model.target.TargetTable;
import org.rocmaudit.internal.model.text.DataLine;
import org.rocmaudit.internal.model.text.Resources;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.support.Sizes;

/**
 * Converts a report of an earlier release, whose findings have a message but no data. The patterns in
 * earlier-findings.txt recover the data from the message.
 *
 * @param files the files of the subject whose findings are converted
 * @param isFirstRelease whether release 0.1.0 wrote the report
 */
record EarlierReport(List<FileReport> files, List<String> expected, boolean isFirstRelease) {
    private static final List<DataLine> WORDINGS = DataLine.parse(Resources.text("earlier-findings.txt"));
    private static final Pattern FILES = Pattern.compile("(?m)^([0-9]{1,9}) files: (.*?)(?: and [0-9]+ more)?$");
    private static final String DEPENDENCY_LACKS_TARGET = "dependency-lacks-target";

    static Report convert(Report report) {
        List<SubjectReport> subjects = new ArrayList<>();
        for (SubjectReport subject : report.subjects()) {
            List<FileReport> files = new ArrayList<>(subject.files());
            for (SubjectReport other : report.subjects()) {
                // A system answers for the packages installed in it.
                if (!subject.isPackage() && !other.kind().startsItsOwnProcesses()) {
                    files.addAll(other.files());
                }
            }
            List<String> expected = report.archive() == null
                    ? subject.code().lacking()
                    : report.archive().run().expected();
            EarlierReport earlier = new EarlierReport(files, expected, !subject.hasVerdicts());
            SubjectReport.Triaged old = subject.triaged();
            subjects.add(new SubjectReport(
                    subject.heading(),
                    subject.code(),
                    subject.verdicts(),
                    new SubjectReport.Triaged(
                            earlier.all(old.findings()), earlier.all(old.overridden()), earlier.all(old.known())),
                    subject.extent(),
                    subject.debian(),
                    subject.closure(),
                    subject.release()));
        }
        return new Report(
                subjects, new EarlierReport(List.of(), List.of(), false).all(report.findings()), report.archive());
    }

    private List<FindingReport> all(List<FindingReport> findings) {
        return findings.stream().flatMap(old -> convert(old).stream()).toList();
    }

    private List<FindingReport> convert(FindingReport old) {
        String text = old.message()
                + old.evidence().stream()
                        .map(line -> "\n" + line.label() + ": " + line.text())
                        .collect(joining());
        List<String> named = old.places();
        int unnamed = 0;
        if (named.isEmpty() && old.path() != null) {
            // The only list of places is a line of evidence, such as "6 files: /a, /b, /c, /d and 2 more".
            Matcher listing = FILES.matcher(text);
            named = List.of(old.path());
            if (listing.find()) {
                named = List.of(listing.group(2).split(", (?=/)", -1));
                unnamed = Integer.parseInt(listing.group(1)) - named.size();
            }
        }
        List<String> places = currentPlaces(old.rule(), named);
        String detail = capture(old.rule(), "detail", text);
        long amount = amount(old.rule(), capture(old.rule(), "amount", text));
        List<String> targets = targets(old, capture(old.rule(), "targets", text), detail);

        // Release 0.1.0 only warned of a library that lacked an expected target; those targets become an error.
        boolean onlyWarned = isFirstRelease && old.rule().equals(DEPENDENCY_LACKS_TARGET);
        List<String> demanded = onlyWarned ? gpus(expected).toList() : List.of();
        Map<Boolean, List<String>> byDemanded =
                targets.isEmpty() ? Map.of(false, targets) : targets.stream().collect(groupingBy(demanded::contains));
        List<FindingReport> converted = new ArrayList<>();
        for (Map.Entry<Boolean, List<String>> each : byDemanded.entrySet()) {
            boolean isDemanded = each.getKey();
            converted.add(new FindingReport(
                    isDemanded ? RuleIds.EXPECTED_TARGET_MISSING : old.rule(),
                    isDemanded || old.rule().equals(RuleIds.FILE_LACKS_TARGET) ? Severity.ERROR : old.severity(),
                    places.isEmpty() ? null : places.get(0),
                    old.message(),
                    old.evidence(),
                    old.fix(),
                    old.overrideReason(),
                    places,
                    old.cause(),
                    new FindingReport.FindingData(each.getValue(), detail, amount, List.of(), unnamed)));
        }
        return converted;
    }

    /** The named group of the rule's first pattern that has that group and matches; empty if none does. */
    private static String capture(String rule, String group, String text) {
        return WORDINGS.stream()
                .filter(row -> row.first().equals(rule))
                .map(row -> Words.spaced(row.from(1)))
                .filter(wording -> wording.contains("(?<" + group + ">"))
                .map(wording -> Pattern.compile(wording).matcher(text))
                .filter(Matcher::find)
                .map(found -> found.group(group))
                .findFirst()
                .orElse("");
    }

    private List<String> targets(FindingReport old, String list, String library) {
        // "gfx11-generic (gfx1100 gfx1101)" stands for the processors in brackets, and a kpack file for its target.
        List<String> named = Words.split(list.replaceAll("\\S+ \\(|/\\S*(?=gfx)|\\.kpack", " "), "),").stream()
                .filter(word -> GpuTarget.parse(word).isPresent())
                .toList();
        boolean isDependency = old.rule().equals(DEPENDENCY_LACKS_TARGET);
        if (!isDependency && !old.rule().equals(RuleIds.EXPECTED_TARGET_MISSING)) {
            return named;
        }
        Set<String> gpus = new LinkedHashSet<>(gpus(named).toList());
        if (isFirstRelease && isDependency) {
            // Release 0.1.0 did not mention a generic target of which the library had some processors.
            List<String> generic = builtIn(path -> path.equals(old.path())).stream()
                    .filter(id -> id.contains("-generic"))
                    .toList();
            List<String> ofLibrary =
                    gpus(builtIn(path -> path.endsWith("/" + library))).toList();
            gpus(generic).filter(gpu -> !ofLibrary.contains(gpu)).forEach(gpus::add);
        }
        return List.copyOf(gpus);
    }

    private List<String> builtIn(Predicate<String> path) {
        return files.stream()
                .filter(file -> path.test(file.path()))
                .flatMap(file -> file.targets().stream())
                .toList();
    }

    private static Stream<String> gpus(List<String> targets) {
        return targets.stream()
                .flatMap(id -> GpuTarget.parse(id).stream())
                .flatMap(target -> TargetTable.bundled().gpusOf(target).stream())
                .map(GpuTarget::toString);
    }

    /** A number, a size that was rounded to a tenth of its unit, or the length of a list. */
    private static long amount(String rule, String text) {
        OptionalLong size = Sizes.largestShownAs(text);
        if (size.isPresent()) {
            return size.getAsLong();
        }
        Matcher more = Pattern.compile(" and ([0-9]{1,9}) more$").matcher(text);
        long unlisted = more.find() ? Long.parseLong(more.group(1)) : 0;
        String separator = rule.equals("symbol-version-missing") ? ",? " : ", ";
        return text.isEmpty() ? 0 : more.replaceFirst("").split(separator, -1).length + unlisted;
    }

    /** Three rules name each file or group of files, where earlier releases named a directory, one file or no place. */
    private List<String> currentPlaces(String rule, List<String> places) {
        if (!List.of(RuleIds.EXPECTED_TARGET_MISSING, "feature-one-sided", "gfx-override-unserved")
                .contains(rule)) {
            return places;
        }
        if (places.isEmpty() && isFirstRelease) {
            return placesBelow("/");
        }
        Set<String> current = new LinkedHashSet<>();
        for (String place : places) {
            List<String> below = placesBelow(place);
            current.addAll(below.isEmpty() ? List.of(place) : below);
        }
        return List.copyOf(current);
    }

    private List<String> placesBelow(String place) {
        // Code that is stored as data answers only where there is no other.
        boolean hasOnlyEmbedded = files.stream().allMatch(file -> file.targets().isEmpty());
        return files.stream()
                .filter(file -> !(hasOnlyEmbedded ? file.embedded() : file.targets()).isEmpty())
                .map(FileReport::path)
                .filter(path -> path.equals(place) || path.startsWith(PosixPath.join(place, "")))
                .map(EarlierReport::placeOf)
                .distinct()
                .toList();
    }

    /** A Tensile file counts as its directory, and files that differ only in their target count as one pattern. */
    private static String placeOf(String path) {
        String name = PosixPath.name(path);
        if (TensileIndex.isTensileFile(name)) {
            return PosixPath.parent(path).replaceFirst("/gfx[^/]*$", "");
        }
        return name.matches(".*\\.(hsaco|co|aks2)") && PosixPath.parent(path).contains("gfx")
                ? TargetNames.withStars(path.replaceFirst("(.*gfx[^/]*)/.*", "$1"))
                : PosixPath.join(PosixPath.parent(path), TargetNames.withStars(name));
    }
}
