package org.rocmaudit.internal.check.loading;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.load.Platform;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.Symbols;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.subject.Surroundings;
import org.rocmaudit.internal.model.text.Words;

/** A binary that needs a newer system than its wheel's tag, or the user, allows. */
public final class PlatformTooNew extends Rule {
    private record Bound(Platform platform, String source) {}

    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        List<Bound> bounds = bounds(audit);
        for (Node binary : bounds.isEmpty() ? List.<Node>of() : audit.closures().binaries()) {
            Platform needed = audit.closures().oldestPlatformFor(binary);
            Set<Platform.Family> reported = EnumSet.noneOf(Platform.Family.class);
            for (Bound bound : bounds) {
                for (Platform.Family family : needed.beyond(bound.platform())) {
                    if (reported.add(family)) {
                        report.accept(tooNew(
                                binary,
                                needed.symbolVersion(family),
                                bound.source() + " allows " + bound.platform().symbolVersion(family)));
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
        Finding finding =
                finding(binary, "needs " + version + ", but " + allowed).withDetail(version);
        if (version.equals("GLIBC_2.36") && symbols.isEmpty()) {
            symbols = List.of("packed relocations (GLIBC_ABI_DT_RELR)");
        }
        return (symbols.isEmpty() ? finding : finding.with("for", Words.firstFew(symbols)))
                .fix("build it on the oldest system that it is for, or promise a newer one");
    }

    private static List<Bound> bounds(Audit audit) {
        List<Bound> bounds = new ArrayList<>();
        String glibc = audit.policy().host().glibc();
        if (glibc != null) {
            bounds.add(new Bound(Platform.ofGlibc(glibc), "--max-glibc"));
        }
        Surroundings.WheelTags wheel = audit.subject().surroundings().wheel();
        for (String tag : wheel == null ? List.<String>of() : wheel.platforms()) {
            Platform.ofWheelTag(tag).ifPresent(platform -> bounds.add(new Bound(platform, "the tag " + tag)));
        }
        return bounds;
    }
}
