package org.rocmaudit.internal.input.place;

import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PackageInfo;
import org.rocmaudit.internal.model.subject.Subject;

/** Tells which Debian package owns a file: the subject itself if it is one, or else the one that dpkg lists. */
public final class Ownership {
    private final Map<Node, PackageInfo> owners;

    /** Only the given files are looked for. */
    public Ownership(Subject subject, Collection<Node> files) {
        PackageInfo own = subject.packageInfo();
        owners = own == null
                ? new InstalledPackages(subject.tree()).ownersOf(files)
                : subject.files().stream().collect(Collectors.toMap(file -> file, file -> own));
    }

    /** The installed package that should have a file of this name, which may have been deleted. */
    public static Optional<String> packageThatLists(String fileName, FileTree tree) {
        return new InstalledPackages(tree).packageThatLists(fileName);
    }

    public Optional<PackageInfo> of(Node file) {
        return Optional.ofNullable(owners.get(file));
    }
}
