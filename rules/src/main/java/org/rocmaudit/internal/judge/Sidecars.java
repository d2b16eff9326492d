package org.rocmaudit.internal.judge;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.facts.ElfFacts;
import org.rocmaudit.internal.facts.ElfKind;
import org.rocmaudit.internal.facts.LibraryRole;
import org.rocmaudit.internal.facts.Node;
import org.rocmaudit.internal.place.Assumptions;

/**
 * The kernel files that a library loads from beside itself.
 *
 * @param absent what it lacks altogether, though the input should have it
 * @param notSupplied what it lacks that another package may bring
 * @param unreadable those of its files that could not be read
 */
public record Sidecars(
        @Nullable TensileDirectory tensile,
        @Nullable KpackLink kpack,
        List<Kind> absent,
        List<Kind> notSupplied,
        List<Node> unreadable) {
    static final Sidecars NONE = new Sidecars(null, null, List.of(), List.of(), List.of());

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

    static Sidecars of(Node library, SystemView system) {
        Assumptions assumptions = system.assumptions();
        KpackLink kpack = system.kpack(library).orElse(null);
        boolean usesTensile = library.elf()
                        .filter(elf ->
                                elf.kind() == ElfKind.LIBRARY && elf.mentions().contains(ElfFacts.TENSILE_INDEX))
                        .isPresent()
                && LibraryRole.TENSILE.includes(library.name());
        TensileDirectory tensile = library.elf().isPresent()
                        && (LibraryRole.TENSILE.includes(library.name())
                                || system.gpuFile(library).isPresent())
                ? TensileDirectory.of(library, system.tree()).orElse(null)
                : null;
        if (kpack == null && tensile == null && !usesTensile) {
            return NONE;
        }
        List<Kind> absent = new ArrayList<>();
        List<Kind> notSupplied = new ArrayList<>();
        List<Node> unreadable = new ArrayList<>();
        if (tensile != null) {
            tensile.files().stream().filter(Node::isUnreadable).forEach(unreadable::add);
        } else if (usesTensile && assumptions.mustHoldKernelDirectory(library, TensileDirectory.pathFor(library))) {
            absent.add(Kind.TENSILE);
        } else if (usesTensile) {
            notSupplied.add(Kind.TENSILE);
        }
        if (kpack != null) {
            unreadable.addAll(kpack.among(system.unreadable()));
            if (kpack.mayBeElsewhere(assumptions) || (kpack.code().isEmpty() && !unreadable.isEmpty())) {
                notSupplied.add(Kind.KPACK);
            } else if (kpack.code().isEmpty()) {
                absent.add(Kind.KPACK);
            }
        }
        return new Sidecars(tensile, kpack, absent, notSupplied, unreadable);
    }

    boolean isEmpty() {
        return tensile == null && kpack == null && absent.isEmpty() && notSupplied.isEmpty();
    }

    public List<Node> files() {
        return Stream.of(
                        tensile == null ? List.<Node>of() : tensile.files(),
                        kpack == null ? List.<Node>of() : kpack.archives(),
                        unreadable)
                .flatMap(List::stream)
                .toList();
    }
}
