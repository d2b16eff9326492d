package org.rocmaudit.internal.judge.verdict;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.rocmaudit.internal.judge.kernels.GpuFile;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.result.Role;
import org.rocmaudit.internal.model.target.TargetTable;

/** Names such as libk_gfx90a.so and amd-gfx11xx, by which a program picks the file or directory for its GPU. */
public final class PerTargetNames {
    private static final Pattern TARGET = Pattern.compile(
            "(gfx[0-9]+(?:-[0-9]+)?-generic|gfx[0-9][0-9a-f]*)[xX]*(?:[-_:]?(?:xnack|sramecc)[-+]?)*",
            Pattern.CASE_INSENSITIVE);

    private PerTargetNames() {}

    /** What it shares with the names of its alternatives. */
    public static String blanked(String name) {
        return TARGET.matcher(name).replaceAll("*");
    }

    /** A name counts only if the code bears it out. */
    static boolean isNamedFor(Node node, List<DeviceCode> code, TargetTable table) {
        return TARGET.matcher(node.name())
                .results()
                .map(found -> found.group(1).toLowerCase(Locale.ROOT))
                .anyMatch(name -> GpuFile.processors(code).stream()
                        .anyMatch(built -> built.startsWith(name) || table.isMember(name, built)));
    }

    /** The group of a file or directory. A directory above it, such as app-gfx90a, counts only beside one for another target. */
    static Optional<Role> group(Node place, List<DeviceCode> code, TargetTable table) {
        List<String> names = PosixPath.components(place.shippedPath());
        Node at = place;
        for (int i = names.size() - 1; i >= 0; i--, at = at.parent()) {
            if (isNamedFor(at, code, table) && (at.equals(place) || hasAlternative(at))) {
                names.set(i, blanked(at.name()));
            }
        }
        String path = "/" + String.join("/", names);
        String soname = place.elf().map(elf -> elf.linkage().soname()).orElse("");
        return path.equals(place.shippedPath()) ? Optional.empty() : Optional.of(new Role.OneOf(path, blanked(soname)));
    }

    private static boolean hasAlternative(Node directory) {
        String name = blanked(directory.name());
        return directory.parent().children().stream()
                .anyMatch(other -> other.isDirectory()
                        && !other.equals(directory)
                        && other.name().startsWith(name.substring(0, name.indexOf('*')))
                        && blanked(other.name()).equals(name));
    }
}
