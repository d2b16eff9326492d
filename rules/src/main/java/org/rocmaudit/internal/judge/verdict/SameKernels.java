package org.rocmaudit.internal.judge.verdict;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.rocmaudit.internal.judge.kernels.GpuFile;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.facts.NameHashes;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.result.Role;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.target.TargetTable;

/**
 * Finds the kernel files that are alternatives although their names do not show it, such as k_mi200.hsaco and
 * k_navi31.hsaco: they have the same kernels, and no target in common.
 */
final class SameKernels {
    private final TargetTable table;
    private final Map<Node, Role> groups = new HashMap<>();

    /** What files must share to be compared at all. Kernel names are often plain, so a match far away proves nothing. */
    private record Likeness(String input, String place, Set<NameHashes> kernels) {}

    SameKernels(List<GpuFile> files, TargetTable table) {
        this.table = table;
        Map<Likeness, List<GpuFile>> alike = new HashMap<>();
        for (GpuFile file : files) {
            Set<NameHashes> kernels = kernelsOf(file);
            if (!kernels.isEmpty()) {
                alike.computeIfAbsent(
                                new Likeness(file.node().origin().name(), placeOf(file.node()), kernels),
                                key -> new ArrayList<>())
                        .add(file);
            }
        }
        for (List<GpuFile> members : alike.values()) {
            if (members.size() > 1 && haveDisjointTargets(members) && !areGroupedByName(members)) {
                List<String> paths =
                        members.stream().map(file -> file.node().shippedPath()).toList();
                Role group = new Role.OneOf(pattern(paths), paths.get(0));
                members.forEach(file -> groups.put(file.node(), group));
            }
        }
    }

    Optional<Role> groupOf(Node file) {
        return Optional.ofNullable(groups.get(file));
    }

    /**
     * The path, less the words in the names of the file and its directory that may stand for a GPU or a hash. Such a word
     * has a digit, so k_mi200.hsaco is like k_navi31.hsaco, but fft.hsaco is not like sort.hsaco.
     */
    private static String placeOf(Node file) {
        Node directory = file.parent();
        return directory.parent().path() + "/"
                + (directory.name() + "/" + file.name()).replaceAll("[A-Za-z]*[0-9][A-Za-z0-9]*", "*");
    }

    /** Empty if the names are not known for all of its code. */
    private static Set<NameHashes> kernelsOf(GpuFile file) {
        Set<NameHashes> kernels = new HashSet<>();
        for (DeviceCode code : file.code()) {
            NameHashes names = code.summary().names();
            if (names == null) {
                return Set.of();
            }
            kernels.add(names);
        }
        kernels.remove(NameHashes.NONE);
        return kernels;
    }

    private static boolean haveDisjointTargets(List<GpuFile> files) {
        List<GpuTarget> targets = files.stream()
                .flatMap(file -> GpuFile.targets(file.code()).stream())
                .toList();
        return Set.copyOf(targets).size() == targets.size();
    }

    private boolean areGroupedByName(List<GpuFile> files) {
        Set<Optional<Role>> byName = files.stream()
                .map(file -> Alternatives.groupOf(file.node(), file.code(), table))
                .collect(Collectors.toSet());
        return byName.size() == 1 && !byName.contains(Optional.<Role>empty());
    }

    /** The whole words with which all the paths start and end, and a star between them. */
    private static String pattern(List<String> paths) {
        String start = paths.get(0);
        for (String path : paths) {
            while (!path.startsWith(start) || Character.isLetterOrDigit(start.charAt(start.length() - 1))) {
                start = start.substring(0, start.length() - 1);
            }
        }
        String end = paths.get(0).substring(start.length());
        for (String path : paths) {
            while (!end.isEmpty() && (!path.endsWith(end) || Character.isLetterOrDigit(end.charAt(0)))) {
                end = end.substring(1);
            }
        }
        return start + "*" + end;
    }
}
