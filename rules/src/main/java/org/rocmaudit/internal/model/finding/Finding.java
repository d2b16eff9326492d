package org.rocmaudit.internal.model.finding;

import static java.util.Objects.requireNonNullElse;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Words;

/**
 * One fault in one place. Only reports group findings, after triage has seen each.
 *
 * @param path the file or group concerned; null for the subject as a whole
 * @param wording renders the message for any of its targets
 * @param cause a heading under which reports group it with findings of other wording or other subjects
 *
 */
public record Finding(
        String rule,
        Severity severity,
        @Nullable String path,
        FindingData data,
        Function<List<GpuTarget>, String> wording,
        @Nullable String cause,
        List<Evidence> evidence,
        @Nullable String fix) {
    /**
     * What a finding is about.
     *
     * @param detail the library, entry or version concerned, or empty
     * @param amount how large the fault is, where that can grow
     * @param parts the symbols, versions or library that it consists of; a baseline accepts no new one
     */
    public record FindingData(List<GpuTarget> targets, String detail, long amount, List<String> parts) {

        public static final FindingData NONE = new FindingData(List.of(), "", 0, List.of());

        /** Whether the fault has not grown since a baseline. A baseline from an earlier release may list no parts. */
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
        return new Finding(rule, severity, path, other, wording, cause, evidence, fix);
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

    /** Call {@link #splitByTarget} first: an identity has at most one target. */
    public Identity identity(String subject) {
        return new Identity(
                rule,
                subject,
                requireNonNullElse(path, ""),
                targets().isEmpty() ? data.detail() : targets().get(0).toString());
    }

    /** Classifies each target on its own, and gives one finding for the targets of each class. */
    public <K> Map<K, Finding> splitBy(Function<Finding, K> classifier) {
        Map<K, Finding> parts = new LinkedHashMap<>();
        for (Finding single : splitByTarget()) {
            parts.merge(
                    classifier.apply(single),
                    single,
                    (some, more) -> forTargets(Stream.concat(some.targets().stream(), more.targets().stream())
                            .toList()));
        }
        return parts;
    }

    public Finding withDetail(String detail) {
        return with(new FindingData(targets(), detail, data.amount(), data.parts()));
    }

    public Finding withAmount(long amount) {
        return with(new FindingData(targets(), data.detail(), amount, data.parts()));
    }

    public Finding withParts(List<?> parts) {
        List<String> names = parts.stream().map(String::valueOf).toList();
        return with(new FindingData(targets(), data.detail(), data.amount(), names));
    }

    /** Adds a line of evidence, unless the text is null. */
    public Finding with(String label, @Nullable String text) {
        return text == null ? this : with(List.of(new Evidence(label, text)));
    }

    public Finding with(List<Evidence> added) {
        List<Evidence> all = Stream.concat(evidence.stream(), added.stream()).toList();
        return new Finding(rule, severity, path, data, wording, cause, all, fix);
    }

    /** Adds a line of evidence with the first few items, unless there are none. */
    public Finding withFirstFew(String label, Collection<?> items) {
        return items.isEmpty() ? this : with(label, Words.firstFew(items));
    }

    /** Adds a line of evidence such as "12 files", with the first few of them. */
    public Finding listingFiles(Collection<?> files) {
        return withFirstFew(Words.count(files.size(), "file"), files);
    }

    public Finding fix(String remedy) {
        return new Finding(rule, severity, path, data, wording, cause, evidence, remedy);
    }

    public Finding causedBy(String shared) {
        return new Finding(rule, severity, path, data, wording, shared, evidence, fix);
    }

    public Finding movedTo(String place, Function<List<GpuTarget>, String> wordingThere) {
        return new Finding(rule, severity, place, data, wordingThere, cause, evidence, fix);
    }

    public Finding withSeverity(Severity lesser) {
        return new Finding(rule, lesser, path, data, wording, cause, evidence, fix);
    }

    /** What follows the rule id on the finding's first line; overrides match against it. */
    public String context() {
        return context(path, message());
    }

    public static String context(@Nullable String path, String message) {
        return path == null ? message : path + ": " + message;
    }
}
