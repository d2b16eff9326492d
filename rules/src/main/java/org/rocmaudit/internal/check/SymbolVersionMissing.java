package org.rocmaudit.internal.check;

import java.util.function.Consumer;
import org.rocmaudit.internal.facts.Node;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.Loading;

/** A library that is found but lacks a symbol version that its user needs. */
final class SymbolVersionMissing extends Rule {
    private static final String FIX = "ship a newer library, or build against the one that is there";

    SymbolVersionMissing() {
        super("symbol-version-missing", Severity.ERROR);
    }

    @Override
    void check(Audit audit, Consumer<Finding> report) {
        for (Loading loading : audit.closures().loadings()) {
            for (Loading.Fault fault : loading.faults()) {
                if (!fault.need().isMissing()) {
                    Node requester = fault.need().requester().node();
                    Finding finding =
                            finding(loading.placeOf(fault), fault.describe()).fix(FIX);
                    report.accept(requester.origin().judged() ? finding : finding.with("through", requester.path()));
                }
            }
        }
    }
}
