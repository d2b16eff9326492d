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
import org.rocmaudit.internal.judge.load.loader.Loader;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.ElfKind;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.finding.Finding;

/** Two distinct files with one SONAME that one program can reach. */
public final class DuplicateSoname extends Rule {
    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        Map<Node, List<Node>> namesakes = new HashMap<>();
        for (Loading loading : audit.closures().loadings()) {
            if (loading.binary().elf().orElseThrow().kind() == ElfKind.PROGRAM) {
                checkProgram(loading.binary(), namesakes, audit, report);
            }
        }
    }

    private void checkProgram(Node program, Map<Node, List<Node>> namesakes, Audit audit, Consumer<Finding> report) {
        Loader loader = audit.closures().loader();
        Closure closure = audit.closures().closureOf(program);
        Set<Node> rpathDirectories = null;
        for (LoadedObject loaded : closure.dependencies()) {
            for (Node named : namesakes.computeIfAbsent(loaded.node(), library -> namesakes(library, audit))) {
                if (rpathDirectories == null) {
                    rpathDirectories = onSearchPaths(closure, audit);
                }
                if (rpathDirectories.contains(named.parent())
                        || loader.isSearched(named.parent(), loaded.elf().abi())) {
                    Node rival = audit.subject().tree().find(named.path()).orElseThrow();
                    String message =
                            "loads " + loaded.node() + " and can also reach " + rival + ", which has the same SONAME";
                    report.accept(finding(program, message)
                            .withDetail(rival.path())
                            .fix("keep one copy; which one is used depends on the order of loading"));
                }
            }
        }
    }

    /** The files and links under this library's SONAME that lead to another file. */
    private static List<Node> namesakes(Node library, Audit audit) {
        ElfFacts elf = library.elf().orElseThrow();
        String soname = elf.linkage().soname();
        if (soname == null) {
            return List.of();
        }
        FileTree tree = audit.subject().tree();
        return audit.closures().loader().librariesNamed(soname, elf.abi()).stream()
                .filter(named -> named.name().equals(soname))
                .filter(named -> !tree.find(named.path()).orElseThrow().isSameFile(library))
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
