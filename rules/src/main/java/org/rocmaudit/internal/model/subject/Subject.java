package org.rocmaudit.internal.model.subject;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.Stanza;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.model.facts.TreeBuilder;

/**
 * One thing to judge.
 *
 * @param files its own regular files and links
 * @param givenWith the names of the parts of one product that it came as, itself included; empty for a whole, such as an image
 * @param installed for a whole system, the packages in it that have a field or GPU code
 */
public record Subject(
        String name,
        SubjectKind kind,
        @Nullable Stanza control,
        List<Node> files,
        Surroundings surroundings,
        ReadState readState,
        Set<String> givenWith,
        List<Subject> installed) {

    public static Subject withoutFiles(String name, SubjectKind kind, @Nullable Stanza control, ReadState reading) {
        Surroundings nothing = new Surroundings(new TreeBuilder(true).tree(), kind);
        return new Subject(name, kind, control, List.of(), nothing, reading, Set.of(), List.of());
    }

    /** A subject with all the judged files of a tree. */
    public static Subject of(String name, @Nullable Stanza control, Surroundings surroundings, Set<String> fellows) {
        List<Node> files = surroundings.tree().root().descendants().stream()
                .filter(node -> node.origin().judged() && (node.isFile() || node.isSymlink()))
                .toList();
        return new Subject(
                name, surroundings.kind(), control, files, surroundings, ReadState.FILES, fellows, List.of());
    }

    public String identity() {
        return kind.identity(name, control == null ? "" : control.architecture());
    }

    public boolean wasRead() {
        return readState instanceof ReadState.Files;
    }

    public List<Node> filesWithInstalled() {
        return installed.isEmpty()
                ? files
                : Stream.concat(Stream.of(this), installed.stream())
                        .flatMap(each -> each.files.stream())
                        .distinct()
                        .toList();
    }

    /** The same subject with only these files, and only the installed packages that own some. */
    public Subject limitedTo(Set<Node> kept) {
        List<Subject> packages = installed.stream()
                .map(each -> each.limitedTo(kept))
                .filter(each -> !each.files.isEmpty())
                .toList();
        return new Subject(
                name,
                kind,
                control,
                files.stream().filter(kept::contains).toList(),
                surroundings,
                readState,
                givenWith,
                packages);
    }

    public FileTree tree() {
        return surroundings.tree();
    }
}
