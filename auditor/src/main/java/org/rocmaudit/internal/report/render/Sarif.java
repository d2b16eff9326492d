package org.rocmaudit.internal.report.render;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.rocmaudit.internal.check.Rules;
import org.rocmaudit.internal.check.Severity;
import org.rocmaudit.internal.facts.PosixPath;
import org.rocmaudit.internal.io.Digest;
import org.rocmaudit.internal.io.json.JsonWriter;
import org.rocmaudit.internal.report.json.FindingReport;
import org.rocmaudit.internal.report.json.Report;
import org.rocmaudit.internal.report.json.SubjectReport;
import org.rocmaudit.internal.text.Words;

/** SARIF 2.1.0. The records are named after its objects. */
public final class Sarif {
    private static final String SCHEMA =
            "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

    private Sarif() {}

    private record Text(String text) {}

    private record Help(String text, String markdown) {}

    private record Configuration(String level) {}

    private record Descriptor(String id, Text shortDescription, Help help, Configuration defaultConfiguration) {}

    private record Driver(String name, String version, List<Descriptor> rules) {}

    private record Invocation(boolean executionSuccessful) {}

    private record Location(Map<String, Object> physicalLocation, List<Map<String, String>> logicalLocations) {}

    private record Suppression(String kind, String justification) {}

    private record Result(
            String ruleId,
            String level,
            Text message,
            List<Location> locations,
            Map<String, String> partialFingerprints,
            List<Suppression> suppressions) {}

    private record Run(Map<String, Driver> tool, List<Invocation> invocations, List<Result> results) {}

    /** GitHub opens an alert for a suppressed result too, so overridden findings are left out unless they are asked for. */
    public static String render(Report report, View view, String version) {
        List<Result> results = new ArrayList<>();
        for (SubjectReport subject : report.subjects()) {
            Stream.concat(
                            subject.findings().stream(),
                            subject.triaged().overridden().stream().filter(any -> view.showOverrides()))
                    .forEach(finding -> addResults(subject.name(), finding, results));
        }
        report.findings().forEach(finding -> addResults("overrides", finding, results));
        List<Descriptor> rules = Rules.all().stream()
                .map(rule -> new Descriptor(
                        rule.id(),
                        new Text(rule.summary()),
                        new Help(rule.page(), rule.page()),
                        new Configuration(level(rule.severity()))))
                .toList();
        Run run = new Run(
                Map.of("driver", new Driver("rocm-audit", version, rules)),
                List.of(new Invocation(!report.leavesUnproved())),
                results);
        return JsonWriter.pretty(new TreeMap<>(Map.of("$schema", SCHEMA, "version", "2.1.0", "runs", List.of(run))));
    }

    /** Each place is an alert of its own, so that one can be mended or dismissed without the others. */
    private static void addResults(String subject, FindingReport finding, List<Result> results) {
        results.add(result(subject, finding, FindingText.details(finding, 0)));
        finding.namedPlaces().stream()
                .skip(1)
                .map(finding::at)
                .forEach(other -> results.add(result(subject, other, FindingText.details(other))));
    }

    private static Result result(String subject, FindingReport finding, List<FindingReport.Line> details) {
        String text = Stream.concat(
                        Stream.of(subject + ": " + finding.context()),
                        details.stream().map(each -> each.label() + ": " + each.text()))
                .map(line -> Printable.of(line).replace("[", "\\[").replace("]", "\\]"))
                .collect(joining("\n"));
        String uri = PosixPath.components(requireNonNullElse(finding.path(), subject)).stream()
                .map(part -> URLEncoder.encode(part, UTF_8).replace("+", "%20"))
                .collect(joining("/"));
        Location location = new Location(
                Map.of("artifactLocation", Map.of("uri", uri.isEmpty() ? "." : uri)),
                List.of(new TreeMap<>(Map.of("name", subject, "kind", "package"))));
        String fingerprint = Digest.sha256(
                        FindingText.headline(subject, finding).getBytes(UTF_8))
                .hex();
        String reason = finding.overrideReason();
        return new Result(
                finding.rule(),
                level(finding.severity()),
                new Text(text),
                List.of(location),
                Map.of("finding/v1", fingerprint),
                reason == null ? List.of() : List.of(new Suppression("external", reason)));
    }

    private static String level(Severity severity) {
        return severity == Severity.INFO ? "note" : Words.label(severity);
    }
}
