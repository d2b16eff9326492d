package org.rocmaudit.internal.judge;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.rocmaudit.internal.judge.demand.Policy;
import org.rocmaudit.internal.judge.kernels.SystemView;
import org.rocmaudit.internal.judge.load.EntryPoint;
import org.rocmaudit.internal.judge.load.Interpreters;
import org.rocmaudit.internal.judge.start.Command;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.subject.Assumptions;
import org.rocmaudit.internal.model.subject.Subject;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.model.text.Words;

/** Limits the judgement to the files that the user names with --entry, and to what they load. */
public final class EntryPoints {
    private static final List<String> DPKG_FILES =
            List.of("/var/lib/dpkg/status", "/var/lib/dpkg/status.d", "/var/lib/dpkg/diversions");

    private final List<String> typed;
    private final String base;
    private final Policy policy;

    /** A typed path counts from the input's top, or from {@code base}, which is where --at says a tree will live. */
    public EntryPoints(List<String> typed, String base, Policy policy) {
        this.typed = typed;
        this.base = base;
        this.policy = policy;
    }

    /** A judge for each subject that an entry point reaches, and for each that could not be read. */
    public IdentityHashMap<Subject, Judge> narrow(List<Subject> subjects) {
        IdentityHashMap<Subject, List<EntryPoint>> entries = locateAll(subjects);
        if (subjects.size() > 1) {
            addFilesUsedBySiblings(subjects, entries);
        }
        IdentityHashMap<Subject, Judge> judges = new IdentityHashMap<>();
        for (Subject subject : subjects) {
            List<EntryPoint> own = requireNonNull(entries.get(subject));
            if (!own.isEmpty()) {
                judges.put(subject, judge(asStarted(subject, own), own));
            } else if (!subject.wasRead()) {
                judges.put(subject, Judge.of(subject, policy));
            }
        }
        return judges;
    }

    /** The entry points that the typed paths name in one subject. */
    public List<EntryPoint> locateIn(Subject subject) {
        return requireNonNull(locateAll(List.of(subject)).get(subject));
    }

    /** Judges these entry points, of which there is at least one, and what they load. */
    public Judge judge(Subject subject, List<EntryPoint> entries) {
        SystemView system = viewOf(subject, entries);
        return new Judge(subject.limitedTo(reached(system)), policy, system);
    }

    /** An entry that the image's command starts gets the variables that its launchers set. */
    private static Subject asStarted(Subject subject, List<EntryPoint> entries) {
        return Command.of(subject)
                .filter(command -> entries.stream().map(EntryPoint::file).anyMatch(command::starts))
                .map(command -> subject.in(command.surroundings()))
                .orElse(subject);
    }

    private SystemView viewOf(Subject subject, List<EntryPoint> entries) {
        return new SystemView(subject.surroundings(), policy.table(), policy.host(), entries);
    }

    private IdentityHashMap<Subject, List<EntryPoint>> locateAll(List<Subject> subjects) {
        IdentityHashMap<Subject, List<EntryPoint>> entries = new IdentityHashMap<>();
        Set<String> notFound = new LinkedHashSet<>(typed);
        for (Subject subject : subjects) {
            List<EntryPoint> own = new ArrayList<>();
            for (String path : typed) {
                List<EntryPoint> located = locate(path, subject);
                if (!located.isEmpty()) {
                    notFound.remove(path);
                    own.addAll(located);
                    own.addAll(interpretersOf(located, subject));
                }
            }
            entries.put(subject, own);
        }
        if (!notFound.isEmpty() && subjects.stream().allMatch(Subject::wasRead)) {
            String where = subjects.size() == 1 ? subjects.get(0).name() + " has no" : "no input has a";
            boolean anyRemoved = subjects.stream()
                    .anyMatch(subject -> !subject.tree().removals().isEmpty());
            throw new UsageException(notFound.iterator().next() + ": " + where
                    + " program, script, shared library or GPU code with this path or name"
                    + (anyRemoved ? ", or a layer or --without has removed it" : ""));
        }
        return entries;
    }

    /**
     * With app.deb and libfoo.deb as inputs, libfoo is mere context in app's tree. So the files of libfoo that app's entry
     * points load become entry points of libfoo, and are judged there.
     */
    private void addFilesUsedBySiblings(List<Subject> subjects, IdentityHashMap<Subject, List<EntryPoint>> entries) {
        Map<String, Set<String>> usedPaths = new HashMap<>();
        entries.forEach((subject, own) -> {
            if (!own.isEmpty()) {
                for (Node file : reached(viewOf(subject, own))) {
                    if (!file.origin().judged()) {
                        usedPaths
                                .computeIfAbsent(file.origin().name(), name -> new TreeSet<>())
                                .add(file.path());
                    }
                }
            }
        });
        for (Subject subject : subjects) {
            List<EntryPoint> own = requireNonNull(entries.get(subject));
            for (String path : usedPaths.getOrDefault(subject.name(), Set.of())) {
                subject.tree()
                        .find(path)
                        .filter(EntryPoint::canBe)
                        .ifPresent(file -> own.add(new EntryPoint(file, path, false)));
            }
        }
    }

