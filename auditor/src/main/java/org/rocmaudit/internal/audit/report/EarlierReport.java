package org.rocmaudit.internal.audit.report;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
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

/** Converts a report of an earlier release, whose findings were only words. The wordings are data, in earlier-findings.txt. */
final class EarlierReport {
    private static final List<DataLine> WORDINGS = DataLine.parse(Resources.text("earlier-findings.txt"));
    private static final Pattern FILES = Pattern.compile("(?m)^([0-9]{1,9}) files: (.*?)(?: and [0-9]+ more)?$");
    private static final String DEPENDENCY = "dependency-lacks-target";
    private static final TargetTable TABLE = TargetTable.bundled();

    private final List<FileReport> files;
    private final List<String> expected;
    private final boolean isFirstRelease;

    private EarlierReport(List<FileReport> files, List<String> expected, boolean isFirstRelease) {
        this.files = files;
        this.expected = expected;
        this.isFirstRelease = isFirstRelease;
    }

    static Report convert(Report report) {
        List<SubjectReport> subjects = new ArrayList<>();
        for (SubjectReport subject : report.subjects()) {
            // A system answers for the packages installed in it.
            List<FileReport> files = Stream.concat(
                            Stream.of(subject),
                            report.subjects().stream()
                                    .filter(each ->
                                            !subject.isPackage() && !each.kind().startsItsOwnProcesses()))
                    .flatMap(each -> each.files().stream())
                    .toList();
            EarlierReport earlier = new EarlierReport(
                    files,
                    report.archive() == null
                            ? subject.code().lacking()
                            : report.archive().run().expected(),
                    subject.verdicts().binaries() == null);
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
        return findings.stream().flatMap(this::convert).toList();
    }

    private Stream<FindingReport> convert(FindingReport old) {
        String text = old.message()
                + old.evidence().stream()
                        .map(line -> "\n" + line.label() + ": " + line.text())
                        .collect(joining());
        List<String> places = new ArrayList<>(
                old.places().isEmpty() ? Stream.ofNullable(old.path()).toList() : old.places());
        int unnamed = 0;
        Matcher counted = FILES.matcher(text);
        if (old.places().isEmpty() && old.path() != null && counted.find()) {
            places = List.of(counted.group(2).split(", (?=/)", -1));
            unnamed = Integer.parseInt(counted.group(1)) - places.size();
        }
        Function<String, String> part = name -> part(old.rule(), name, text);
        List<String> targets = targets(old, part.apply("targets"), part.apply("detail"));
        int unnamedPlaces = unnamed;
        List<String> today = placesToday(old.rule(), places);
        // Release 0.1.0 only warned of a library that lacked an expected target.
        Map<Boolean, List<String>> byExpected = targets.stream()
                .collect(Collectors.groupingBy(target -> isFirstRelease
                        && old.rule().equals(DEPENDENCY)
                        && gpus(expected.stream()).anyMatch(target::equals)));
        return (targets.isEmpty() ? Map.of(false, targets) : byExpected)
                .entrySet().stream()
                        .map(each -> new FindingReport(
                                each.getKey() ? RuleIds.EXPECTED_TARGET_MISSING : old.rule(),
                                each.getKey() || old.rule().equals(RuleIds.FILE_LACKS_TARGET)
                                        ? Severity.ERROR
                                        : old.severity(),
                                today.isEmpty() ? null : today.get(0),
                                old.message(),
                                old.evidence(),
                                old.fix(),
                                old.overrideReason(),
                                today,
                                old.cause(),
                                new FindingReport.FindingData(
                                        each.getValue(),
                                        part.apply("detail"),
                                        amount(part.apply("amount")),
                                        List.of(),
                                        unnamedPlaces)));
    }

    /** What the rule's first wording with such a part says, or nothing. */
    private static String part(String rule, String name, String text) {
        return WORDINGS.stream()
                .filter(row -> row.first().equals(rule))
                .map(row -> Words.spaced(row.from(1)))
                .filter(wording -> wording.contains("(?<" + name + ">"))
                .map(wording -> Pattern.compile(wording).matcher(text))
                .filter(Matcher::find)
                .map(found -> found.group(name))
                .findFirst()
                .orElse("");
    }

    private List<String> targets(FindingReport old, String list, String library) {
        // A generic target with processors after it stands for those.
        List<String> named = Words.split(list.replaceAll("\\S+ \\(|/\\S*(?=gfx)|\\.kpack", " "), "),").stream()
                .filter(word -> GpuTarget.parse(word).isPresent())
                .toList();
        if (!old.rule().equals(RuleIds.EXPECTED_TARGET_MISSING) && !old.rule().equals(DEPENDENCY)) {
            return named;
        }
        // Release 0.1.0 did not mention a generic target of which the library had some processors.
        List<String> ofLibrary =
                gpus(builtIn(path -> path.endsWith("/" + library))).toList();
        Stream<String> unmentioned = gpus(builtIn(
                                path -> isFirstRelease && old.rule().equals(DEPENDENCY) && path.equals(old.path()))
                        .filter(id -> id.contains("-generic")))
                .filter(gpu -> !ofLibrary.contains(gpu));
        return Stream.concat(gpus(named.stream()), unmentioned).distinct().toList();
    }

    private Stream<String> builtIn(Predicate<String> path) {
        return files.stream().filter(file -> path.test(file.path())).flatMap(file -> file.targets().stream());
    }

    private static Stream<String> gpus(Stream<String> targets) {
        return targets.flatMap(id -> GpuTarget.parse(id).stream())
                .flatMap(target -> TABLE.gpusOf(target).stream())
                .map(GpuTarget::toString);
    }

    /** A number, a size that was rounded to a tenth of its unit, or the length of a list. */
    private static long amount(String text) {
        OptionalLong size = Sizes.largestShownAs(text);
        if (size.isPresent()) {
            return size.getAsLong();
        }
        Matcher more = Pattern.compile(" and ([0-9]{1,9}) more$").matcher(text);
        return text.isEmpty()
                ? 0
                : text.split(", | (?=[A-Z]+_)", -1).length + (more.find() ? Long.parseLong(more.group(1)) : 0);
    }

    /** These rules named a directory, a per-target file or no place, where they now name each file or group. */
    private List<String> placesToday(String rule, List<String> places) {
        if (!List.of(RuleIds.EXPECTED_TARGET_MISSING, "feature-one-sided", "gfx-override-unserved")
                .contains(rule)) {
            return places;
        }
        return (places.isEmpty() && isFirstRelease ? List.of("/") : places)
                .stream()
                        .flatMap(place -> {
                            List<String> below = files.stream()
                                    .filter(file -> !file.targets().isEmpty())
                                    .map(FileReport::path)
                                    .filter(path -> path.equals(place) || path.startsWith(PosixPath.join(place, "")))
                                    .toList();
                            return below.isEmpty()
                                    ? Stream.of(place).filter(any -> !places.isEmpty())
                                    : below.stream().map(EarlierReport::placeToday);
                        })
                        .distinct()
                        .toList();
    }

    private static String placeToday(String path) {
        String name = PosixPath.name(path);
        if (TensileIndex.isTensileFile(name)) {
            return PosixPath.parent(path).replaceFirst("/gfx[^/]*$", "");
        }
        return name.matches(".*\\.(hsaco|co|aks2)") && PosixPath.parent(path).contains("gfx")
                ? TargetNames.withStars(path.replaceFirst("(.*gfx[^/]*)/.*", "$1"))
                : PosixPath.join(PosixPath.parent(path), TargetNames.withStars(name));
    }
}
