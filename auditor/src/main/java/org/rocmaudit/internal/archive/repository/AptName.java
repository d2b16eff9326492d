package org.rocmaudit.internal.archive.repository;

import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.input.deb.DebianVersion;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.model.text.Words;

/** An input of the form apt:NAME or apt:NAME=VERSION. */
public record AptName(String name, @Nullable String version) {
    private static final String PREFIX = "apt:";

    public static boolean is(String input) {
        return input.startsWith(PREFIX);
    }

    /** Parses the inputs that have this form, and skips the others. */
    public static List<AptName> among(List<String> inputs) {
        return inputs.stream().filter(AptName::is).map(AptName::parse).toList();
    }

    private static AptName parse(String input) {
        int equals = input.indexOf('=');
        return equals < 0
                ? new AptName(input.substring(PREFIX.length()), null)
                : new AptName(input.substring(PREFIX.length(), equals), input.substring(equals + 1));
    }

    /** Picks one package of this name for each architecture: in the version that was asked for, or else the newest. */
    public <T> List<T> choose(
            List<T> all,
            Function<T, String> nameOf,
            Function<T, String> versionOf,
            Function<T, String> architectureOf) {
        List<T> named =
                all.stream().filter(each -> nameOf.apply(each).equals(name)).toList();
        SortedMap<String, T> byArchitecture = new TreeMap<>();
        BinaryOperator<T> newer = BinaryOperator.maxBy(Comparator.comparing(versionOf, DebianVersion::compare));
        for (T candidate : named) {
            if (version == null || version.equals(versionOf.apply(candidate))) {
                byArchitecture.merge(architectureOf.apply(candidate), candidate, newer);
            }
        }

        if (byArchitecture.isEmpty() && !named.isEmpty()) {
            throw new UsageException(name + " has no version " + version + ", only "
                    + Words.firstFew(
                            named.stream().map(versionOf).distinct().sorted().toList()));
        }
        return List.copyOf(byArchitecture.values());
    }
}
