package org.rocmaudit.internal.check;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.rocmaudit.internal.facts.ElfKind;
import org.rocmaudit.internal.facts.Node;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.Loading;
import org.rocmaudit.internal.judge.loader.Closure;
import org.rocmaudit.internal.judge.loader.LoadedObject;
import org.rocmaudit.internal.judge.loader.Loader;

/** Two distinct files with one SONAME that one program can reach. */
final class DuplicateSoname extends Rule {
    private static final String FIX = "keep one copy; which one is used depends on the order of loading";

    DuplicateSoname() {
        super("duplicate-soname", Severity.WARNING);
    }

    @Override
    void check(Audit audit, Consumer<Finding> report) {
        for (Loading loading : audit.closures().loadings()) {
            Closure closure = loading.closure();
            if (closure.root().elf().kind() != ElfKind.PROGRAM) {
                continue;
            }
            for (LoadedObject loaded : closure.dependencies()) {
                rivals(loaded, closure, audit)
                        .forEach(rival -> report.accept(finding(
                                        closure.root().node(),
                                        "loads " + loaded.node() + " and can also reach " + rival
                                                + ", which has the same SONAME")
                                .fix(FIX)));
            }
        }
    }

    private static List<Node> rivals(LoadedObject loaded, Closure closure, Audit audit) {
        String soname = loaded.elf().linkage().soname();
        List<Node> rivals = new ArrayList<>();
        for (Node named : soname == null
                ? List.<Node>of()
                : audit.system().loader().librariesNamed(soname, loaded.elf().abi())) {
            Node file = audit.subject().tree().find(named.path()).orElseThrow();
            if (!file.isSameFile(loaded.node())
                    && named.name().equals(soname)
                    && isReachable(named.parent(), closure, audit)) {
                rivals.add(file);
            }
        }
        return rivals;
    }

    private static boolean isReachable(Node directory, Closure closure, Audit audit) {
        Loader loader = audit.system().loader();
        return loader.isSearched(directory, closure.root().elf().abi())
                || closure.objects().stream()
                        .anyMatch(object -> object.elf().linkage().searchPath().stream()
                                .flatMap(entry ->
                                        loader
                                                .expand(entry, object.node())
                                                .flatMap(audit.subject().tree()::find)
                                                .stream())
                                .anyMatch(directory::equals));
    }
}
