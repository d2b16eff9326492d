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
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.subject.Assumptions;
import org.rocmaudit.internal.model.subject.Subject;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.model.text.Words;

/** Limits an audit to the files that the user names, and to what they load. */
public final class EntryPoints {
    private final List<String> typed;
    private final String base;
    private final Policy policy;

    /** A path counts from the input's top, or from {@code base}, where a tree will live. */
    public EntryPoints(List<String> typed, String base, Policy policy) {
        this.typed = typed;
        this.base = base;
        this.policy = policy;
    }

    /** The audit of each subject that an entry point reaches, or that could not be read. */
    public IdentityHashMap<Subject, Audit> narrow(List<Subject> subjects) {
        IdentityHashMap<Subject, Audit> audits = new IdentityHashMap<>();
        Map<String, Set<String>> borrowed = new HashMap<>();
        Set<String> notFound = new LinkedHashSet<>(typed);
        Map<Integer, List<EntryPoint>> entries = new HashMap<>();
        for (int i = 0; i < subjects.size(); i++) {
            Subject subject = subjects.get(i);
            List<EntryPoint> own = new ArrayList<>();
            for (String path : typed) {
                if (own.addAll(withInterpreters(locate(path, subject), subject))) {
                    notFound.remove(path);
                }
            }
            entries.put(i, own);
            if (subjects.size() > 1 && !own.isEmpty()) {
                reached(new SystemView(subject.surroundings(), policy.table(), policy.host(), own)).stream()
                        .filter(node -> !node.origin().judged())
                        .forEach(node -> borrowed.computeIfAbsent(node.origin().name(), name -> new TreeSet<>())
                                .add(node.path()));
            }
        }
        if (!notFound.isEmpty() && subjects.stream().allMatch(Subject::wasRead)) {
            throw new UsageException(notFound.iterator().next() + ": "
                    + (subjects.size() == 1 ? subjects.get(0).name() + " has no" : "no input has a")
                    + " program, script, shared library or GPU code there"
                    + (subjects.stream()
                                    .allMatch(
                                            subject -> subject.tree().removals().isEmpty())
                            ? ""
                            : ", or a layer or --without has removed it"));
        }
        for (int i = 0; i < subjects.size(); i++) {
            Subject subject = subjects.get(i);
            List<EntryPoint> own = requireNonNull(entries.get(i));
            // A package given along is context to the entry point, but its part in it is judged too.
            borrowed.getOrDefault(subject.name(), Set.of())
                    .forEach(path -> subject.tree()
                            .find(path)
                            .filter(EntryPoint::canBe)
                            .ifPresent(file -> own.add(new EntryPoint(file, path, false))));
            if (!own.isEmpty()) {
                SystemView system = new SystemView(subject.surroundings(), policy.table(), policy.host(), own);
                audits.put(subject, new Audit(subject.limitedTo(reached(system)), policy, system));
            } else if (!subject.wasRead()) {
                audits.put(subject, new Audit(subject, policy));
            }
        }
        return audits;
    }

    /** A script stands for its interpreter too. Only a whole system has to have that. */
    private List<EntryPoint> withInterpreters(List<EntryPoint> located, Subject subject) {
        List<EntryPoint> all = new ArrayList<>(located);
        for (EntryPoint entry : located) {
            for (String path : Interpreters.of(entry.file(), subject.surroundings())) {
                Node interpreter = subject.tree().find(path).orElse(null);
                if (interpreter != null && EntryPoint.canBe(interpreter)) {
                    all.add(new EntryPoint(interpreter, path, true));
                } else if (interpreter == null
                        && !subject.tree()
                                .removals()
                                .containsKey(subject.tree().resolve(path).absent())
                        && new Assumptions(subject.surroundings(), policy.host()).mustHoldLibc()) {
                    throw new UsageException(
                            entry.path() + " is a script for " + path + ", which " + subject.name() + " lacks");
                }
            }
        }
        return all;
    }

    private static boolean canBeNamed(Node file) {
        return EntryPoint.canBe(file)
                || (file.origin().judged() && !file.facts().interpreterLine().isEmpty());
    }

    /** A path, a directory that stands for all below it, or a bare name that only one file has. */
    private List<EntryPoint> locate(String path, Subject subject) {
        FileTree tree = subject.tree();
        for (String candidate : List.of(PosixPath.clean(path), PosixPath.clean(base + "/" + path))) {
            Node node = tree.find(candidate).orElse(null);
            if (node != null && canBeNamed(node)) {
                return List.of(new EntryPoint(node, candidate, true));
            }
            if (node != null && node.isDirectory()) {
                List<EntryPoint> below = node.descendants().stream()
                        .flatMap(entry -> tree.find(entry.path()).stream())
                        .filter(EntryPoint::canBe)
                        .map(file -> new EntryPoint(file, file.path(), false))
                        .toList();
                // The directory itself has nothing to judge, but whoever copies the entry needs all of it.
                if (!below.isEmpty()) {
                    return Stream.concat(below.stream(), Stream.of(new EntryPoint(node, candidate, false)))
                            .toList();
                }
            }
        }
        List<EntryPoint> byName = new ArrayList<>();
        for (Node file : subject.filesWithInstalled()) {
            if (file.name().equals(path)
                    || (path.endsWith("/" + file.name())
                            && file.shippedPath().equals(PosixPath.clean(base + "/" + path)))) {
                tree.find(file.path())
                        .filter(EntryPoints::canBeNamed)
                        .ifPresent(real -> byName.add(new EntryPoint(real, file.path(), true)));
            }
        }
        List<Node> files = byName.stream().map(EntryPoint::file).distinct().toList();
        if (files.size() > 1) {
            throw new UsageException(
                    path + ": several files have this name; give the path of one: " + Words.firstFew(files));
        }
        return byName;
    }

    /** The files and links that starting the entry points would touch. */
    private static Set<Node> reached(SystemView system) {
        Set<Node> reached = new HashSet<>();
        // The loader's configuration and dpkg's database bear on every binary.
        system.unreadable().stream()
                .filter(file -> file.path().startsWith("/etc/ld") || file.path().startsWith("/var/lib/dpkg/"))
                .forEach(reached::add);
        reached.addAll(system.touchedBy(system.loading().entries()));
        return reached;
    }
}
