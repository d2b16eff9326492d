package org.rocmaudit.internal.check.loading;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.load.loader.Attempt;
import org.rocmaudit.internal.model.facts.Linkage;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.model.finding.Finding;

/** A tree that reaches its own library only by an absolute path. */
public final class RpathNotRelocatable extends Rule {
    private static final String FIX = "replace the absolute entry with the $ORIGIN one";

    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        if (audit.subject().kind() != SubjectKind.TREE) {
            return;
        }
        Map<Node, List<String>> fromOrigin = new HashMap<>();
        audit.closures().detours().forEach(detour -> {
            Attempt found = detour.found();
            Node owner = found.owner();
            Node library = found.file();
            if (found.isByAbsoluteTag()
                    && owner != null
                    && library.origin().judged()
                    && !reaches(
                            fromOrigin.computeIfAbsent(owner, key -> placesFromOrigin(key, audit)),
                            detour.name(),
                            audit)) {
                report.accept(finding(
                                owner,
                                "reaches its own libraries only through " + found.element() + "; "
                                        + PosixPath.fromOrigin(
                                                owner.parent().path(),
                                                library.parent().path()) + " would move with the tree")
                        .withDetail(found.element())
                        .fix(FIX));
            }
        });
    }

    private static List<String> placesFromOrigin(Node owner, Audit audit) {
        Linkage linkage = owner.elf().orElseThrow().linkage();
        return Stream.concat(linkage.searchPath().stream(), linkage.needed().stream())
                .filter(entry -> entry.startsWith("$"))
                .flatMap(entry -> audit.closures().loader().expand(entry, owner).stream())
                .toList();
    }

    private static boolean reaches(List<String> places, String name, Audit audit) {
        return places.stream()
                .anyMatch(place -> place.equals(name)
                        || audit.subject()
                                .tree()
                                .find(PosixPath.join(place, name))
                                .isPresent());
    }
}
