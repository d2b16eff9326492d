package org.rocmaudit.internal.input.place;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.rocmaudit.internal.input.deb.DpkgDatabase;
import org.rocmaudit.internal.input.deb.Stanza;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.model.subject.ReadState;
import org.rocmaudit.internal.model.subject.Subject;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Failures;

/** Makes subjects of the packages in a system that have a field or GPU code. */
final class InstalledPackages {
    private InstalledPackages() {}

    /** The system keeps every file that none of those packages owns. */
    static Subject splitOff(Subject system) {
        DpkgDatabase database = new DpkgDatabase(system.tree());
        List<Subject> installed = new ArrayList<>();
        Set<Node> owned = new HashSet<>();
        ReadState reading = ReadState.FILES;
        try {
            for (Stanza control : database.installed()) {
                List<Node> files = database.filesOf(control).orElse(null);
                if (files != null
                        && (control.declaresTargets() || files.stream().anyMatch(InstalledPackages::hasGpuCode))) {
                    owned.addAll(files);
                    installed.add(new Subject(
                            control.packageName(),
                            SubjectKind.INSTALLED_PACKAGE,
                            control.info(),
                            files.stream()
                                    .sorted(Comparator.comparing(Node::path))
                                    .toList(),
                            system.surroundings(),
                            ReadState.FILES,
                            Set.of(control.packageName()),
                            List.of()));
                }
            }
        } catch (BadInputException e) {
            reading = new ReadState.Failed(Failures.describe(system.name(), e));
        }
        installed.sort(Comparator.comparing(Subject::name));
        List<Node> rest =
                system.files().stream().filter(file -> !owned.contains(file)).toList();
        return new Subject(
                system.name(),
                system.kind(),
                null,
                rest,
                system.surroundings(),
                reading,
                system.givenWith(),
                installed);
    }

    private static boolean hasGpuCode(Node file) {
        return !file.facts().code().isEmpty() || file.facts().kpack() != null;
    }
}
