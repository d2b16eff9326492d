package org.rocmaudit.internal.place;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.facts.FileTree;

/**
 * The system that a subject's binaries would load in.
 *
 * @param tree the subject's files together with all context
 * @param absentDependencies the parts of Depends that no input supplied; null where nothing is known of them
 * @param uninstallable the parts of Depends that the archive cannot satisfy
 * @param variables the environment of an image
 */
public record Surroundings(
        FileTree tree,
        SubjectKind kind,
        @Nullable List<String> absentDependencies,
        List<String> uninstallable,
        Map<String, String> variables) {
    public Surroundings(FileTree tree, SubjectKind kind) {
        this(tree, kind, null, List.of(), Map.of());
    }

    /** Whether something that is not in the tree is known to be absent at run time too. */
    public boolean isSelfContained() {
        return kind.isWholeSystem()
                || kind == SubjectKind.TREE
                || (absentDependencies != null && absentDependencies.isEmpty());
    }

    /** Whether no dependency could still bring a file. Unlike a library, a package without Depends qualifies. */
    public boolean awaitsNothing() {
        return isSelfContained() || (kind == SubjectKind.PACKAGE && absentDependencies == null);
    }
}
