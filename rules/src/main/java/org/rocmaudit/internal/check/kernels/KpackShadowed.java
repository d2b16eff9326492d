package org.rocmaudit.internal.check.kernels;

import java.util.ArrayList;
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

/** A kpack archive for a variant such as gfx90a:xnack+ that is tried before the one for gfx90a, and lacks some code. */
public final class KpackShadowed extends Rule {
    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        for (KpackLink link : audit.inventory().kpackLinks()) {
            for (Node archive : link.archives()) {
                for (GpuTarget target : GpuFile.targets(GpuFile.entriesIn(archive))) {
                    if (archive.name().contains(target.processor() + ":")) {
                        compare(link, archive, target, audit.subject().tree()).ifPresent(report);
                    }
                }
            }
        }
    }

    private Optional<Finding> compare(KpackLink link, Node variant, GpuTarget target, FileTree tree) {
        for (String path : link.pathsFor(target.processor())) {
            Node plain = tree.find(path).orElse(variant);
            List<String> hidden = new ArrayList<>(link.reference().keys());
            hidden.retainAll(keys(plain));
            hidden.removeAll(keys(variant));
            if (!hidden.isEmpty()) {
                String message =
                        variant.name() + " is tried before " + plain.name() + ", and lacks " + Words.firstFew(hidden);
                return Optional.of(
                        finding(link.library(), message)
                                .withDetail(variant.name())
                                .withAmount(hidden.size())
                                .fix(
                                        "put all of the library's code into the archive that is tried first, or drop that archive"));
            }
        }
        return Optional.empty();
    }

    private static Set<String> keys(Node archive) {
        return archive.facts().code().stream().map(CodeGroup::member).collect(Collectors.toSet());
    }
}
