package org.rocmaudit.internal.judge.kernels;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.judge.load.KernelFiles;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.ElfKind;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.subject.Assumptions;

/**
 * The kernel files that a library loads from beside itself.
 *
 * @param absent the kinds that are missing, though the input should have them
 * @param notSupplied the kinds that are missing, and that another package may bring
 * @param lookedIn where the library looks for a Tensile directory that is not there; otherwise empty
 * @param unreadable the kernel files that could not be read
 */
public record Sidecars(
        @Nullable TensileDirectory tensile,
        @Nullable KpackLink kpack,
        List<Kind> absent,
        List<Kind> notSupplied,
        String lookedIn,
        List<Node> unreadable) {
    static final Sidecars NONE = new Sidecars(null, null, List.of(), List.of(), "", List.of());

    /** The ways in which kernels lie beside a library. */
    public enum Kind {
        TENSILE("Tensile directory"),
        KPACK("kpack archives");

        private final String noun;

        Kind(String noun) {
            this.noun = noun;
        }

        String noun() {
            return noun;
        }
    }

    static Sidecars of(Node library, Node loadedFrom, SystemView system) {
        ElfFacts elf = library.facts().elf();
        boolean mayUseTensile = elf != null
                && (KernelFiles.usesTensile(library) || system.gpuFile(library).isPresent());
        KpackLink kpack = system.kpack(library).orElse(null);
        if (elf == null || (kpack == null && !mayUseTensile)) {
            return NONE;
        }
        Assumptions assumptions = system.assumptions();
        String place = system.tensilePlace(library, loadedFrom);
        TensileDirectory tensile = system.tensile(place).orElse(null);
        List<Kind> absent = new ArrayList<>();
        List<Kind> notSupplied = new ArrayList<>();
        List<Node> unreadable = new ArrayList<>();
        if (tensile != null) {
            tensile.files().stream().filter(Node::isUnreadable).forEach(unreadable::add);
        } else if (elf.kind() == ElfKind.LIBRARY
                && elf.mentions().contains(ElfFacts.TENSILE_INDEX)
                && KernelFiles.usesTensile(library)) {
            String named = PosixPath.join(loadedFrom.path(), KernelFiles.shortName(library));
            (assumptions.mustHoldKernelDirectory(library, named) ? absent : notSupplied).add(Kind.TENSILE);
        }
        if (kpack != null) {
            unreadable.addAll(kpack.unreadable());
            if (kpack.mayBeElsewhere(assumptions) || (kpack.code().isEmpty() && !unreadable.isEmpty())) {
                notSupplied.add(Kind.KPACK);
            } else if (kpack.code().isEmpty()) {
                absent.add(Kind.KPACK);
            }
        }
        return new Sidecars(tensile, kpack, absent, notSupplied, tensile == null ? place : "", unreadable);
    }

    boolean isEmpty() {
        return tensile == null && kpack == null && absent.isEmpty() && notSupplied.isEmpty();
    }

    public List<Node> files() {
        List<Node> files = new ArrayList<>(tensile == null ? List.of() : tensile.files());
        if (kpack != null) {
            files.addAll(kpack.archives());
        }
        files.addAll(unreadable);
        return files;
    }
}
