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
 * The control field that declares targets, as understood.
 *
 * @param malformed why parts of it mean nothing
 * @param styleFaults how it departs from the canonical spelling
 * @param conflict the other spelling of the field, where that says something else
 */
public record DeclaredField(
        String name,
        List<GpuTarget> targets,
        List<String> malformed,
        List<String> styleFaults,
        @Nullable DeclaredField conflict) {

    public static Optional<DeclaredField> of(Subject subject, Policy policy) {
        PackageInfo info = subject.packageInfo();
        if (info == null) {
            return Optional.empty();
        }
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
        return new DeclaredField(
                name,
                List.copyOf(all),
                Stream.concat(malformed.stream(), other.malformed.stream())
                        .distinct()
                        .toList(),
                Stream.concat(styleFaults.stream(), other.styleFaults.stream())
                        .distinct()
                        .toList(),
                targets.equals(other.targets) ? null : other.onlyDifferences(this));
    }

    private DeclaredField onlyDifferences(DeclaredField other) {
        List<GpuTarget> differing = Stream.concat(targets.stream(), other.targets.stream())
                .filter(target -> targets.contains(target) != other.targets.contains(target))
                .sorted()
                .toList();
        return new DeclaredField(name, differing, List.of(), List.of(), null);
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
