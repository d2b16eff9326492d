package org.rocmaudit.internal.judge.load;

import java.util.Arrays;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.rocmaudit.internal.model.text.DataLine;
import org.rocmaudit.internal.model.text.Resources;
import org.rocmaudit.internal.model.text.Words;

/**
 * The releases of the C and C++ libraries that something needs, or that a system has.
 *
 * @param versions the newest symbol version for each of GLIBC, GLIBCXX and CXXABI that counts
 */
public record Platform(Map<Family, String> versions) {
    /** It stands for a feature, and has no number of its own. */
    private static final Map<String, String> NAMED = Map.of("GLIBC_ABI_DT_RELR", "GLIBC_2.36");

    /** The families of symbol versions that decide where a binary runs. */
    public enum Family {
        GLIBC,
        GLIBCXX,
        CXXABI
    }

    static Platform needing(Collection<String> symbolVersions) {
        Map<Family, String> newest = new EnumMap<>(Family.class);
        for (String written : symbolVersions) {
            String version = NAMED.getOrDefault(written, written);
            String number = version.substring(version.indexOf('_') + 1);
            for (Family family : Family.values()) {
                if (version.equals(family + "_" + number) && isNumber(number)) {
                    newest.merge(family, number, (one, other) -> compare(one, other) >= 0 ? one : other);
                }
            }
        }
        return new Platform(newest);
    }

    public static Platform ofGlibc(String release) {
        return new Platform(Map.of(Family.GLIBC, release));
    }

    /** What a wheel with this platform tag may need. Only manylinux tags promise anything. */
    public static Optional<Platform> ofWheelTag(String tag) {
        List<DataLine> rows = DataLine.parse(Resources.text("manylinux.txt"));
        Matcher numbered = Pattern.compile("manylinux_(2)_([0-9]{1,3})_.*").matcher(tag);
        Optional<String> glibc = numbered.matches()
                ? Optional.of(numbered.group(1) + "." + numbered.group(2))
                : rows.stream()
                        .filter(row -> row.from(3).stream().anyMatch(alias -> tag.startsWith(alias + "_")))
                        .map(DataLine::first)
                        .findFirst();
        return glibc.map(release -> rows.stream()
                .filter(row -> compare(row.first(), release) >= 0)
                .findFirst()
                .map(row -> new Platform(Map.of(
                        Family.GLIBC,
                        release,
                        Family.GLIBCXX,
                        row.words().get(1),
                        Family.CXXABI,
                        row.words().get(2))))
                .orElse(ofGlibc(release)));
    }

    /** The libraries that a manylinux wheel for this platform may leave to the system. */
    public List<String> manylinuxLibraries() {
        return DataLine.parse(Resources.text("manylinux-libraries.txt")).stream()
                .filter(row -> compare(row.first(), versions.getOrDefault(Family.GLIBC, "0")) <= 0)
                .flatMap(row -> row.from(1).stream())
                .toList();
    }

    /** The families in which this needs more than the other has. */
    public List<Family> beyond(Platform other) {
        return versions.entrySet().stream()
                .filter(own -> compare(own.getValue(), other.versions.getOrDefault(own.getKey(), own.getValue())) > 0)
                .map(Map.Entry::getKey)
                .toList();
    }

    public String symbolVersion(Family family) {
        return family + "_" + versions.get(family);
    }

    private static boolean isNumber(String text) {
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
