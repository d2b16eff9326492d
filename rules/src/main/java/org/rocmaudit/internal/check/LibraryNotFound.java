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
        for (List<Need> needs : audit.closures().notFound().values()) {
            Set<Node> requesters = new HashSet<>();
            // A program's chain shows best what breaks for the user.
            needs.stream()
                    .sorted(Comparator.comparing(need -> !startsInProgram(need)))
                    .filter(need -> requesters.add(need.requester().node()))
                    .forEach(need -> report.accept(MissExplanation.addTo(
                            finding(need.requester().node(), need.name() + " not found"), need, audit)));
        }
    }

    private static boolean startsInProgram(Need need) {
        LoadedObject root = need.requester();
        while (root.loader() != null) {
            root = root.loader();
        }
        return root.elf().kind() == ElfKind.PROGRAM;
    }
}
