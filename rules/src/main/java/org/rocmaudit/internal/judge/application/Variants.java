package org.rocmaudit.internal.judge.application;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.rocmaudit.internal.judge.kernels.runtime.Identification;
import org.rocmaudit.internal.judge.load.loader.Loader;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.subject.Owners;
import org.rocmaudit.internal.model.text.Detail;
import org.rocmaudit.internal.model.text.Words;

/**
 * Chooses among libraries whose names differ only in a vendor and its release, such as libk_cpu.so, libk_cuda128.so and
 * libk_rocm72.so. Their package opens the one for the installed ROCm, and never the others.
 */
public final class Variants {
    private static final String ROCM = "rocm";

    private final Frameworks frameworks;
    private final InstalledRocm installed;
    private final Set<Node> examinedDirectories = new HashSet<>();
    private final Set<Node> neverOpened = new HashSet<>();
    private final Map<Node, Absent> absent = new HashMap<>();

    /** {@code release} is only digits: 72 for 7.2. It is empty for the CPU. */
    private record Variant(Node file, String stem, String vendor, String release) {}

    /**
     * A group that has libraries for ROCm, but none for the release that is installed.
     *
     * @param present the file names of those that it has
     */
    public record Absent(Node file, String rocm, List<String> present) implements Detail {
        @Override
        public String describe() {
            return "its package has no build of this library for the installed ROCm " + rocm + ", only "
                    + Words.firstFew(present);
        }
    }

    public Variants(Loader loader, Owners owners, Frameworks frameworks, Identification identification) {
        this.frameworks = frameworks;
        installed = new InstalledRocm(loader, owners, frameworks, identification);
    }

    /** Makes the choice for each group in the directory of a file that may belong to one. */
    private void examineBeside(Node file) {
        if (variantOf(file).isEmpty() || !examinedDirectories.add(file.parent())) {
            return;
        }
        for (List<Variant> group : groupsAmong(file.parent().children())) {
            group.forEach(variant -> neverOpened.add(variant.file()));
            List<Variant> forRocm = group.stream()
                    .filter(variant -> variant.vendor().equals(ROCM))
                    .toList();
            if (forRocm.isEmpty() || frameworks.isHeldBack(forRocm.get(0).file())) {
                continue;
            }
            Node first = forRocm.get(0).file();
            String rocm = installed
                    .seenBy(forRocm.stream().map(Variant::file).toList())
                    .orElse(null);
            List<Variant> chosen = rocm == null ? forRocm : choose(forRocm, rocm);
            chosen.forEach(variant -> neverOpened.remove(variant.file()));
            if (rocm != null && chosen.isEmpty()) {
                absent.put(
                        first,
                        new Absent(
                                first,
                                rocm,
                                forRocm.stream()
                                        .map(variant -> variant.file().name())
                                        .toList()));
            }
        }
    }

    private static Optional<Variant> variantOf(Node file) {
        Matcher name = file.name().endsWith(".so") ? Name.PATTERN.matcher(file.name()) : null;
        return name != null && name.matches() && file.isLoadable()
                ? Optional.of(new Variant(file, name.group("stem"), name.group("vendor"), name.group("release")))
                : Optional.empty();
    }

    private static List<List<Variant>> groupsAmong(Collection<Node> files) {
        Map<String, List<Variant>> groups =
                files.stream().flatMap(file -> variantOf(file).stream()).collect(Collectors.groupingBy(Variant::stem));
        // libtorch_cpu.so and libtorch_cuda.so name no release, and are loaded together.
        return groups.values().stream()
                .filter(group -> group.size() > 1
                        && group.stream().anyMatch(variant -> !variant.release().isEmpty()))
                .toList();
    }

    /** If only the major release is known, any library for it may be the one. */
    private List<Variant> choose(List<Variant> variants, String rocm) {
        return rocm.contains(".")
                ? chooseForMinor(variants, rocm).stream().toList()
                : variants.stream()
                        .filter(variant -> variant.release().startsWith(rocm))
                        .toList();
    }

    /** ROCm 7.14 is spelled 714 or only 7. bitsandbytes before 0.50 spells it 84, which is 7 * 10 + 14. */
    private Optional<Variant> chooseForMinor(List<Variant> variants, String rocm) {
        String major = Words.fields(rocm, '.').get(0);
        int minor = Integer.parseInt(Words.fields(rocm, '.').get(1));
        for (String spelling :
                List.of(major + minor, String.valueOf(Integer.parseInt(major) * 10 + minor), major, "")) {
            for (Variant variant : variants) {
                if (variant.release().equals(spelling)) {
                    return Optional.of(variant);
                }
            }
        }
        if (!frameworks.takesNearestRelease(variants.get(0).file())) {
            return Optional.empty();
        }
        NavigableMap<Integer, Variant> byMinor = new TreeMap<>();
        for (Variant variant : variants) {
            if (variant.release().startsWith(major)) {
                byMinor.put(Integer.parseInt(variant.release().substring(major.length())), variant);
            }
        }
        Integer nearest = byMinor.floorKey(minor) != null ? byMinor.floorKey(minor) : byMinor.ceilingKey(minor);
        return nearest == null ? Optional.empty() : Optional.ofNullable(byMinor.get(nearest));
    }

    public boolean isNeverOpened(Node file) {
        examineBeside(file);
        return neverOpened.contains(file);
    }

    /** The groups of these files that have no library for the installed ROCm. */
    public List<Absent> absentAmong(List<Node> files) {
        files.forEach(this::examineBeside);
        return files.stream().map(absent::get).filter(Objects::nonNull).toList();
    }

    /** A holder class, so that the pattern is compiled only if it is needed. */
    private static final class Name {
        static final Pattern PATTERN =
                Pattern.compile("(?<stem>.+)[_-](?<vendor>cpu|cuda|rocm|xpu)(?<release>[0-9]{0,4})\\.so");
    }
}
