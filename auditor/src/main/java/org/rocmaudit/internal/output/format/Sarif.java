package org.rocmaudit.internal.output.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.audit.report.FindingReport;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.check.Rules;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.model.finding.Evidence;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.finding.Identity;
import org.rocmaudit.internal.model.finding.Severity;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.output.Format;
import org.rocmaudit.internal.output.Printable;
import org.rocmaudit.internal.output.View;
import org.rocmaudit.internal.support.Json;
import org.rocmaudit.internal.support.Version;
import org.rocmaudit.internal.support.bytes.Digest;

/** SARIF 2.1.0. The records are named after its objects. */
final class Sarif {
    static final Format.Document<Report> FORMAT = new Format.Document<>(
            "sarif", Sarif::render, Format.beginsWith("\\{\n  \"\\$schema\": .*\n(.*\n){3} *\"name\": \"rocm-audit\""));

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
    private static String render(Report report, View view) {
        Map<String, Result> results = new LinkedHashMap<>();
        for (SubjectReport subject : report.subjects()) {
            Stream.concat(
                            subject.findings().stream(),
                            subject.triaged().overridden().stream().filter(any -> view.showOverrides()))
                    .forEach(finding -> addResults(subject.name(), subject, finding, results));
        }
        report.findings().forEach(finding -> addResults("overrides", null, finding, results));
        List<Descriptor> rules = Rules.all().stream()
                .map(rule -> new Descriptor(
                        rule.id(),
                        new Text(rule.summary()),
                        new Help(rule.page(), rule.page()),
                        new Configuration(level(rule.severity()))))
                .toList();
        Run run = new Run(
                Map.of("driver", new Driver("rocm-audit", Version.get(), rules)),
                List.of(new Invocation(!report.hasUnproved())),
                List.copyOf(results.values()));
        return Json.pretty(new TreeMap<>(Map.of("$schema", SCHEMA, "version", "2.1.0", "runs", List.of(run))));
    }

    /** Each place and target is an alert of its own, so that one can be mended or dismissed without the others. */
    private static void addResults(
            String name, @Nullable SubjectReport subject, FindingReport finding, Map<String, Result> results) {
        finding.byPlace().flatMap(each -> each.splitByTarget().stream()).forEach(one -> {
            Identity identity = one.identity(subject == null ? "" : subject.identity());
            // A lone file's place is only the name that it was given by.
            String place = subject != null && subject.kind() == SubjectKind.FILE ? "" : identity.place();
            String hash = Digest.sha256(String.join("\n", identity.rule(), identity.subject(), place, identity.key())
                            .getBytes(UTF_8))
                    .hex();
            String fingerprint = Stream.iterate(1, count -> count + 1)
                    .map(count -> hash + ":" + count)
                    .filter(each -> !results.containsKey(each))
                    .findFirst()
                    .orElseThrow();
            results.put(fingerprint, result(name, one, fingerprint, finding.overrideReason()));
        });
    }

    private static Result result(String subject, Finding finding, String fingerprint, @Nullable String reason) {
        Stream<Evidence> details = Stream.concat(
                finding.evidence().stream(), Stream.ofNullable(finding.fix()).map(fix -> new Evidence("fix", fix)));
        String text = Stream.concat(
                        Stream.of(subject + ": " + finding.context()),
                        details.map(each -> each.label() + ": " + each.text()))
                .map(line -> Printable.of(line).replace("[", "\\[").replace("]", "\\]"))
                .collect(joining("\n"));
        String uri = PosixPath.components(requireNonNullElse(finding.path(), subject)).stream()
                .map(part -> URLEncoder.encode(Words.shown(part), UTF_8).replace("+", "%20"))
                .collect(joining("/"));
        Location location = new Location(
                Map.of("artifactLocation", Map.of("uri", uri.isEmpty() ? "." : uri)),
                List.of(new TreeMap<>(Map.of("name", subject, "kind", "package"))));

        return new Result(
                finding.rule(),
                level(finding.severity()),
                new Text(text),
                List.of(location),
                Map.of("finding/v2", fingerprint),
                reason == null ? List.of() : List.of(new Suppression("external", reason)));
    }

    private static String level(Severity severity) {
        return severity == Severity.INFO ? "note" : Words.label(severity);
    }
}
