package org.rocmaudit.internal.judge.load;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.judge.load.loader.Attempt;
import org.rocmaudit.internal.judge.load.loader.Loader;
import org.rocmaudit.internal.model.facts.Abi;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.subject.HostArchitecture;
import org.rocmaudit.internal.model.subject.Surroundings;
import org.rocmaudit.internal.model.text.Words;

/**
 * An .icd file, and the library that OpenCL's loader opens for it in every program.
 *
 * @param icdFile the .icd file
 * @param name the library's name or path, as that file gives it
 * @param end the attempt that ended the search for the library; null if no path had it
 */
public record OpenClDriver(
        Node icdFile, String name, Abi abi, @Nullable Attempt end) {
    /** The drivers that the input's own .icd files name. */
    static List<OpenClDriver> in(Surroundings surroundings, Loader loader) {
        FileTree tree = surroundings.tree();
        if (!tree.isAnchored()) {
            // The tree's etc is not the system's /etc, and its .icd files name paths that exist only once installed.
            return List.of();
        }
        List<OpenClDriver> drivers = new ArrayList<>();
        for (Node file : tree.childrenOf(FileFacts.OPENCL_VENDORS)) {
            // The loaders drop the newline and nothing else, so a carriage return is part of the name.
            String name = Words.fields(tree.text(file.path()).orElse(""), '\n').get(0);
            if (file.origin().judged() && FileFacts.isIcdFile(file.path()) && !name.isEmpty()) {
                drivers.add(search(file, name, surroundings, loader));
            }
        }
        return drivers;
    }

    /** One .icd file serves every architecture, so it is enough that one of them finds the library. */
    private static OpenClDriver search(Node list, String name, Surroundings surroundings, Loader loader) {
        Set<Abi> abis = new LinkedHashSet<>(surroundings.architecture());
        loader.binaries().forEach(binary -> abis.add(binary.elf().orElseThrow().abi()));
        abis.addAll(HostArchitecture.named("amd64"));
        List<OpenClDriver> tried = abis.stream()
                .map(abi -> new OpenClDriver(list, name, abi, loader.findForDlopen(name, abi)))
                .toList();
        return tried.stream()
                .filter(driver -> driver.library().isPresent())
                .findFirst()
                .orElse(tried.get(0));
    }

    public Optional<Attempt> library() {
        return end != null && end.outcome() == Attempt.Outcome.FOUND ? Optional.of(end) : Optional.empty();
    }
}
