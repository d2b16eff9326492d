package org.rocmaudit.internal.check;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.function.Consumer;
import org.rocmaudit.internal.facts.Node;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.load.ClosureReview;
import org.rocmaudit.internal.text.Resources;

/** Something that must hold. A rule reads facts only. */
public abstract class Rule {
    private final String id;
    private final Severity severity;

    Rule(String id, Severity severity) {
        this.id = id;
        this.severity = severity;
    }

    public final String id() {
        return id;
    }

    public final Severity severity() {
        return severity;
    }

    /** The rule's page, in Markdown. */
    public final String page() {
        return Resources.text("rules/" + id + ".md");
    }

    /** The first paragraph of the page. */
    public final String summary() {
        return page().lines().skip(2).takeWhile(line -> !line.isEmpty()).collect(joining(" "));
    }

    /** True for a rule whose findings can come and go with --expect alone. */
    public boolean dependsOnExpectedTargets() {
        return false;
    }

    abstract void check(Audit audit, Consumer<Finding> report);

    /** True for a rule that concludes from absence, which a partly read subject cannot show. */
    boolean needsEveryFile() {
        return false;
    }

    final Finding finding(String message) {
        return new Finding(id, severity, null, message, null, List.of(), null);
    }

    /** A finding about a fault of loading, which names the file of the context that has it. */
    final Finding finding(ClosureReview.Failure failure) {
        Finding finding = finding(failure.place(), failure.fault().describe());
        Node file = failure.fault().file();
        return file.origin().judged() ? finding : finding.with("through", file.path());
    }

    /** A finding about one file, which in an image names the layer that added it. */
    final Finding finding(Node file, String message) {
        Finding finding = new Finding(id, severity, file.shippedPath(), message, null, List.of(), null);
        String layer = file.origin().layer();
        return layer == null ? finding : finding.with("added by", layer);
    }
}
