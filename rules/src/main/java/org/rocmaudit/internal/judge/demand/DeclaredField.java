package org.rocmaudit.internal.judge.demand;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.PackageInfo;
import org.rocmaudit.internal.model.facts.RocmField;
import org.rocmaudit.internal.model.subject.Subject;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Words;

/**
 * The parsed control field that declares targets.
 *
 * @param malformed a complaint for each word that is no target
 * @param styleFaults how it departs from the canonical spelling
 * @param conflict set if the package has the field under both names, with different targets
 */
public record DeclaredField(
        String name,
        List<GpuTarget> targets,
        List<String> malformed,
        List<String> styleFaults,
        @Nullable Conflict conflict) {

    /** The field's other name, and the targets that only one of the two fields has. */
    public record Conflict(String name, List<GpuTarget> targets) {}

    public static Optional<DeclaredField> of(Subject subject, Policy policy) {
        return subject.packageInfo() == null ? Optional.empty() : of(subject.packageInfo(), policy);
    }

    public static Optional<DeclaredField> of(PackageInfo info, Policy policy) {
        String chosen = policy.field();
        List<DeclaredField> present = new ArrayList<>();
        for (String name : chosen == null ? RocmField.NAMES : List.of(chosen)) {
            info.field(name).ifPresent(value -> present.add(parse(name, value, policy)));
        }
        return present.stream().reduce(DeclaredField::merge);
    }

    /** Whether the field can be compared with the code at all. */
    public boolean isComparable() {
        return conflict == null && !targets.isEmpty();
    }

    private DeclaredField merge(DeclaredField other) {
        SortedSet<GpuTarget> all = new TreeSet<>(targets);
        all.addAll(other.targets);
        List<GpuTarget> differing = all.stream()
                .filter(target -> targets.contains(target) != other.targets.contains(target))
                .toList();
        return new DeclaredField(
                name,
                List.copyOf(all),
                union(malformed, other.malformed),
                union(styleFaults, other.styleFaults),
                differing.isEmpty() ? null : new Conflict(other.name, differing));
    }

    private static List<String> union(List<String> first, List<String> second) {
        return Stream.concat(first.stream(), second.stream()).distinct().toList();
    }

    private static DeclaredField parse(String name, String value, Policy policy) {
        SortedSet<GpuTarget> targets = new TreeSet<>();
        List<String> malformed = new ArrayList<>();
        Set<String> style = new LinkedHashSet<>();
        if (value.contains(",")) {
            style.add("commas");
        }
        if (value.contains(";")) {
            style.add("semicolons");
        }
        List<String> tokens = Words.split(value, ",;");
        if (tokens.isEmpty()) {
            malformed.add("it is empty");
        }
        for (String token : tokens) {
            String lower = token.toLowerCase(Locale.ROOT);
            GpuTarget target = GpuTarget.parse(lower).filter(policy::covers).orElse(null);
            if (policy.table().families().containsKey(token)) {
                style.add("the family name " + token);
                targets.addAll(policy.table().select(token));
            } else if (target == null) {
                malformed.add("'" + token + "' is " + (token.contains("${") ? "an unexpanded substvar" : "no target"));
            } else {
                if (!lower.equals(token)) {
                    style.add("upper case");
                }
                if (!targets.add(target)) {
                    style.add("a repeat of " + target);
                }
            }
        }
        return new DeclaredField(name, List.copyOf(targets), malformed, List.copyOf(style), null);
    }
}
