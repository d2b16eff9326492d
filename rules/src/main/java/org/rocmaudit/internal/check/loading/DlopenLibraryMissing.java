package org.rocmaudit.internal.check.loading;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.load.ClosureReview;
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
            if (loader.runTimeNeeds().of(binary).stream().anyMatch(DlopenLibraryMissing::isWantedLibrary)) {
                Closure closure = loader.closureAtRunTime(binary, binary.path());
                for (Opened opened : closure.opened()) {
                    if (opened.opener().equals(binary) && opened.paths().isEmpty() && isWantedLibrary(opened.need())) {
                        missed.put(opened, closure);
                    }
                }
            }
        }
        // A name that merely occurs among the binary's strings counts only if some release of that library is there.
        missed.entrySet()
                .removeIf(miss -> !miss.getKey().isCertain()
                        && loader.librariesWithStem(
                                        LibraryRole.stem(miss.getKey().need().what()),
                                        miss.getValue().root().elf().abi())
                                .isEmpty());
        if (!missed.keySet().stream().allMatch(Opened::isCertain)) {
            dropWhatAHostFinds(missed.keySet(), audit.closures());
        }
        missed.forEach((opened, closure) -> describe(opened, closure, audit).ifPresent(report));
    }

    private static boolean isWantedLibrary(RunTimeNeed need) {
        return need.isSearchedFor() && need.strength() != RunTimeNeed.Strength.OPTIONAL;
    }

    private Optional<Finding> describe(Opened opened, Closure closure, Audit audit) {
        Loader loader = audit.closures().loader();
        String name = opened.need().what();
        ElfFacts elf = closure.root().elf();
        boolean isElsewhere = !loader.librariesNamed(name, elf.abi()).isEmpty();
        if (opened.isCertain() && !audit.assumptions().mustHoldOpenedLibrary(name, isElsewhere)) {
            return Optional.empty();
        }
        Finding finding = finding(opened.opener(), "opens " + name + " at run time, which is not found");
        finding = MissExplanation.addTo(finding, new Need(closure.root(), name, null, null), audit);
        if (isElsewhere || opened.isCertain()) {
            return Optional.of(finding);
        }
        Node other = loader.librariesWithStem(LibraryRole.stem(name), elf.abi()).get(0);
        return Optional.of(finding.with(Evidence.FOUND_AS, other.path())
                .fix("open " + other.name() + " if that release will do, or supply one named " + name));
    }

    /** A dlopen that fails in a library alone may succeed in a program, through its RPATH or what it has loaded. */
    private static void dropWhatAHostFinds(Set<Opened> missed, ClosureReview closures) {
        Loader loader = closures.loader();
        closures.possibleHosts().stream()
                .filter(host -> host.elf().orElseThrow().canHostPlugins(host.name()))
                .flatMap(host -> loader.opened(host, host.path()).stream())
                .filter(opened -> !opened.isCertain() && !opened.paths().isEmpty())
                .forEach(found -> missed.remove(new Opened(found.opener(), found.need(), List.of())));
    }
}
