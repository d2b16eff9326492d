package org.rocmaudit.internal.check;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.function.Consumer;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.loader.LoadedObject;
import org.rocmaudit.internal.text.Words;

/** A library that is found but lacks a symbol version that its user needs. */
final class SymbolVersionMissing extends Rule {
    private static final String FIX = "ship a newer library, or build against the one that is there";

    SymbolVersionMissing() {
        super("symbol-version-missing", Severity.ERROR);
    }

    @Override
    void check(Audit audit, Consumer<Finding> report) {
        audit.closures().resolved().forEach(need -> {
            LoadedObject provider = requireNonNull(need.provider());
            List<String> defined = provider.elf().linkage().versionsDefined();
            List<String> needed =
                    need.requester().elf().linkage().versionsNeeded().getOrDefault(need.name(), List.of());
            // ld.so only warns about a provider that has no versions at all.
            if (!defined.isEmpty() && !defined.containsAll(needed)) {
                List<String> missing = needed.stream()
                        .filter(version -> !defined.contains(version))
                        .toList();
                report.accept(finding(
                                need.requester().node(),
                                "needs " + Words.spaced(missing) + ", which " + provider.node() + " lacks")
                        .fix(FIX));
            }
        });
    }
}
