package org.rocmaudit.internal.check.loading;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.load.Loading;
import org.rocmaudit.internal.judge.load.loader.Closure;
import org.rocmaudit.internal.judge.load.loader.LoadedObject;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.ElfKind;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.finding.Finding;

/** Two distinct files with one SONAME that one program can reach. */
public final class DuplicateSoname extends Rule {
    private static final String FIX = "keep one copy; which one is used depends on the order of loading";

    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        Map<Node, List<Node>> namesakes = new HashMap<>();
        for (Loading loading : audit.closures().loadings()) {
            if (loading.binary().elf().orElseThrow().kind() != ElfKind.PROGRAM) {
                continue;
            }
            Closure closure = audit.closures().closureOf(loading.binary());
            Set<Node> directories = null;
            for (LoadedObject loaded : closure.dependencies()) {
                for (Node named : namesakes.computeIfAbsent(loaded.node(), library -> namesakes(library, audit))) {
                    directories = directories == null ? onSearchPaths(closure, audit) : directories;
                    if (directories.contains(named.parent())
                            || audit.closures()
                                    .loader()
                                    .isSearched(named.parent(), loaded.elf().abi())) {
                        Node rival = audit.subject().tree().find(named.path()).orElseThrow();
                        report.accept(finding(
                                        loading.binary(),
                                        "loads " + loaded.node() + " and can also reach " + rival
                                                + ", which has the same SONAME")
                                .withDetail(rival.path())
                                .fix(FIX));
                    }
                }
            }
        }
    }

    /** The files and links under this library's SONAME that lead to another file. */
    private static List<Node> namesakes(Node library, Audit audit) {
        ElfFacts elf = library.elf().orElseThrow();
        String soname = elf.linkage().soname();
        return soname == null
                ? List.of()
                : audit.closures().loader().librariesNamed(soname, elf.abi()).stream()
                        .filter(named -> named.name().equals(soname))
                        .filter(named -> !audit.subject()
                                .tree()
                                .find(named.path())
                                .orElseThrow()
                                .isSameFile(library))
                        .toList();
    }

    private static Set<Node> onSearchPaths(Closure closure, Audit audit) {
        return closure.objects().stream()
                .flatMap(object -> object.elf().linkage().searchPath().stream()
                        .flatMap(entry -> audit.closures().loader().expand(entry, object.node()).stream()))
                .distinct()
                .flatMap(path -> audit.subject().tree().find(path).stream())
                .collect(Collectors.toSet());
    }
}
