package org.rocmaudit.internal.archive.repository;

import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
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

    /** Those of the inputs that have this form. */
    public static List<AptName> among(List<String> inputs) {
        return inputs.stream().filter(AptName::is).map(AptName::parse).toList();
    }

    private static AptName parse(String input) {
        int equals = input.indexOf('=');
        return equals < 0
                ? new AptName(input.substring(PREFIX.length()), null)
                : new AptName(input.substring(PREFIX.length(), equals), input.substring(equals + 1));
    }

    /** Of the packages with this name, for each architecture the newest or the version that is named. */
    public <T> List<T> choose(
            List<T> all,
            Function<T, String> nameOf,
            Function<T, String> versionOf,
            Function<T, String> architectureOf) {
        List<T> named =
                all.stream().filter(each -> nameOf.apply(each).equals(name)).toList();
        SortedMap<String, T> byArchitecture = new TreeMap<>();
        named.stream()
                .filter(each -> version == null || version.equals(versionOf.apply(each)))
                .forEach(each -> byArchitecture.merge(
                        architectureOf.apply(each),
                        each,
                        (one, other) -> DebianVersion.compare(versionOf.apply(one), versionOf.apply(other)) >= 0
                                ? one
                                : other));
        if (byArchitecture.isEmpty() && !named.isEmpty()) {
            throw new UsageException(name + " has no version " + version + ", only "
                    + Words.firstFew(
                            named.stream().map(versionOf).distinct().sorted().toList()));
        }
        return List.copyOf(byArchitecture.values());
    }
}
