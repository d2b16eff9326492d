package org.rocmaudit.internal.judge.load;

import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.judge.load.loader.Attempt;
import org.rocmaudit.internal.judge.load.loader.Loader;
import org.rocmaudit.internal.model.facts.Abi;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Node;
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
    /** Empty unless the file is one of the input's own .icd files, and names a driver. */
    static Optional<OpenClDriver> of(Node file, FileTree tree, Loader loader, Architectures architectures) {
        // Where the tree's etc is not the system's /etc, its .icd files name paths that exist only once installed.
        if (!tree.isAnchored()
                || !file.origin().judged()
                || !FileFacts.isIcdFile(file.path())
                || !tree.childrenOf(FileFacts.OPENCL_VENDORS).contains(file)) {
            return Optional.empty();
        }
        // The loaders drop the newline and nothing else, so a carriage return is part of the name.
        String name = Words.fields(tree.text(file.path()).orElse(""), '\n').get(0);
        if (name.isEmpty()) {
            return Optional.empty();
        }
        // One .icd file serves every architecture, so it is enough that one of them finds the library.
        Function<Abi, OpenClDriver> search = abi -> new OpenClDriver(file, name, abi, loader.findForDlopen(name, abi));
        return architectures
                .possible()
                .map(search)
                .filter(driver -> driver.library().isPresent())
                .findFirst()
                .or(() -> architectures.possible().findFirst().map(search));
    }

    public Optional<Attempt> library() {
        return end != null && end.outcome() == Attempt.Outcome.FOUND ? Optional.of(end) : Optional.empty();
    }
}
