package org.rocmaudit.internal.archive.repository;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.input.deb.DebianVersion;
import org.rocmaudit.internal.input.deb.Stanza;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.model.text.Words;

/** An input of the form apt:NAME or apt:NAME=VERSION. The name src:NAME stands for the binaries of a source. */
public record AptName(String name, @Nullable String version) {
    private static final String PREFIX = "apt:";
    private static final String SOURCE_PREFIX = "src:";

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

    public boolean isSource() {
        return name.startsWith(SOURCE_PREFIX);
    }

    /**
     * The binaries of this source, each in one version. The source's newest version is chosen for each architecture,
     * as a build may be outstanding on one.
     */
    public List<AptName> binariesAmong(List<Stanza> all) {
        Function<Stanza, String> source = listed -> SOURCE_PREFIX + listed.sourceName();
        List<AptName> binaries = new ArrayList<>();
        for (Stanza chosen : choose(all, source, Stanza::sourceVersion, Stanza::architecture)) {
            SortedMap<String, String> versions = new TreeMap<>();
            for (Stanza listed : all) {
                if (listed.architecture().equals(chosen.architecture())
                        && listed.sourceName().equals(chosen.sourceName())
                        && listed.sourceVersion().equals(chosen.sourceVersion())) {
                    versions.merge(
                            listed.packageName(), listed.version(), BinaryOperator.maxBy(DebianVersion::compare));
                }
            }
            versions.forEach((binary, newest) -> binaries.add(new AptName(binary, newest)));
        }
        return binaries;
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
