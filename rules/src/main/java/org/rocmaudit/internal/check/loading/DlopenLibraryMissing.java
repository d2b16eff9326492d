package org.rocmaudit.internal.check.loading;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.load.loader.Closure;
import org.rocmaudit.internal.judge.load.loader.Loader;
import org.rocmaudit.internal.judge.load.loader.Need;
import org.rocmaudit.internal.judge.load.loader.Opened;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.RunTimeNeed;
import org.rocmaudit.internal.model.finding.Evidence;
import org.rocmaudit.internal.model.finding.Finding;

/** A library that dlopen would search for in vain. */
public final class DlopenLibraryMissing extends Rule {
    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        Loader loader = audit.closures().loader();
        Map<Opened, Closure> missed = new LinkedHashMap<>();
        for (Node binary : audit.closures().binaries()) {
            if (loader.runTimeNeeds().of(binary).stream().anyMatch(DlopenLibraryMissing::matters)) {
                Closure closure = loader.closureAtRunTime(binary, binary.path());
                closure.opened().stream()
                        .filter(opened ->
                                opened.opener().equals(binary) && opened.paths().isEmpty() && matters(opened.need()))
                        .forEach(opened -> missed.put(opened, closure));
            }
        }
        if (!missed.keySet().stream().allMatch(Opened::isCertain)) {
            dropWhatAHostFinds(missed.keySet(), loader);
        }
        missed.forEach((opened, closure) -> ofMiss(opened, closure, audit).ifPresent(report));
    }

    private static boolean matters(RunTimeNeed need) {
        return need.isSearchedFor() && need.strength() != RunTimeNeed.Strength.OPTIONAL;
    }

    private Optional<Finding> ofMiss(Opened opened, Closure closure, Audit audit) {
        Loader loader = audit.closures().loader();
        String name = opened.need().what();
        ElfFacts elf = closure.root().elf();
        boolean isElsewhere = !loader.librariesNamed(name, elf.abi()).isEmpty();
        Optional<Node> namesake = loader.librariesWithStem(LibraryRole.stem(name), elf.abi()).stream()
                .findFirst();
        boolean due = opened.isCertain()
                ? audit.assumptions().mustHoldOpenedLibrary(name, isElsewhere)
                : namesake.isPresent();
        if (!due) {
            return Optional.empty();
        }
        Finding finding = MissExplanation.addTo(
                finding(opened.opener(), "opens " + name + " at run time, which is not found"),
                new Need(closure.root(), name, null, null),
                audit);
        return Optional.of(
                isElsewhere || namesake.isEmpty() || opened.isCertain()
                        ? finding
                        : finding.with(Evidence.FOUND_AS, namesake.get().path())
                                .fix("open " + namesake.get().name() + " if that release will do, or supply one named "
                                        + name));
    }

    /** A program's RPATH, or a library that it has loaded already, may answer for a library in it. */
    private static void dropWhatAHostFinds(Set<Opened> missed, Loader loader) {
        loader.binaries().stream()
                .filter(host -> host.elf().orElseThrow().mayHost(host.name()))
                .flatMap(host -> loader.opened(host, host.path()).stream())
                .filter(opened -> !opened.isCertain() && !opened.paths().isEmpty())
                .forEach(found -> missed.remove(new Opened(found.opener(), found.need(), List.of())));
    }
}
