package org.rocmaudit.internal.output.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.audit.report.FindingReport;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.check.Rules;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.facts.SubjectKind;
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

/** SARIF 2.1.0, as GitHub's code scanning reads it. The records are named after the objects of the standard. */
final class Sarif {
    /** The pattern recognises a file that rocm-audit wrote. */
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

    private static String render(Report report, View view) {
        Map<String, Result> byFingerprint = new LinkedHashMap<>();
        for (SubjectReport subject : report.subjects()) {
            subject.findings().forEach(finding -> addResults(subject, finding, byFingerprint));
            // GitHub opens an alert for a suppressed result too, so these are left out unless they are asked for.
            if (view.showOverrides()) {
                subject.triaged().overridden().forEach(finding -> addResults(subject, finding, byFingerprint));
            }
        }
        report.findings().forEach(finding -> addResults(null, finding, byFingerprint));
        List<Descriptor> rules = Rules.all().stream().map(Sarif::descriptor).toList();
        // GitHub drops all results of an unsuccessful run, and leaves the alerts as they were. That is right only
        // where nothing was read. Otherwise each thing that was not read or proved is a result of its own.
        Invocation invocation = new Invocation(!report.auditedNothing());
        Run run = new Run(
                Map.of("driver", new Driver("rocm-audit", Version.get(), rules)),
                List.of(invocation),
                List.copyOf(byFingerprint.values()));
        return Json.pretty(new TreeMap<>(Map.of("$schema", SCHEMA, "version", "2.1.0", "runs", List.of(run))));
    }

    private static Descriptor descriptor(Rule rule) {
        return new Descriptor(
                rule.id(),
                new Text(rule.summary()),
                new Help(rule.page(), rule.page()),
                new Configuration(level(rule.severity())));
    }

    /**
     * Each place and target is an alert of its own, so that one can be mended or dismissed without the others.
     *
     * @param subject null for a finding about the run's override files
     */
    private static void addResults(
            @Nullable SubjectReport subject, FindingReport finding, Map<String, Result> byFingerprint) {
        String name = subject == null ? "overrides" : subject.name();
        for (Finding single :
                finding.byPlace().flatMap(each -> each.splitByTarget().stream()).toList()) {
            String hash = identityHash(subject, single);
            int occurrence = 1;
            while (byFingerprint.containsKey(hash + ":" + occurrence)) {
                occurrence++;
            }
            String fingerprint = hash + ":" + occurrence;
            byFingerprint.put(fingerprint, result(name, single, fingerprint, finding.overrideReason()));
        }
    }

    private static String identityHash(@Nullable SubjectReport subject, Finding finding) {
        Identity identity = finding.identity(subject == null ? "" : subject.identity());
        // A lone file's place is its path as typed, which would make the fingerprint unstable.
        String place = subject != null && subject.kind() == SubjectKind.FILE ? "" : identity.place();
        return Digest.sha256(String.join("\n", identity.rule(), identity.subject(), place, identity.key())
                        .getBytes(UTF_8))
                .hex();
    }

    private static Result result(String subject, Finding finding, String fingerprint, @Nullable String overrideReason) {
        String uri = PosixPath.components(requireNonNullElse(finding.path(), subject)).stream()
                .map(part -> URLEncoder.encode(Words.shown(part), UTF_8).replace("+", "%20"))
                .collect(joining("/"));
        Location location = new Location(
                Map.of("artifactLocation", Map.of("uri", uri.isEmpty() ? "." : uri)),
                List.of(new TreeMap<>(Map.of("name", subject, "kind", "package"))));
        return new Result(
                finding.rule(),
                level(finding.severity()),
                message(subject, finding),
                List.of(location),
                // GitHub reads only primaryLocationLineHash. Other services go by the versioned key.
                new TreeMap<>(Map.of("finding/v2", fingerprint, "primaryLocationLineHash", fingerprint)),
                overrideReason == null ? List.of() : List.of(new Suppression("external", overrideReason)));
    }

    /** Square brackets are escaped, since they would make a link in a SARIF message. */
    private static Text message(String subject, Finding finding) {
        List<String> lines = new ArrayList<>(List.of(subject + ": " + finding.context()));
        finding.evidence().forEach(evidence -> lines.add(evidence.label() + ": " + evidence.text()));
        if (finding.fix() != null) {
            lines.add("fix: " + finding.fix());
        }
        return new Text(lines.stream()
                .map(line -> Printable.of(line).replace("[", "\\[").replace("]", "\\]"))
                .collect(joining("\n")));
    }

    private static String level(Severity severity) {
        return severity == Severity.INFO ? "note" : Words.label(severity);
    }
}
