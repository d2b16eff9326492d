package org.rocmaudit.internal.check;

import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.rocmaudit.internal.facts.ElfKind;
import org.rocmaudit.internal.facts.Node;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.loader.LoadedObject;
import org.rocmaudit.internal.judge.loader.Need;

/** A needed library on which ld.so would fail. */
final class LibraryNotFound extends Rule {
    LibraryNotFound() {
        super("library-not-found", Severity.ERROR);
    }

    @Override
    void check(Audit audit, Consumer<Finding> report) {
        record Miss(Node place, Need need) {}
        Set<List<Object>> seen = new HashSet<>();
        // A program's chain shows best what breaks for the user.
        audit.closures().loadings().stream()
                .flatMap(loading ->
                        loading.faults().stream().map(fault -> new Miss(loading.placeOf(fault), fault.need())))
                .filter(miss -> miss.need().isMissing())
                .sorted(Comparator.comparing((Miss miss) -> miss.need().name())
                        .thenComparing(miss -> !startsInProgram(miss.need())))
                .filter(miss -> seen.add(List.of(miss.place(), miss.need().name())))
                .forEach(miss -> report.accept(MissExplanation.addTo(
                        finding(miss.place(), miss.need().name() + " not found"), miss.need(), audit)));
    }

    private static boolean startsInProgram(Need need) {
        LoadedObject root = need.requester();
        while (root.loader() != null) {
            root = root.loader();
        }
        return root.elf().kind() == ElfKind.PROGRAM;
    }
}
