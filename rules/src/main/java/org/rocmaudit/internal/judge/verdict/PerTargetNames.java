package org.rocmaudit.internal.judge.verdict;

import java.util.Optional;
import org.rocmaudit.internal.facts.Node;
import org.rocmaudit.internal.judge.kernels.GpuFile;

/** Tells per-target variants: binaries that are named after their processor, of which only the fitting one is opened. */
public final class PerTargetNames {
    private PerTargetNames() {}

    /** The path with the processor's name blanked, which the variants for other targets share. */
    public static Optional<String> family(GpuFile file) {
        String path = file.path();
        return GpuFile.processors(file.code()).stream()
                .filter(name -> path.contains(name) && isNamedAfter(name, file.node()))
                .findFirst()
                .map(name -> path.replace(name, "*").replace("-xnack+", "").replace("-xnack-", ""));
    }

    /** A directory such as app-gfx90a is per target only where it has a sibling for another one. */
    private static boolean isNamedAfter(String processor, Node file) {
        if (file.name().contains(processor)) {
            return true;
        }
        Node named = file.parent();
        while (!named.name().contains(processor)) {
            named = named.parent();
        }
        String prefix = named.name().substring(0, named.name().indexOf(processor)) + "gfx";
        return named.parent().children().stream()
                .anyMatch(sibling -> sibling.isDirectory()
                        && sibling.name().startsWith(prefix)
                        && !sibling.name().contains(processor));
    }
}
