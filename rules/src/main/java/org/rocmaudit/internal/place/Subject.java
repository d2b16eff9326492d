package org.rocmaudit.internal.place;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.facts.FileTree;
import org.rocmaudit.internal.facts.Node;
import org.rocmaudit.internal.facts.Stanza;
import org.rocmaudit.internal.facts.TreeBuilder;

/**
 * One thing to judge.
 *
 * @param files its own regular files and links
 * @param failure why the input as a whole could not be read
 * @param accompanied whether it came with others, so that it need not be the one with the GPU code
 * @param installed for a whole system, the packages in it that have a field or GPU code
 */
public record Subject(
        String name,
        SubjectKind kind,
        @Nullable Stanza control,
        List<Node> files,
        Surroundings surroundings,
        @Nullable String failure,
        boolean accompanied,
        List<Subject> installed) {
    public static Subject unreadable(String name, SubjectKind kind, @Nullable Stanza control, String failure) {
        Surroundings nothing = new Surroundings(new TreeBuilder(true).tree(), kind);
        return new Subject(name, kind, control, List.of(), nothing, failure, false, List.of());
    }

    public boolean isComplete() {
        return failure == null && files.stream().allMatch(file -> file.facts().problem() == null);
    }

    public FileTree tree() {
        return surroundings.tree();
    }
}
