package org.rocmaudit.internal.check;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.rocmaudit.internal.facts.Node;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.loader.LoadedObject;
import org.rocmaudit.internal.judge.loader.Via;

/** A library that ld.so.conf reaches and the cache does not list. */
final class StaleLdCache extends Rule {
    StaleLdCache() {
        super("stale-ld-cache", Severity.WARNING);
    }

    @Override
    void check(Audit audit, Consumer<Finding> report) {
        Set<Node> libraries = new LinkedHashSet<>();
        audit.closures().resolved().forEach(need -> {
            LoadedObject provider = requireNonNull(need.provider());
            if (provider.found().via() == Via.STALE_CACHE) {
                libraries.add(provider.node());
            }
        });
        if (!libraries.isEmpty()) {
            report.accept(finding(libraries, "is needed and reachable through ld.so.conf, but is not in ld.so.cache")
                    .fix("run ldconfig after installing it; ld.so reads only the cache"));
        }
    }
}
