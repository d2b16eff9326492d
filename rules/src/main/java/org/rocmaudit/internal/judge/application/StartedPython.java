package org.rocmaudit.internal.judge.application;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.rocmaudit.internal.judge.load.EntryPoint;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.subject.Owners;
import org.rocmaudit.internal.model.subject.Surroundings;
import org.rocmaudit.internal.model.text.Words;

/** The Python that an image's command starts. It imports from its own environment, and from no other in the image. */
public final class StartedPython {
    private static final String VENV_CONFIGURATION = "pyvenv.cfg";

    private final Owners owners;

    /** The venvs and conda environments that it may import from. */
    private final Set<Node> prefixes = new HashSet<>();

    private final List<Node> pythonPath = new ArrayList<>();
    private final boolean seesSystemPackages;

    public StartedPython(EntryPoint python, Surroundings surroundings, Owners owners) {
        this.owners = owners;
        FileTree tree = surroundings.tree();
        // A venv's python is a link to another. The directory of the link decides, not that of the program.
        Optional<Node> own = tree.find(PosixPath.parent(python.path())).flatMap(StartedPython::prefixOf);
        own.ifPresent(prefixes::add);
        boolean isIsolatedVenv = own.flatMap(prefix -> tree.text(PosixPath.join(prefix.path(), VENV_CONFIGURATION)))
                .filter(text -> !text.matches("(?is).*include-system-site-packages\\s*=\\s*true.*"))
                .isPresent();
        Optional<Node> base = prefixOf(python.file());
        if (!isIsolatedVenv) {
            base.ifPresent(prefixes::add);
        }
        seesSystemPackages = !isIsolatedVenv && base.isEmpty();
        for (String directory : Words.split(surroundings.variables().getOrDefault("PYTHONPATH", ""), ":")) {
            tree.find(directory).ifPresent(pythonPath::add);
        }
    }

    /** A file outside every environment counts, since a script may import from its own directory or use ctypes. */
    public boolean mayImport(Node file) {
        if (nearestAbove(file, pythonPath::contains).isPresent()) {
            return true;
        }
        return prefixOf(file)
                .map(prefixes::contains)
                .orElse(seesSystemPackages || owners.environmentOf(file).isEmpty());
    }

    private static Optional<Node> prefixOf(Node file) {
        return nearestAbove(
                file, directory -> directory.hasChild(VENV_CONFIGURATION) || directory.hasChild(Owners.CONDA_META));
    }

    private static Optional<Node> nearestAbove(Node file, Predicate<Node> test) {
        return Stream.iterate(file, node -> !node.isRoot(), Node::parent)
                .map(Node::parent)
                .filter(test)
                .findFirst();
    }
}
