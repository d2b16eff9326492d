package org.rocmaudit.internal.check;

import java.util.Optional;
import java.util.function.Consumer;
import org.rocmaudit.internal.facts.ElfFacts;
import org.rocmaudit.internal.facts.LibraryRole;
import org.rocmaudit.internal.facts.Node;
import org.rocmaudit.internal.facts.RunTimeNeed;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.load.loader.Closure;
import org.rocmaudit.internal.judge.load.loader.Loader;
import org.rocmaudit.internal.judge.load.loader.Need;
import org.rocmaudit.internal.judge.load.loader.Opened;

/** A library that dlopen would search for in vain. */
final class DlopenLibraryMissing extends Rule {
    @Override
    void check(Audit audit, Consumer<Finding> report) {
        Loader loader = audit.system().loader();
        for (Node binary : audit.closures().binaries()) {
            if (loader.runTimeNeeds().of(binary).stream().noneMatch(DlopenLibraryMissing::matters)) {
                continue;
            }
            Closure closure = loader.closureAtRunTime(binary, binary.path());
            for (Opened opened : closure.opened()) {
                if (opened.opener().equals(binary) && opened.paths().isEmpty() && matters(opened.need())) {
                    ofMiss(opened, closure, audit).ifPresent(report);
                }
            }
        }
    }

    private static boolean matters(RunTimeNeed need) {
        return need.isSearchedFor() && need.strength() != RunTimeNeed.Strength.OPTIONAL;
    }

    private Optional<Finding> ofMiss(Opened opened, Closure closure, Audit audit) {
        Loader loader = audit.system().loader();
        String name = opened.need().what();
        ElfFacts elf = closure.root().elf();
        boolean isElsewhere = !loader.librariesNamed(name, elf.abi()).isEmpty();
        Optional<Node> namesake = loader.binaries().stream()
                .filter(other -> LibraryRole.stem(other.name()).equals(LibraryRole.stem(name))
                        && other.elf().orElseThrow().abi().equals(elf.abi()))
                .findFirst();
        boolean due = opened.isCertain()
                ? audit.assumptions().mustHoldOpenedLibrary(name, isElsewhere)
                : namesake.isPresent() && !isFoundInAProgram(opened, loader);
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
                        : finding.with("found as", namesake.get().path())
                                .fix("add a link named " + name
                                        + " if that release will do, or install the one that it names"));
    }

    /** A program's RPATH, or a library that it has loaded already, may answer for a library in it. */
    private static boolean isFoundInAProgram(Opened missed, Loader loader) {
        return loader.binaries().stream()
                .filter(host -> host.elf().orElseThrow().mayHost(host.name()))
                .flatMap(host -> loader.opened(host, host.path()).stream())
                .anyMatch(opened -> opened.opener().equals(missed.opener())
                        && opened.need().equals(missed.need())
                        && !opened.paths().isEmpty());
    }
}
