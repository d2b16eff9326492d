package org.rocmaudit.internal.judge.load;

import java.util.Arrays;
import java.util.Collection;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.rocmaudit.internal.model.text.DataLine;
import org.rocmaudit.internal.model.text.Resources;
import org.rocmaudit.internal.model.text.Words;

/**
 * The versions of glibc, libstdc++, libgcc and zlib that binaries need, or that a system has.
 *
 * @param versions the newest symbol version in each family, such as "2.34" for GLIBC
 */
public record LibcVersions(Map<Family, String> versions) {
    /** Symbol versions that are named after a feature, with the release that brought the feature. */
    private static final Map<String, String> FEATURE_VERSIONS = Map.of("GLIBC_ABI_DT_RELR", "GLIBC_2.36");

    /** The families of symbol versions that decide where a binary runs, in the order of the columns of manylinux.txt. */
    public enum Family {
        GLIBC,
        GLIBCXX,
        CXXABI,
        GCC,
        ZLIB;

        /** Whether a report shows it. Only a wheel's tag limits the others, which nearly every system has. */
        public boolean describesPlatform() {
            return this != GCC && this != ZLIB;
        }
    }

    /** The oldest platform that has all these symbol versions, such as GLIBC_2.34 and GLIBCXX_3.4.29. */
    static LibcVersions needing(Collection<String> symbolVersions) {
        Map<Family, String> newest = new EnumMap<>(Family.class);
        for (String written : symbolVersions) {
            String version = FEATURE_VERSIONS.getOrDefault(written, written);
            String number = version.substring(version.indexOf('_') + 1);
            for (Family family : Family.values()) {
                if (version.equals(family + "_" + number) && isVersionNumber(number)) {
                    newest.merge(family, number, (one, other) -> compare(one, other) >= 0 ? one : other);
                }
            }
        }
        return new LibcVersions(newest);
    }

    public static LibcVersions ofGlibc(String release) {
        return new LibcVersions(Map.of(Family.GLIBC, release));
    }

    /** The newest versions that a wheel with this platform tag may need. Empty unless it is a manylinux tag. */
    public static Optional<LibcVersions> ofWheelTag(String tag) {
        List<DataLine> rows = DataLine.parse(Resources.text("manylinux.txt"));
        return glibcOfTag(tag, rows).map(glibc -> ofManylinux(glibc, rows));
    }

    /** A tag gives the release of glibc, as manylinux_2_28_x86_64 does, or has an older name such as manylinux2014. */
    private static Optional<String> glibcOfTag(String tag, List<DataLine> rows) {
        Matcher numbered = Pattern.compile("manylinux_2_([0-9]{1,3})_.*").matcher(tag);
        if (numbered.matches()) {
            return Optional.of("2." + numbered.group(1));
        }
        return rows.stream()
                .filter(row -> row.from(Family.values().length).stream()
                        .anyMatch(olderName -> tag.startsWith(olderName + "_")))
                .map(DataLine::first)
                .findFirst();
    }

    private static LibcVersions ofManylinux(String glibc, List<DataLine> rows) {
        for (DataLine row : rows) {
            if (compare(row.first(), glibc) >= 0) {
                Map<Family, String> newest = new EnumMap<>(Family.class);
                Iterator<String> columns = row.words().iterator();
                for (Family family : Family.values()) {
                    newest.put(family, columns.next());
                }
                newest.put(Family.GLIBC, glibc);
                return new LibcVersions(newest);
            }
        }
        return ofGlibc(glibc);
    }

    /** The libraries that a manylinux wheel for this platform may leave to the system. */
    public List<String> manylinuxLibraries() {
        return DataLine.parse(Resources.text("manylinux-libraries.txt")).stream()
                .filter(row -> compare(row.first(), versions.getOrDefault(Family.GLIBC, "0")) <= 0)
                .flatMap(row -> row.from(1).stream())
                .toList();
    }

    /** The families in which this platform is newer than the other. A family that the other lacks is not compared. */
    public List<Family> beyond(LibcVersions other) {
        return versions.entrySet().stream()
                .filter(own -> compare(own.getValue(), other.versions.getOrDefault(own.getKey(), own.getValue())) > 0)
                .map(Map.Entry::getKey)
                .toList();
    }

    public String symbolVersion(Family family) {
        return "0".equals(versions.get(family)) ? "no version of " + family : family + "_" + versions.get(family);
    }

    private static boolean isVersionNumber(String text) {
        for (String part : Words.fields(text, '.')) {
            if (part.isEmpty() || part.length() > 6 || !part.chars().allMatch(c -> c >= '0' && c <= '9')) {
                return false;
            }
        }
        return true;
    }

    private static int compare(String one, String other) {
        return Arrays.compare(numbers(one), numbers(other));
    }

    private static int[] numbers(String version) {
        return Words.fields(version, '.').stream().mapToInt(Integer::parseInt).toArray();
    }
}
