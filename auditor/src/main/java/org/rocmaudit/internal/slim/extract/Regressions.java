package org.rocmaudit.internal.slim.extract;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.audit.describe.Reasons;
import org.rocmaudit.internal.judge.Judge;
import org.rocmaudit.internal.judge.kernels.SystemView;
import org.rocmaudit.internal.judge.load.LoadFault;
import org.rocmaudit.internal.judge.load.Loading;
import org.rocmaudit.internal.judge.load.loader.Need;
import org.rocmaudit.internal.model.facts.ElfKind;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.result.AnswerChange;
import org.rocmaudit.internal.model.result.Cause;
import org.rocmaudit.internal.model.result.Obstacle;
import org.rocmaudit.internal.model.result.Role;
import org.rocmaudit.internal.model.result.SubjectVerdict;
import org.rocmaudit.internal.model.result.Verdict;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.slim.needs.GlibcModules;
import org.rocmaudit.internal.slim.needs.NeededFiles;

/** Finds what loads and runs in an input, but not in the part of it that {@code extract} would write. */
final class Regressions {
    private final Judge before;
    private final Judge after;
    private final Predicate<String> isChecked;
    private final Map<Key, Broken> found = new LinkedHashMap<>();

    /**
     * One problem, with the first file that has it.
     *
     * @param prunedBy the --without options that removed something that the file needs
     */
    record Broken(String path, String problem, List<String> prunedBy) {}

    /**
     * Identifies a problem by names and paths, because the two sides are different trees and share no node.
     *
     * @param kind the class of a load fault, or what stops a unit on a GPU
     * @param missing the libraries, symbols or symbol versions that are missing
     */
    private record Key(Object kind, @Nullable String file, List<?> missing) {
        static Key of(LoadFault fault) {
            if (fault instanceof LoadFault.LibraryMissing library) {
                return new Key(fault.getClass(), null, List.of(library.name()));
            }
            if (fault instanceof LoadFault.VersionsMissing versions) {
                return new Key(fault.getClass(), versions.library().path(), versions.versions());
            }
            if (fault instanceof LoadFault.SymbolsUndefined undefined) {
                Node library = undefined.library();
                return new Key(fault.getClass(), library == null ? null : library.path(), undefined.symbols());
            }
            return new Key(fault.getClass(), fault.file().name(), List.of());
        }
    }

    private Regressions(Judge before, Judge after, Predicate<String> isChecked) {
        this.before = before;
        this.after = after;
        this.isChecked = isChecked;
    }

    /** Compares the files whose paths {@code isChecked} accepts. An empty list of GPUs means all known ones. */
    static List<Broken> between(Judge before, Judge after, Predicate<String> isChecked, List<GpuTarget> gpus) {
        Regressions regressions = new Regressions(before, after, isChecked);
        after.audit().closures().loadings().forEach(regressions::compareLoading);
        for (GpuTarget gpu : gpus.isEmpty() ? before.audit().gaps().knownGpus() : gpus) {
            regressions.compareVerdicts(gpu);
        }
        return List.copyOf(regressions.found.values());
    }

    /**
     * The pruned links, interpreters, helper programs and data files that the kept files need. Pruned libraries are
     * left to {@link #between}, since ld.so may find another copy.
     */
    static List<Broken> ofPrunedFiles(SystemView whole, FileTree pruned, List<Node> kept, List<GpuTarget> gpus) {
        NeededFiles needed = new NeededFiles(whole, gpus);
        kept.forEach(file -> needed.add(file.path()));
        List<Broken> broken = new ArrayList<>();
        for (Node node : needed.nodes()) {
            if (!pruned.wasPruned(node.path()) || GlibcModules.mayBePruned(node)) {
                continue;
            }
            Node target = whole.tree().find(node.path()).orElse(node);
            boolean isLibrary =
                    target.elf().filter(elf -> elf.kind() == ElfKind.LIBRARY).isPresent();
            if (!isLibrary || !pruned.wasPruned(target.path())) {
                broken.add(
                        new Broken(node.shippedPath(), "is needed by what is kept", prunedBy(List.of(node), pruned)));
            }
        }
        return broken;
    }

    private void compareLoading(Loading loading) {
        Node binary = loading.binary();
        Node original = before.system().tree().find(binary.path()).orElse(null);
        if (original == null || !isChecked.test(original.path())) {
            return;
        }
        Set<Key> oldFaults = before.system().loading().of(original).faults().stream()
                .map(Key::of)
                .collect(Collectors.toSet());
        for (LoadFault fault : loading.faults()) {
            if (!oldFaults.contains(Key.of(fault))) {
                add(Key.of(fault), original, fault.file(), fault.describe());
            }
        }
        if (!after.system().loader().runTimeNeeds().of(binary).isEmpty()) {
            Set<String> newlyMissing = missingAtRunTime(after, binary);
            newlyMissing.removeAll(missingAtRunTime(before, original));
            for (String name : newlyMissing) {
                LoadFault fault = new LoadFault.LibraryMissing(original, name);
                add(Key.of(fault), original, original, fault.describe());
            }
        }
    }

    private static Set<String> missingAtRunTime(Judge judge, Node binary) {
        return judge.system().loader().closureAtRunTime(binary, binary.path()).misses().stream()
                .map(Need::name)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private void compareVerdicts(GpuTarget gpu) {
        Map<String, Verdict> notFailingBefore = new HashMap<>();
        for (Verdict verdict : before.on(gpu).all()) {
            if (!verdict.answer().fails()) {
                notFailingBefore.put(verdict.unit().label(), verdict);
            }
        }
        SubjectVerdict now = after.on(gpu);
        // Alternatives that are set aside are skipped, because another member of their group serves this GPU.
        Stream<Verdict> optional =
                now.setAside().stream().filter(verdict -> verdict.unit().role() == Role.Single.OPTIONAL);
        for (Verdict verdict : Stream.concat(now.verdicts().stream(), optional).toList()) {
            Verdict old = notFailingBefore.get(verdict.unit().label());
            if (old == null || !isChecked.test(verdict.place().path()) || verdict.hasOwn(Cause::stopsLoading)) {
                continue;
            }
            List<String> lost = new ArrayList<>(verdict.unit().notSupplied());
            lost.removeAll(old.unit().notSupplied());
            if (AnswerChange.between(old.answer(), verdict.answer()).mayBeALoss()) {
                Obstacle first = verdict.obstacles().get(0);
                String problem = "no longer runs on " + gpu.processor() + ": " + Reasons.of(verdict);
                add(new Key(first.cause(), first.file().name(), List.of()), old.place(), verdict.place(), problem);
            } else if (!lost.isEmpty()) {
                Key key = new Key(Cause.Scope.DEPENDENCY_NOT_SEEN, null, lost);
                add(key, old.place(), verdict.place(), "no longer has " + Words.firstFew(lost));
            }
        }
    }

    /** {@code original} is the broken file in the input, whose needs show which --without is to blame. */
    private void add(Key key, Node original, Node shown, String problem) {
        if (!found.containsKey(key)) {
            Set<Node> needed = new NeededFiles(before.system(), List.of())
                    .add(original.path())
                    .nodes();
            found.put(
                    key,
                    new Broken(
                            shown.shippedPath(),
                            problem,
                            prunedBy(needed, after.system().tree())));
        }
    }

    private static List<String> prunedBy(Collection<Node> files, FileTree tree) {
        return files.stream()
                .map(Node::path)
                .filter(tree::wasPruned)
                .map(path -> requireNonNull(tree.removals().get(path)))
                .distinct()
                .sorted()
                .toList();
    }
}
