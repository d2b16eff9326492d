package org.rocmaudit.internal.judge.load;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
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
 * @param end where the search for that library stops; null where it tries every place in vain
 */
public record OpenClDriver(
        Node list, String name, Abi abi, @Nullable Attempt end) {
    static final String VENDORS = "/etc/OpenCL/vendors";

    /** A tree whose place is unknown has no /etc, and its lists name paths that only installing makes true. */
    static List<OpenClDriver> in(Surroundings surroundings, Loader loader) {
        FileTree tree = surroundings.tree();
        List<OpenClDriver> drivers = new ArrayList<>();
        for (Node file :
                tree.isAnchored() ? tree.find(VENDORS).map(Node::children).orElse(List.of()) : List.<Node>of()) {
            // The loaders drop the newline and nothing else, so a carriage return is part of the name.
            String name = Words.fields(tree.text(file.path()).orElse(""), '\n').get(0);
            if (file.origin().judged() && FileFacts.isOpenClDriverList(file.path()) && !name.isEmpty()) {
                drivers.add(search(file, name, surroundings, loader));
            }
        }
        return drivers;
    }

    /** One list serves every architecture, so it is enough that one of them finds the library. */
    private static OpenClDriver search(Node list, String name, Surroundings surroundings, Loader loader) {
        List<OpenClDriver> tried = Stream.of(
                        surroundings.architecture().stream(),
                        loader.binaries().stream()
                                .map(binary -> binary.elf().orElseThrow().abi()),
                        HostArchitecture.named("amd64").stream())
                .flatMap(abis -> abis)
                .distinct()
                .map(abi -> new OpenClDriver(list, name, abi, loader.open(name, abi)))
                .toList();
        return tried.stream()
                .filter(driver -> driver.library().isPresent())
                .findFirst()
                .orElse(tried.get(0));
    }

    public Optional<Attempt> library() {
        return Optional.ofNullable(end).filter(attempt -> attempt.outcome() == Attempt.Outcome.FOUND);
    }
}
