package org.rocmaudit.internal.input.place;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.rocmaudit.internal.input.deb.DpkgDatabase;
import org.rocmaudit.internal.input.deb.Stanza;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.model.subject.ReadState;
import org.rocmaudit.internal.model.subject.Subject;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Failures;

/** Finds the Debian packages that are installed in an image or a root file system. */
final class InstalledPackages {
    private InstalledPackages() {}

    /** Empty if dpkg's database is damaged. Its packages then count as not supplied, so less is assumed. */
    static List<Stanza> listedIn(FileTree tree) {
        try {
            return new DpkgDatabase(tree).installed();
        } catch (BadInputException damaged) {
            return List.of();
        }
    }

    /** Makes a subject of each package that declares targets or has GPU code. The system keeps all other files. */
    static Subject splitOff(Subject system) {
        DpkgDatabase database = new DpkgDatabase(system.tree());
        List<Subject> packages = new ArrayList<>();
        Set<Node> owned = new HashSet<>();
        ReadState state = ReadState.FILES;
        try {
            for (Stanza control : database.installed()) {
                List<Node> files = database.filesOf(control).orElse(null);
                if (files != null && (control.declaresTargets() || hasGpuCode(files))) {
                    owned.addAll(files);
                    packages.add(subjectOf(control, files, system));
                }
            }
        } catch (BadInputException e) {
            state = new ReadState.Failed(Failures.describe(system.name(), e));
        }
        packages.sort(Comparator.comparing(Subject::name));
        List<Node> rest =
                system.files().stream().filter(file -> !owned.contains(file)).toList();
        return new Subject(
                system.name(), system.kind(), null, rest, system.surroundings(), state, system.givenWith(), packages);
    }

    private static Subject subjectOf(Stanza control, List<Node> files, Subject system) {
        return new Subject(
                control.packageName(),
                SubjectKind.INSTALLED_PACKAGE,
                control.info(),
                files.stream().sorted(Comparator.comparing(Node::path)).toList(),
                system.surroundings(),
                ReadState.FILES,
                Set.of(control.packageName()),
                List.of());
    }

    private static boolean hasGpuCode(List<Node> files) {
        return files.stream().map(Node::facts).anyMatch(facts -> !facts.code().isEmpty() || facts.kpack() != null);
    }
}
