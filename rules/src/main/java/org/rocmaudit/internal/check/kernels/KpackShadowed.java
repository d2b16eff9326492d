package org.rocmaudit.internal.check.kernels;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.kernels.GpuFile;
import org.rocmaudit.internal.judge.kernels.KpackLink;
import org.rocmaudit.internal.model.facts.CodeGroup;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Words;

/** An archive for a feature variant that has only some of a library's code, beside the one that has all. */
public final class KpackShadowed extends Rule {
    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        for (KpackLink link : audit.inventory().kpackLinks()) {
            for (Node archive : link.archives()) {
                for (GpuTarget target : GpuFile.targets(GpuFile.entries(archive.facts().code().stream()))) {
                    compare(link, archive, target, audit.subject().tree()).ifPresent(report);
                }
            }
        }
    }

    private Optional<Finding> compare(KpackLink link, Node variant, GpuTarget target, FileTree tree) {
        for (String path : link.pathsFor(target.processor())) {
            Node plain = tree.find(path).orElse(variant);
            Set<String> present = keys(variant);
            List<String> hidden = link.reference().keys().stream()
                    .filter(keys(plain)::contains)
                    .filter(key -> !present.contains(key))
                    .toList();
            if (!hidden.isEmpty() && variant.name().contains(target.processor() + ":")) {
                return Optional.of(finding(
                                link.library(),
                                variant.name() + " is tried before " + plain.name() + ", and lacks "
                                        + Words.firstFew(hidden))
                        .withDetail(variant.name())
                        .withAmount(hidden.size())
                        .fix("put all of the library's code into the variant's archive, or drop that archive"));
            }
        }
        return Optional.empty();
    }

    private static Set<String> keys(Node archive) {
        return archive.facts().code().stream().map(CodeGroup::member).collect(Collectors.toSet());
    }
}
