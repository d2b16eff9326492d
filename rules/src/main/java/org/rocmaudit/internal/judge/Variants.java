package org.rocmaudit.internal.judge;

import java.util.List;
import java.util.Optional;
import org.rocmaudit.internal.facts.Node;

/** Tells per-target variants: binaries that are named after their processor, of which only the fitting one is opened. */
public final class Variants {
    private Variants() {}

    /** The path with the processor's name blanked, which the variants for other targets share. */
    public static Optional<String> family(GpuFile file) {
        String path = file.path();
        List<String> processors = GpuFile.processors(file.code());
        return processors.stream()
                .filter(name -> path.contains(name) && isNamedAfter(name, file.node(), processors))
                .findFirst()
                .map(name -> path.replace(name, "*").replace("-xnack+", "").replace("-xnack-", ""));
    }

    /** A directory such as build-gfx90a is not per target if it also holds code for other ones. */
    private static boolean isNamedAfter(String processor, Node file, List<String> processors) {
        Node named = file;
        while (!named.name().contains(processor)) {
            named = named.parent();
        }
        return named.descendants().stream()
                .filter(node -> node.elf().isPresent())
                .flatMap(node -> new GpuFile(node, node.facts().code()).builtCode().stream())
                .allMatch(code -> processors.contains(code.target().processor()));
    }
}
