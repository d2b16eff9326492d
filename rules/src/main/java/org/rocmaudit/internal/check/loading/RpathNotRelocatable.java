package org.rocmaudit.internal.check.loading;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.load.ClosureReview;
import org.rocmaudit.internal.judge.load.loader.Attempt;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Linkage;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.model.finding.Finding;

/** A tree that reaches its own library only by an absolute path. */
public final class RpathNotRelocatable extends Rule {
    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        if (audit.subject().kind() != SubjectKind.TREE) {
            return;
        }
        Map<Node, List<String>> placesByOwner = new HashMap<>();
        for (ClosureReview.Detour detour : audit.closures().detours()) {
            Attempt found = detour.found();
            Node owner = found.owner();
            if (!found.isByAbsoluteTag()
                    || found.lookup().passesOwnPrefix()
                    || owner == null
                    || !found.file().origin().judged()) {
                continue;
            }
            List<String> places = placesByOwner.computeIfAbsent(owner, key -> placesFromOrigin(key, audit));
            if (!reaches(places, detour.name(), audit.subject().tree())) {
                String relative = PosixPath.fromOrigin(
                        owner.parent().path(), found.file().parent().path());
                String message = "reaches its own libraries only through " + found.element() + "; " + relative
                        + " would move with the tree";
                report.accept(finding(owner, message)
                        .withDetail(found.element())
                        .fix("replace the absolute entry with the $ORIGIN one"));
            }
        }
    }

    /** The directories and libraries that the file names through $ORIGIN, which still hold after a move. */
    private static List<String> placesFromOrigin(Node owner, Audit audit) {
        Linkage linkage = owner.elf().orElseThrow().linkage();
        return Stream.concat(linkage.searchPath().stream(), linkage.needed().stream())
                .filter(entry -> entry.startsWith("$"))
                .flatMap(entry -> audit.closures().loader().expand(entry, owner).stream())
                .toList();
    }

    private static boolean reaches(List<String> places, String name, FileTree tree) {
        return places.stream()
                .anyMatch(place -> place.equals(name)
                        || tree.find(PosixPath.join(place, name)).isPresent());
    }
}
