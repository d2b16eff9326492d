package org.rocmaudit.internal.judge.verdict;

import java.util.List;
import java.util.Optional;
import org.rocmaudit.internal.judge.kernels.GpuFile;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.result.Role;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.target.TargetNames;
import org.rocmaudit.internal.model.target.TargetTable;

/** Finds the files and directories of which a program picks the one for its GPU, such as libk_gfx90a.so. */
final class Alternatives {
    private Alternatives() {}

    /** A name counts only if the code bears it out: libk_gfx90a.so must hold code that gfx90a can use. */
    static boolean isNamedFor(Node node, List<DeviceCode> code, TargetTable table) {
        for (TargetNames.Mention mention : TargetNames.in(node.name())) {
            for (String built : GpuFile.processors(code)) {
                if (mention.covers(built) || (mention.digits().isEmpty() && table.isMember(mention.stem(), built))) {
                    return true;
                }
            }
        }
        return false;
    }

    /**
     * The group that a file or directory belongs to, if any. A target in the name of a directory above it, such as
     * app-gfx90a, counts only if a like directory for another target lies beside that one.
     */
    static Optional<Role> groupOf(Node place, List<DeviceCode> code, TargetTable table) {
        List<String> names = PosixPath.components(place.shippedPath());
        Node at = place;
        for (int i = names.size() - 1; i >= 0; i--, at = at.parent()) {
            if (isNamedFor(at, code, table) && (at.equals(place) || hasSiblingForAnotherTarget(at))) {
                names.set(i, TargetNames.withStars(at.name()));
            }
        }
        String pattern = "/" + String.join("/", names);
        if (pattern.equals(place.shippedPath())) {
            return Optional.empty();
        }
        String soname = place.elf().map(elf -> elf.linkage().soname()).orElse("");
        return Optional.of(new Role.OneOf(pattern, TargetNames.withStars(soname)));
    }

    /** For a file whose code cannot be seen: whether its path names targets, and none that serves this GPU. */
    static boolean isNamedForAnotherGpu(Node file, GpuTarget gpu, TargetTable table) {
        List<TargetNames.Mention> mentions = TargetNames.in(file.shippedPath());
        return !mentions.isEmpty()
                && mentions.stream()
                        .noneMatch(mention -> gpu.processor().startsWith(mention.stem())
                                || table.isMember(gpu.processor(), mention.stem()));
    }

    private static boolean hasSiblingForAnotherTarget(Node directory) {
        String pattern = TargetNames.withStars(directory.name());
        // Comparing the start first spares the regular expression in a large directory.
        String start = pattern.substring(0, pattern.indexOf('*'));
        return directory.parent().children().stream()
                .anyMatch(other -> other.isDirectory()
                        && !other.equals(directory)
                        && other.name().startsWith(start)
                        && TargetNames.withStars(other.name()).equals(pattern));
    }
}
