package org.rocmaudit.internal.input.place;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.input.deb.DpkgDatabase;
import org.rocmaudit.internal.input.deb.Stanza;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PackageInfo;
import org.rocmaudit.internal.model.subject.ReadState;
import org.rocmaudit.internal.model.subject.Subject;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Failures;

/** The Debian packages that are installed in a tree, such as an image or a root file system. */
final class InstalledPackages implements Subject.Packages {
    private final DpkgDatabase database;
    private final List<Stanza> listed = new ArrayList<>();
    private @Nullable BadInputException damage;

    InstalledPackages(FileTree tree) {
        database = new DpkgDatabase(tree);
        try {
            listed.addAll(database.installed());
        } catch (BadInputException e) {
            damage = e;
        }
    }

    /** Empty if dpkg's database is damaged. Its packages then count as not supplied, so less is assumed. */
    List<Stanza> listed() {
        return listed;
    }

    /** Has each package that declares targets or has GPU code become a subject. The system keeps all other files. */
    Subject splitOff(Subject system) {
        return system.with(
                this,
                damage == null ? ReadState.FILES : new ReadState.Failed(Failures.describe(system.name(), damage)));
    }

    @Override
    public Map<PackageInfo, List<Node>> among(List<Node> files, boolean isWhole) {
        Set<String> withGpuCode =
                namesOf(files.stream().filter(InstalledPackages::hasGpuCode).toList());
        Set<Node> given = new HashSet<>(files);
        Set<String> names = namesOf(files);
        Map<PackageInfo, List<Node>> shares = new LinkedHashMap<>();
        for (Stanza control : listed.stream()
                .sorted(Comparator.comparing(Stanza::packageName))
                .toList()) {
            boolean isASubject = control.declaresTargets()
                    || filesOf(control, withGpuCode).anyMatch(file -> given.contains(file) && hasGpuCode(file));
            Node list = isASubject ? database.listOf(control).orElse(null) : null;
            if (list == null) {
                continue;
            }
            // Without its list, nothing shows that the package keeps what it declares.
            List<Node> share = list.isUnreadable()
                    ? List.of(list)
                    : filesOf(control, names)
                            .filter(given::contains)
                            .sorted(Comparator.comparing(Node::path))
                            .toList();
            if (isWhole || !share.isEmpty()) {
                shares.put(control.info(), share);
            }
        }
        return shares;
    }

    /** The package that has each of these files, if any does. */
    Map<Node, PackageInfo> ownersOf(Collection<Node> files) {
        Set<String> names = namesOf(files);
        Map<Node, PackageInfo> owners = new HashMap<>();
        for (Stanza control : listed) {
            PackageInfo owner = control.info();
            filesOf(control, names).forEach(file -> owners.putIfAbsent(file, owner));
        }
        return owners;
    }

    Optional<String> packageThatLists(String fileName) {
        return listed.stream()
                .filter(control -> database.lists(control, fileName))
                .map(Stanza::packageName)
                .findFirst();
    }

    private Stream<Node> filesOf(Stanza control, Set<String> names) {
        return names.isEmpty() ? Stream.empty() : database.filesOf(control, names);
    }

    private static Set<String> namesOf(Collection<Node> files) {
        return files.stream().map(Node::name).collect(Collectors.toSet());
    }

    private static boolean hasGpuCode(Node file) {
        return !file.facts().code().isEmpty() || file.facts().kpack() != null;
    }
}
