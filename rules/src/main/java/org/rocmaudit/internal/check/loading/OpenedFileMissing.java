package org.rocmaudit.internal.check.loading;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.load.loader.Loader;
import org.rocmaudit.internal.judge.load.loader.Opened;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.RunTimeNeed;
import org.rocmaudit.internal.model.finding.Finding;

/** A header, helper or plug-in that a file needs at run time, and that is in none of its places. */
public final class OpenedFileMissing extends Rule implements Rule.NeedsEveryFile, Rule.AboutTheWholeInput {
    @Override
    public void check(Audit audit, Consumer<Finding> report) {

        Loader loader = audit.closures().loader();
        Set<Node> openers = new LinkedHashSet<>(loader.runTimeNeeds().namedByUser());
        openers.retainAll(new HashSet<>(audit.subject().filesWithInstalled()));
        if (audit.assumptions().mustHoldOpenedFiles()) {
            openers.addAll(audit.closures().binaries());
        }
        Loader.SharedWalk walk = loader.new SharedWalk();
        for (Node file : openers) {
            if (loader.runTimeNeeds().of(file).stream().anyMatch(OpenedFileMissing::isRequiredFile)) {
                for (Opened opened : walk.opened(file, file.path())) {
                    if (opened.opener().equals(file) && opened.paths().isEmpty() && isRequiredFile(opened.need())) {
                        report.accept(describe(opened));
                    }
                }
            }
        }
    }

    private static boolean isRequiredFile(RunTimeNeed need) {
        return !need.isSearchedFor() && need.strength() == RunTimeNeed.Strength.NEEDED;
    }

    private Finding describe(Opened opened) {
        RunTimeNeed need = opened.need();
        Finding finding = finding(opened.opener(), "needs " + need.what() + " at run time, which is not there")
                .withDetail(need.what());
        return need.places().isEmpty()
                ? finding.fix("ship it, or correct --opens")
                : finding.with("not in", String.join(", ", need.places()))
                        .fix("install it, even if it comes in a development package");
    }
}
