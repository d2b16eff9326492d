package org.rocmaudit.internal.model.target;

import static java.util.Objects.requireNonNullElse;

import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToIntFunction;

/** The known releases of HIP and ROCr, by names such as "6.4", "5.7-debian" and "6.x". */
public final class RuntimeReleases {
    private static final String DEBIAN = "-debian";
    private static final String ANY_MINOR = ".x";

    private final Map<RuntimePart, Map<String, RuntimeRelease>> rows = new EnumMap<>(RuntimePart.class);

    private Map<String, RuntimeRelease> of(RuntimePart part) {
        return rows.computeIfAbsent(part, key -> new LinkedHashMap<>());
    }

    /** A GPU that a release gains is one that its major version can support, too. */
    void put(RuntimePart part, String name, RuntimeRelease release) {
        RuntimeRelease earlier = requireNonNullElse(of(part).put(name, release), RuntimeRelease.UNLIMITED);
        Set<String> gained = new HashSet<>(release.listedGpus());
        gained.removeAll(earlier.listedGpus());
        String anyMinor = name.substring(0, name.indexOf('.')) + ANY_MINOR;
        of(part).computeIfPresent(anyMinor, (key, row) -> row.alsoAccepting(gained));
    }

    Optional<RuntimeRelease> named(RuntimePart part, String name) {
        return Optional.ofNullable(of(part).get(name));
    }

    /** The row of a release such as 6.4, or that of Debian's build of it. */
    public Optional<RuntimeRelease> find(RuntimePart part, String release, boolean debian) {
        Optional<RuntimeRelease> patched = debian ? named(part, release + DEBIAN) : Optional.empty();
        return patched.or(() -> named(part, release));
    }

    /** This release if it has a row, or else the next of the same major version that has one, such as 6.4 for 6.3. */
    public Optional<String> sameOrNextRow(RuntimePart part, String release) {
        String major = release.substring(0, release.indexOf('.') + 1);
        ToIntFunction<String> minor = name -> Integer.parseInt(name.substring(major.length()));
        return of(part).keySet().stream()
                .map(name -> name.replace(DEBIAN, ""))
                .filter(name -> name.startsWith(major)
                        && !name.endsWith(ANY_MINOR)
                        && minor.applyAsInt(name) >= minor.applyAsInt(release))
                .min(Comparator.comparingInt(minor));
    }

    /** The row such as "6.x", which allows all that any release of that major version can do. */
    public Optional<RuntimeRelease> anyOfMajor(RuntimePart part, int major) {
        return named(part, major + ANY_MINOR);
    }

    public int newestMajor(RuntimePart part) {
        return of(part).keySet().stream()
                .filter(name -> name.endsWith(ANY_MINOR))
                .mapToInt(name -> Integer.parseInt(name, 0, name.indexOf('.'), 10))
                .max()
                .orElseThrow();
    }

    /** The release whose library has this version in its file name. */
    public Optional<String> withFileVersion(RuntimePart part, String version) {
        return of(part).entrySet().stream()
                .filter(row -> row.getValue().hasFileVersion(version))
                .map(row -> row.getKey().replace(DEBIAN, ""))
                .findFirst();
    }
}
