package org.rocmaudit.internal.check;

import static java.util.Objects.requireNonNull;

import java.util.function.Consumer;
import java.util.stream.Stream;
import org.rocmaudit.internal.facts.Linkage;
import org.rocmaudit.internal.facts.Node;
import org.rocmaudit.internal.facts.PosixPath;
import org.rocmaudit.internal.facts.SubjectKind;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.loader.Attempt;
import org.rocmaudit.internal.judge.loader.Need;
import org.rocmaudit.internal.judge.loader.Via;

/** A tree that reaches its own library only by an absolute path. */
final class RpathNotRelocatable extends Rule {
    private static final String FIX = "replace the absolute entry with the $ORIGIN one";

    RpathNotRelocatable() {
        super("rpath-not-relocatable", Severity.WARNING);
    }

    @Override
    void check(Audit audit, Consumer<Finding> report) {
        if (audit.subject().kind() != SubjectKind.TREE) {
            return;
        }
        audit.closures().resolved().filter(need -> !need.attempts().isEmpty()).forEach(need -> {
            Attempt found = need.attempts().get(0);
            Node owner = found.owner();
            Node library = requireNonNull(need.provider()).node();
            boolean byTag = found.via() == Via.RPATH || found.via() == Via.RUNPATH || found.via() == Via.PATH;
            if (byTag
                    && owner != null
                    && library.origin().judged()
                    && found.element().startsWith("/")
                    && !alsoReachedFromOrigin(need, owner, audit)) {
                report.accept(finding(
                                owner,
                                "reaches its own libraries only through " + found.element() + "; "
                                        + PosixPath.fromOrigin(
                                                owner.parent().path(),
                                                library.parent().path()) + " would move with the tree")
                        .fix(FIX));
            }
        });
    }

    private static boolean alsoReachedFromOrigin(Need need, Node owner, Audit audit) {
        Linkage linkage = owner.elf().orElseThrow().linkage();
        return Stream.concat(linkage.searchPath().stream(), linkage.needed().stream())
                .filter(entry -> entry.startsWith("$"))
                .flatMap(entry -> audit.system().loader().expand(entry, owner).stream())
                .anyMatch(place -> place.equals(need.name())
                        || audit.subject()
                                .tree()
                                .find(PosixPath.join(place, need.name()))
                                .isPresent());
    }
}
