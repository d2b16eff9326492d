package org.rocmaudit.internal.slim.extract;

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
import org.rocmaudit.internal.audit.describe.Reasons;
import org.rocmaudit.internal.judge.Judge;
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
import org.rocmaudit.internal.slim.needs.NeededFiles;

/** What runs in one system and no longer does in a part of it. */
public final class Regressions {
    private final Judge before;
    private final Judge after;
    private final Predicate<String> counts;
    private final Map<String, Broken> found = new LinkedHashMap<>();

    /**
     * One cause, with the first file that it breaks.
     *
     * @param removedBy what took away the files that are missed
     */
    public record Broken(String path, String problem, List<String> removedBy) {}

    private Regressions(Judge before, Judge after, Predicate<String> counts) {
        this.before = before;
        this.after = after;
        this.counts = counts;
    }

    /** Only the files whose paths count are looked at, on the given GPUs or else on all. */
    public static List<Broken> between(Judge before, Judge after, Predicate<String> counts, List<GpuTarget> gpus) {
        Regressions regressions = new Regressions(before, after, counts);
        regressions.ofLoading();
        (gpus.isEmpty() ? before.audit().gaps().knownGpus() : gpus).forEach(regressions::ofVerdicts);
        return List.copyOf(regressions.found.values());
    }

    /**
     * The removed files that these others need without linking them: links on the way, interpreters, helpers and data.
     * A library is not among them, since another copy may do.
     */
    public static List<Broken> ofRemovedFiles(
            Judge before, Collection<String> kept, Map<String, String> removals, List<GpuTarget> gpus) {
        NeededFiles needed = new NeededFiles(before.system(), gpus);
        kept.forEach(needed::add);
        FileTree tree = before.audit().subject().tree();
        return needed.nodes().stream()
                .filter(node -> removals.containsKey(node.path()))
                .filter(node -> tree.find(node.path())
                        .filter(end -> removals.containsKey(end.path())
                                && end.elf()
                                        .filter(elf -> elf.kind() == ElfKind.LIBRARY)
                                        .isPresent())
                        .isEmpty())
                .map(node -> new Broken(
                        node.shippedPath(),
                        "is needed by what is kept",
                        List.of(String.valueOf(removals.get(node.path())))))
                .toList();
    }

    private void ofLoading() {
        for (Loading loading : after.audit().closures().loadings()) {
            Node former = before.audit()
                    .subject()
                    .tree()
                    .find(loading.binary().path())
                    .orElse(null);
            if (former == null || !counts.test(former.path())) {
                continue;
            }
            Set<String> known = before.system().loading().of(former).faults().stream()
                    .map(LoadFault::describe)
                    .collect(Collectors.toSet());
            loading.faults().stream()
                    .filter(fault -> !known.contains(fault.describe()))
                    .forEach(fault -> add(former, fault.describe(), fault.file().shippedPath()));
            if (!after.system().loader().runTimeNeeds().of(loading.binary()).isEmpty()) {
                Set<String> missed = missedAtRunTime(after, loading.binary());
                missed.removeAll(missedAtRunTime(before, former));
                missed.forEach(name -> add(former, name + " not found", former.shippedPath()));
            }
        }
    }

    private static Set<String> missedAtRunTime(Judge judge, Node binary) {
        return judge.system().loader().closureAtRunTime(binary, binary.path()).misses().stream()
                .map(Need::name)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private void ofVerdicts(GpuTarget gpu) {
        Map<String, Verdict> ran = new HashMap<>();
        before.on(gpu).all().stream()
                .filter(verdict -> !verdict.answer().fails())
                .forEach(verdict -> ran.put(verdict.unit().label(), verdict));
        SubjectVerdict now = after.on(gpu);
        // An alternative that is set aside has another that answers for it.
        Stream.concat(
                        now.verdicts().stream(),
                        now.setAside().stream().filter(verdict -> verdict.unit().role() == Role.Single.OPTIONAL))
                .forEach(verdict -> {
                    Verdict former = ran.get(verdict.unit().label());
                    if (former == null || !counts.test(verdict.place().path()) || verdict.hasOwn(Cause::stopsLoading)) {
                        return;
                    }
                    List<String> lost = new ArrayList<>(verdict.unit().notSupplied());
                    lost.removeAll(former.unit().notSupplied());
                    if (AnswerChange.between(former.answer(), verdict.answer()).mayBeALoss()) {
                        Obstacle first = verdict.obstacles().get(0);
                        add(
                                former.place(),
                                first.file().name() + " " + first.cause(),
                                verdict.place().shippedPath(),
                                "no longer runs on " + gpu.processor() + ": " + Reasons.of(verdict));
                    } else if (!lost.isEmpty()) {
                        add(
                                former.place(),
                                "no longer has " + Words.firstFew(lost),
                                verdict.place().shippedPath());
                    }
                });
    }

    private void add(Node former, String problem, String path) {
        add(former, problem, path, problem);
    }

    private void add(Node former, String key, String path, String problem) {
        found.computeIfAbsent(key, any -> new Broken(path, problem, removers(former)));
    }

    /** Whatever removed a file that it needed before. */
    private List<String> removers(Node former) {
        Map<String, String> removals = after.audit().subject().tree().removals();
        return new NeededFiles(before.system(), List.of())
                .add(former.path()).nodes().stream()
                        .flatMap(node -> Stream.ofNullable(removals.get(node.path())))
                        .distinct()
                        .sorted()
                        .toList();
    }
}
