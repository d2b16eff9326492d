package org.rocmaudit.internal.check.loading;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.load.Loading;
import org.rocmaudit.internal.judge.load.loader.Closure;
import org.rocmaudit.internal.judge.load.loader.LoadedObject;
import org.rocmaudit.internal.judge.load.loader.Loader;
import org.rocmaudit.internal.model.facts.Abi;
import org.rocmaudit.internal.model.facts.ElfKind;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.finding.Finding;

/** Two distinct files with one SONAME that one program can reach. */
public final class DuplicateSoname extends Rule {
    @Override
    public void check(Audit audit, Consumer<Finding> report) {

        for (Loading loading : audit.closures().loadings()) {
            if (loading.binary().elf().orElseThrow().kind() == ElfKind.PROGRAM) {
                checkProgram(loading.binary(), audit, report);
            }
        }
    }

    private void checkProgram(Node program, Audit audit, Consumer<Finding> report) {
        Loader loader = audit.closures().loader();
        Closure closure = audit.closures().closureOf(program);
        Abi abi = closure.root().elf().abi();
        Map<String, LoadedObject> bySoname = new HashMap<>();
        for (LoadedObject loaded : closure.dependencies()) {
            Optional.ofNullable(loaded.elf().linkage().soname())
                    .ifPresent(soname -> bySoname.putIfAbsent(soname, loaded));
        }
        Set<Node> directories = onSearchPaths(closure, audit);
        directories.addAll(loader.searchedDirectories(abi));
        for (Node named : namedIn(directories, bySoname.keySet())) {
            Node library = requireNonNull(bySoname.get(named.name())).node();
            audit.subject()
                    .tree()
                    .find(named.path())
                    .filter(rival -> !rival.isSameFile(library) && isLibraryFor(abi, rival))
                    .ifPresent(rival -> report.accept(finding(
                                    program,
                                    "loads " + library + " and can also reach " + rival + ", which has the same SONAME")
                            .withDetail(rival.path())
                            .fix("keep one copy; which one is used depends on the order of loading")));
        }
    }

    /** Goes through the shorter list, as either may have thousands of names. */
    private static List<Node> namedIn(Set<Node> directories, Set<String> names) {
        return directories.stream()
                .flatMap(directory -> directory.children().size() < names.size()
                        ? directory.children().stream().filter(child -> names.contains(child.name()))
                        : names.stream().flatMap(name -> directory.child(name).stream()))
                .toList();
    }

    private static boolean isLibraryFor(Abi abi, Node file) {
        return file.elf()
                .filter(elf -> elf.isLoadableLibrary() && elf.abi().equals(abi))
                .isPresent();
    }

    private static Set<Node> onSearchPaths(Closure closure, Audit audit) {
        return closure.objects().stream()
                .flatMap(object -> object.elf().linkage().searchPath().stream()
                        .flatMap(entry -> audit.closures().loader().expand(entry, object.node()).stream()))
                .distinct()
                .flatMap(path -> audit.subject().tree().find(path).stream())
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }
}
