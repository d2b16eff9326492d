package org.rocmaudit.internal.judge.load;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.rocmaudit.internal.judge.load.loader.Loader;
import org.rocmaudit.internal.judge.load.loader.Opened;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.RunTimeNeed;
import org.rocmaudit.internal.model.target.RuntimePart;

/** Adds to a set of entry points the plug-ins, drivers and helpers that they are known to open, which must run too. */
record EntryPointExpander(FileTree tree, Loader loader, Architectures architectures) {
    Map<Node, EntryPoint> from(Collection<EntryPoint> starts) {
        Map<Node, EntryPoint> reached = new LinkedHashMap<>();
        for (EntryPoint entry : starts) {
            reached.merge(entry.file(), entry, (first, second) -> first.named() ? first : second);
        }
        Deque<EntryPoint> pending = new ArrayDeque<>(reached.values());
        Loader.SharedWalk walk = loader.new SharedWalk();
        while (!pending.isEmpty()) {
            for (EntryPoint next : openedBy(pending.remove(), walk)) {
                if (reached.putIfAbsent(next.file(), next) == null) {
                    pending.add(next);
                }
            }
        }
        return reached;
    }

    private List<EntryPoint> openedBy(EntryPoint entry, Loader.SharedWalk walk) {
        OpenClDriver driver =
                OpenClDriver.of(entry.file(), tree, loader, architectures).orElse(null);
        if (driver != null) {
            return driver.library().map(found -> new EntryPoint(found.file(), found.path(), entry.named())).stream()
                    .toList();
        }
        List<EntryPoint> found = new ArrayList<>(runtimeOfProbe(entry));
        for (Opened opened : walk.opened(entry.file(), entry.path())) {
            if (!opened.isCertain()) {
                continue;
            }
            for (String path : opened.paths()) {
                Node file = tree.find(path).orElse(null);
                if (file != null && hasToRun(file, path, opened.need())) {
                    found.add(new EntryPoint(file, path, /* named= */ false));
                }
            }
        }
        return found;
    }

    /** A program such as rocminfo has no kernels. To name it is to ask about the runtime that it loads. */
    private List<EntryPoint> runtimeOfProbe(EntryPoint entry) {
        if (!entry.named()
                || !entry.file().isLoadable()
                || !LibraryRole.PROBE.includes(entry.file().name())) {
            return List.of();
        }
        return loader.closureWithoutDlopen(entry.file(), entry.path()).dependencies().stream()
                .filter(library ->
                        LibraryRole.is(RuntimePart.ROCR, library.node().name()) && EntryPoint.canBe(library.node()))
                .map(library -> new EntryPoint(library.node(), library.found().path(), /* named= */ false))
                .toList();
    }

    private boolean hasToRun(Node file, String path, RunTimeNeed need) {
        // A runtime or compiler, such as comgr, holds no kernels for its caller.
        if (!EntryPoint.canBe(file) || LibraryRole.isRuntimeOrCompiler(file.name())) {
            return false;
        }
        boolean isOptionalBinary = need.strength() != RunTimeNeed.Strength.NEEDED && file.isLoadable();
        // An optional binary matters only if it leads to GPU code.
        return !isOptionalBinary
                || loader.closureAtRunTime(file, path).objects().stream()
                        .anyMatch(object -> GpuLinks.isForAGpu(object.node()));
    }
}