    /** A script brings its interpreter. Only a whole system has to have that, unless the user removed it on purpose. */
    private List<EntryPoint> interpretersOf(List<EntryPoint> entries, Subject subject) {
        FileTree tree = subject.tree();
        List<EntryPoint> interpreters = new ArrayList<>();
        for (EntryPoint entry : entries) {
            for (String path : Interpreters.of(entry.file(), subject.surroundings())) {
                Node interpreter = tree.find(path).orElse(null);
                if (interpreter != null && EntryPoint.canBe(interpreter)) {
                    interpreters.add(new EntryPoint(interpreter, path, true));
                } else if (interpreter == null
                        && !tree.removals().containsKey(tree.resolve(path).absent())
                        && new Assumptions(subject.surroundings(), policy.host()).mustHoldLibc()) {
                    throw new UsageException(
                            entry.path() + " is a script for " + path + ", which " + subject.name() + " lacks");
                }
            }
        }
        return interpreters;
    }

    private static boolean canBeNamed(Node file) {
        boolean isScript = !file.facts().interpreterLine().isEmpty();
        return EntryPoint.canBe(file) || (isScript && file.origin().judged());
    }

    /** The user may type a path, a directory that stands for everything below it, or a name that only one file has. */
    private List<EntryPoint> locate(String path, Subject subject) {
        FileTree tree = subject.tree();
        for (String candidate : List.of(PosixPath.clean(path), PosixPath.clean(base + "/" + path))) {
            Node node = tree.find(candidate).orElse(null);
            if (node != null && canBeNamed(node)) {
                return List.of(new EntryPoint(node, candidate, true));
            }
            List<EntryPoint> below = node != null && node.isDirectory() ? below(node, tree) : new ArrayList<>();
            if (node != null && !below.isEmpty()) {
                // The directory itself has nothing to judge, but extract has to copy all of it.
                below.add(new EntryPoint(node, candidate, false));
                return below;
            }
        }
        return byName(path, subject);
    }

    private static List<EntryPoint> below(Node directory, FileTree tree) {
        List<EntryPoint> entries = new ArrayList<>();
        for (Node entry : tree.readAhead(directory.descendants())) {
            tree.find(entry.path())
                    .filter(EntryPoint::canBe)
                    .ifPresent(file -> entries.add(new EntryPoint(file, file.path(), false)));
        }
        return entries;
    }

    /** This also finds a file by the path that it has in its archive, where an installer would move it elsewhere. */
    private List<EntryPoint> byName(String path, Subject subject) {
        List<EntryPoint> found = new ArrayList<>();
        for (Node file : subject.filesWithInstalled()) {
            if (file.name().equals(path)
                    || (path.endsWith("/" + file.name())
                            && file.shippedPath().equals(PosixPath.clean(base + "/" + path)))) {
                subject.tree()
                        .find(file.path())
                        .filter(EntryPoints::canBeNamed)
                        .ifPresent(real -> found.add(new EntryPoint(real, file.path(), true)));
            }
        }
        List<Node> files = found.stream().map(EntryPoint::file).distinct().toList();
        if (files.size() > 1) {
            throw new UsageException(
                    path + ": several files have this name; give the path of one: " + Words.firstFew(files));
        }
        return found;
    }

    /** The files and links that starting the entry points would touch. */
    private static Set<Node> reached(SystemView system) {
        Set<Node> reached = new HashSet<>(system.touchedBy(system.loading().entries()));
        // The loader's configuration and dpkg's database bear on every binary.
        FileTree tree = system.tree();
        tree.find("/var/lib/dpkg/info").filter(Node::isUnreadable).ifPresent(reached::add);
        Stream.concat(
                        tree.childrenOf("/etc").stream()
                                .filter(node -> node.name().startsWith("ld")),
                        DPKG_FILES.stream().flatMap(path -> tree.find(path).stream()))
                .flatMap(node -> Stream.concat(Stream.of(node), node.descendants().stream()))
                .filter(Node::isUnreadable)
                .forEach(reached::add);
        reached.addAll(tree.inaccessible());
        return reached;
    }
}
