package org.rocmaudit.internal.check.loading;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.load.LibcVersions;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.Symbols;
import org.rocmaudit.internal.model.finding.Finding;

/** A binary that needs a newer system than its wheel's tag, or the user, allows. */
public final class PlatformTooNew extends Rule {
    /** The newest platform that may be needed, and the option or wheel tag that says so. */
    private record Bound(LibcVersions platform, String source) {}

    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        List<Bound> bounds = bounds(audit);
        if (bounds.isEmpty()) {
            return;
        }
        for (Node binary : audit.closures().binaries()) {
            LibcVersions needed = audit.closures().oldestPlatformFor(binary);
            Set<LibcVersions.Family> reported = EnumSet.noneOf(LibcVersions.Family.class);
            for (Bound bound : bounds) {
                for (LibcVersions.Family family : needed.beyond(bound.platform())) {
                    if (reported.add(family)) {
                        String allowed =
                                bound.source() + " allows " + bound.platform().symbolVersion(family);
                        report.accept(tooNew(binary, needed.symbolVersion(family), allowed));
                    }
                }
            }
        }
    }

    private Finding tooNew(Node binary, String version, String allowed) {
        List<String> symbols = binary.elf().orElseThrow().linkage().symbols().allReferences().stream()
                .filter(symbol ->
                        symbol.version() != null && symbol.version().name().equals(version))
                .map(Symbols.Reference::name)
                .toList();
        if (version.equals("GLIBC_2.36") && symbols.isEmpty()) {
            symbols = List.of("packed relocations (GLIBC_ABI_DT_RELR)");
        }
        return finding(binary, "needs " + version + ", but " + allowed)
                .withDetail(version)
                .withFirstFew("for", symbols)
                .fix("build it on the oldest system that it is for, or promise a newer one");
    }

    private static List<Bound> bounds(Audit audit) {
        List<Bound> bounds = new ArrayList<>();
        String glibc = audit.policy().host().glibc();
        if (glibc != null) {
            bounds.add(new Bound(LibcVersions.ofGlibc(glibc), "--max-glibc"));
        }
        for (String tag : audit.subject().wheelPlatforms()) {
            LibcVersions.ofWheelTag(tag).ifPresent(platform -> bounds.add(new Bound(platform, "the tag " + tag)));
        }
        return bounds;
    }
}
