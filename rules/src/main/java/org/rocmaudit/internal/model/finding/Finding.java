package org.rocmaudit.internal.model.finding;

import static java.util.Objects.requireNonNullElse;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Words;

/**
 * One fault in one place. Only reports group findings, after triage has seen each.
 *
 * @param path the file or group concerned; null for the subject as a whole
 * @param wording renders the message for any of its targets
 * @param cause what it shares with findings that are worded otherwise, or that belong to other subjects
 * @param variant tells apart two faults that one rule finds in one place, where their data does not
 */
public record Finding(
        String rule,
        Severity severity,
        @Nullable String path,
        FindingData data,
        Function<List<GpuTarget>, String> wording,
        @Nullable String cause,
        List<Evidence> evidence,
        @Nullable String fix,
        Object variant) {
    /**
     * What a finding is about.
     *
     * @param detail the library, entry or version concerned, or empty
     * @param amount how large the fault is, where that can grow
     * @param parts the symbols, versions or library that it consists of; a baseline accepts no new one
     */
    public record FindingData(List<GpuTarget> targets, String detail, long amount, List<String> parts) {

        public static final FindingData NONE = new FindingData(List.of(), "", 0, List.of());

        /** Earlier releases listed no parts. */
        public boolean isWithin(FindingData old) {
            return amount <= old.amount
                    && (old.parts.isEmpty() || Set.copyOf(old.parts).containsAll(parts));
        }
    }

    public List<GpuTarget> targets() {
        return data.targets();
    }

    public String message() {
        return wording.apply(targets());
    }

    private Finding with(FindingData other) {
        return new Finding(rule, severity, path, other, wording, cause, evidence, fix, variant);
    }

    /** The same fault for these targets. */
    public Finding forTargets(Collection<GpuTarget> targets) {
        return with(new FindingData(List.copyOf(targets), data.detail(), data.amount(), data.parts()));
    }

    /** One finding for each of its targets. */
    public List<Finding> splitByTarget() {
        return targets().size() < 2
                ? List.of(this)
                : targets().stream().map(target -> forTargets(List.of(target))).toList();
    }

    /** For a finding with at most one target. */
    public Identity identity(String subject) {
        return new Identity(
                rule,
                subject,
                requireNonNullElse(path, ""),
                targets().isEmpty() ? data.detail() : targets().get(0).toString());
    }

    /** Parts it, target by target, by what {@code kind} says of each. */
    public <K> Map<K, Finding> splitBy(Function<Finding, K> kind) {
        return splitByTarget().stream()
                .collect(Collectors.toMap(
                        kind,
                        one -> one,
                        (some, one) -> forTargets(Stream.concat(some.targets().stream(), one.targets().stream())
                                .toList()),
                        LinkedHashMap::new));
    }

    public Finding withDetail(String detail) {
        return with(new FindingData(targets(), detail, data.amount(), data.parts()));
    }

    public Finding withAmount(long amount) {
        return with(new FindingData(targets(), data.detail(), amount, data.parts()));
    }

    public Finding withParts(List<?> parts) {
        return with(new FindingData(
                targets(),
                data.detail(),
                data.amount(),
                parts.stream().map(String::valueOf).toList()));
    }

    public Finding with(String label, String text) {
        return with(List.of(new Evidence(label, text)));
    }

    public Finding with(List<Evidence> added) {
        return new Finding(
                rule,
                severity,
                path,
                data,
                wording,
                cause,
                Stream.concat(evidence.stream(), added.stream()).toList(),
                fix,
                variant);
    }

    /** The number of files that show a fault of a subject or a group, and the first few. */
    public Finding listingFiles(Collection<?> files) {
        return files.isEmpty() ? this : with(Words.count(files.size(), "file"), Words.firstFew(files));
    }

    public Finding fix(String remedy) {
        return new Finding(rule, severity, path, data, wording, cause, evidence, remedy, variant);
    }

    public Finding causedBy(String shared) {
        return new Finding(rule, severity, path, data, wording, shared, evidence, fix, variant);
    }

    public Finding withSeverity(Severity lesser) {
        return new Finding(rule, lesser, path, data, wording, cause, evidence, fix, variant);
    }

    public Finding variant(Object what) {
        return new Finding(rule, severity, path, data, wording, cause, evidence, fix, what);
    }

    /** What follows the rule id on the finding's first line; overrides match against it. */
    public String context() {
        return context(path, message());
    }

    public static String context(@Nullable String path, String message) {
        return path == null ? message : path + ": " + message;
    }
}
