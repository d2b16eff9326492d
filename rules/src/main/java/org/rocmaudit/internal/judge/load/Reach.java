package org.rocmaudit.internal.judge.load;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.rocmaudit.internal.judge.load.loader.LoadedObject;
import org.rocmaudit.internal.judge.load.loader.Loader;
import org.rocmaudit.internal.judge.load.loader.Opened;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.RunTimeNeed;

/** Widens entry points by the plug-ins, drivers and helpers that they are known to open. Those have to run too. */
record Reach(FileTree tree, Loader loader, List<OpenClDriver> drivers) {
    Map<Node, EntryPoint> from(Collection<EntryPoint> starts) {
        Map<Node, EntryPoint> reached = new LinkedHashMap<>();
        starts.forEach(entry -> reached.merge(entry.file(), entry, (first, second) -> first.named() ? first : second));
        Deque<EntryPoint> open = new ArrayDeque<>(reached.values());
        while (!open.isEmpty()) {
            for (EntryPoint next : openedBy(open.remove())) {
                if (reached.putIfAbsent(next.file(), next) == null) {
                    open.add(next);
                }
            }
        }
        return reached;
    }

    private List<EntryPoint> openedBy(EntryPoint entry) {
        for (OpenClDriver driver : drivers) {
            if (driver.list().equals(entry.file())) {
                return driver.library().map(found -> new EntryPoint(found.file(), found.path(), entry.named())).stream()
                        .toList();
            }
        }
        return loader.opened(entry.file(), entry.path()).stream()
                .filter(Opened::isCertain)
                .flatMap(opened -> opened.paths().stream()
                        .flatMap(path -> tree.find(path).map(file -> new EntryPoint(file, path, false)).stream())
                        .filter(next -> hasToRun(next, opened.need())))
                .toList();
    }

    /** A runtime's own parts answer for no caller, and an optional binary matters only if it leads to a GPU. */
    private boolean hasToRun(EntryPoint opened, RunTimeNeed need) {
        Node file = opened.file();
        return EntryPoint.canBe(file)
                && !LibraryRole.isRuntimeOrCompiler(file.name())
                && (need.strength() == RunTimeNeed.Strength.NEEDED
                        || file.elf().filter(ElfFacts::isLoadable).isEmpty()
                        || loader.closureAtRunTime(file, opened.path()).objects().stream()
                                .map(LoadedObject::node)
                                .anyMatch(GpuLinks::isForAGpu));
    }
}
