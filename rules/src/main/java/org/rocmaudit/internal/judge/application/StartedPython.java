package org.rocmaudit.internal.judge.application;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.rocmaudit.internal.judge.load.EntryPoint;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PackageInfo;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.subject.Owners;
import org.rocmaudit.internal.model.subject.Surroundings;
import org.rocmaudit.internal.model.text.Words;

/** The Python that an image's command starts. It imports from its own environment, and from no other in the image. */
public final class StartedPython {
    private static final String VENV_CONFIGURATION = "pyvenv.cfg";
    private static final Pattern VENV_HOME = Pattern.compile("(?m)^home *=(.*)");
    private static final String USER_BASE = ".local";
    private static final String VERSIONED = "python3\\.\\d+t?";
    private static final int NEVER = Integer.MAX_VALUE;

    private final Owners owners;

    /** The script's directory, and those of PYTHONPATH. */
    private final List<Node> searchPath = new ArrayList<>();

    /** The prefixes that it imports from next, in that order. The system's packages come last. */
    private final List<Node> prefixes = new ArrayList<>();

    private final boolean seesSystemPackages;

    /** Such as python3.12, if the name of the program has its version. */
    private final String name;

    /** {@code script} is the interpreter's own file where it is given a module or a text. */
    public StartedPython(EntryPoint python, Node script, Surroundings surroundings, Owners owners) {
        this.owners = owners;
        name = python.file().name();
        FileTree tree = surroundings.tree();
        Map<String, String> variables = surroundings.variables();
        String directory = Objects.requireNonNull(surroundings.launch()).workingDirectory();
        String first = script.equals(python.file()) ? "." : script.parent().path();
        for (String entry : Words.split(first + ":" + variables.getOrDefault("PYTHONPATH", ""), ":")) {
            tree.find(entry.startsWith("/") ? entry : PosixPath.join(directory, entry))
                    .ifPresent(searchPath::add);
        }
        // A venv's python is a link to another, or a copy. The directory of the link decides, not that of the program.
        Optional<Node> venv = tree.find(PosixPath.parent(python.path()))
                .flatMap(StartedPython::prefixOf)
                .filter(prefix -> prefix.hasChild(VENV_CONFIGURATION));
        venv.ifPresent(prefixes::add);
        String settings = venv.flatMap(prefix -> tree.text(PosixPath.join(prefix.path(), VENV_CONFIGURATION)))
                .orElse("");
        boolean isIsolated = venv.isPresent() && isIsolatedBy(settings);
        Optional<Node> base = homeIn(settings)
                .flatMap(tree::find)
                .or(() -> Optional.of(python.file()))
                .flatMap(StartedPython::prefixOf)
                .filter(prefix -> !prefix.hasChild(VENV_CONFIGURATION));
        if (!isIsolated) {
            tree.find(variables.getOrDefault("PYTHONUSERBASE", variables.getOrDefault("HOME", "") + "/" + USER_BASE))
                    .ifPresent(prefixes::add);
            base.ifPresent(prefixes::add);
        }
        seesSystemPackages = !isIsolated && base.isEmpty();
    }

    /** The directory of the Python that a venv was made with, from the text of its pyvenv.cfg. */
    public static Optional<String> homeIn(String settings) {
        return VENV_HOME
                .matcher(settings)
                .results()
                .findFirst()
                .map(home -> home.group(1).strip());
    }

    /** Whether a venv leaves the packages of that Python out. */
    public static boolean isIsolatedBy(String settings) {
        return !settings.matches("(?is).*include-system-site-packages\\s*=\\s*true.*");
    }

    public boolean mayImport(Node file) {
        return rankOf(file) != NEVER;
    }

    /** Whether two files are of two copies of one package, and Python finds that of {@code earlier} first. */
    public boolean hides(Node earlier, Node file) {
        Optional<String> owner = owners.of(file).map(PackageInfo::name);
        return owner.isPresent()
                && owner.equals(owners.of(earlier).map(PackageInfo::name))
                && rankOf(earlier) < rankOf(file);
    }

    /**
     * How late Python looks where the file lies. A file outside every environment counts, since a script may import from
     * its own directory or use ctypes.
     */
    private int rankOf(Node file) {
        Node environment = owners.environmentOf(file).orElse(null);
        int onPath = nearestAbove(
                        file, above -> searchPath.contains(above) || above.equals(environment) || isPrefix(above))
                .map(searchPath::indexOf)
                .orElse(-1);
        if (onPath >= 0) {
            return onPath;
        }
        if (name.matches(VERSIONED)
                && nearestAbove(
                                file,
                                above -> above.name().matches(VERSIONED)
                                        && above.parent().name().startsWith("lib"))
                        .filter(library -> !library.name().equals(name))
                        .isPresent()) {
            return NEVER;
        }
        Node prefix = nearestAbove(file, above -> prefixes.contains(above) || isPrefix(above))
                .orElse(null);
        if (prefix != null) {
            return prefixes.contains(prefix) ? searchPath.size() + prefixes.indexOf(prefix) : NEVER;
        }
        return seesSystemPackages || environment == null ? searchPath.size() + prefixes.size() : NEVER;
    }

    private static Optional<Node> prefixOf(Node file) {
        return nearestAbove(file, StartedPython::isPrefix);
    }

    /** A venv, a conda environment, a user's packages, or a Python beside the system's, as pyenv and uv install it. */
    private static boolean isPrefix(Node directory) {
        return directory.hasChild(VENV_CONFIGURATION)
                || directory.hasChild(Owners.CONDA_META)
                || directory.name().equals(USER_BASE)
                || (directory.hasChild("bin")
                        && !directory.path().matches("/|/usr|/usr/local")
                        && directory.children().stream()
                                .filter(child -> child.name().equals("lib"))
                                .flatMap(lib -> lib.children().stream())
                                .anyMatch(library -> library.hasChild("os.py")));
    }

    private static Optional<Node> nearestAbove(Node file, Predicate<Node> test) {
        return Stream.iterate(file, node -> !node.isRoot(), Node::parent)
                .map(Node::parent)
                .filter(test)
                .findFirst();
    }
}
