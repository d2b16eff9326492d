package org.rocmaudit.internal.check;

import java.util.LinkedHashSet;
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
        audit.closures().notFound().forEach((name, needs) -> {
            // A program's chain shows best what breaks for the user.
            Need shown = needs.stream()
                    .filter(LibraryNotFound::startsInProgram)
                    .findFirst()
                    .orElse(needs.get(0));
            Set<Node> requesters = new LinkedHashSet<>(List.of(shown.requester().node()));
            needs.forEach(need -> requesters.add(need.requester().node()));
            report.accept(MissExplanation.addTo(finding(requesters, name + " not found"), shown, audit));
        });
    }

    private static boolean startsInProgram(Need need) {
        LoadedObject root = need.requester();
        while (root.loader() != null) {
            root = root.loader();
        }
        return root.elf().kind() == ElfKind.PROGRAM;
    }
}
