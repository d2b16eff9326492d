package org.rocmaudit.internal.check.rule;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.load.ClosureReview;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.finding.Evidence;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.finding.Severity;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Resources;
import org.rocmaudit.internal.model.text.Words;

/** Something that must hold. A rule reads facts only. Its id is its class's name, and its severity stands on its page. */
public abstract class Rule {
    private static final Pattern WORD_START = Pattern.compile("(?<=.)(?=[A-Z])");
    private static final String SEVERITY = "**Severity:** ";

    private static final String BREAKS = "**What breaks:** ";

    private final String id =
            WORD_START.matcher(getClass().getSimpleName()).replaceAll("-").toLowerCase(Locale.ROOT);
    private @Nullable Severity severity;

    /** A rule whose findings can come and go with --expect alone. */
    public interface ReadsExpectedTargets {}

    /** A rule that is asked once about a whole system, and not again about each package installed in it. */
    public interface AboutTheWholeInput {}

    public final String id() {
        return id;
    }

    public final Severity severity() {
        if (severity == null) {
            String rest = page().substring(page().indexOf(SEVERITY) + SEVERITY.length());
            severity = Severity.valueOf(rest.substring(0, rest.indexOf('\n')).toUpperCase(Locale.ROOT));
        }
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

    /** The page's paragraph on what breaks. */
    public final String consequence() {
        return page().substring(page().indexOf(BREAKS) + BREAKS.length())
                .lines()
                .takeWhile(line -> !line.isEmpty())
                .collect(joining(" "));
    }

    public abstract void check(Audit audit, Consumer<Finding> report);

    /** True for a rule that concludes from absence, which a partly read subject cannot show. */
    public boolean needsEveryFile() {
        return false;
    }

    protected final Finding finding(String message) {
        return findingAt(null, null, any -> message);
    }

    /** A finding about the subject's targets, whose message can be given for any of them. */
    protected final Finding finding(Collection<GpuTarget> targets, Function<List<GpuTarget>, String> wording) {
        return findingAt(null, null, wording).forTargets(targets);
    }

    /** A finding at the place of some gaps. */
    protected final Finding finding(
            GapGroup gaps, Collection<GpuTarget> targets, Function<List<GpuTarget>, String> wording) {
        Finding finding =
                findingAt(gaps.first().file(), gaps.first().place(), wording).forTargets(targets);
        return gaps.members().isEmpty() ? finding : finding.with("has only", Words.firstFew(gaps.members()));
    }

    protected final Finding finding(
            Node file, Collection<GpuTarget> targets, Function<List<GpuTarget>, String> wording) {
        return findingAt(file, file.shippedPath(), wording).forTargets(targets);
    }

    /** A finding about a fault of loading, which names the file of the context that has it. */
    protected final Finding finding(ClosureReview.Failure failure) {
        Finding finding = finding(failure.place(), failure.fault().describe());
        Node file = failure.fault().file();
        return file.origin().judged() ? finding : finding.with(Evidence.THROUGH, file.path());
    }

    protected final Finding finding(Node file, String message) {
        return findingAt(file, file.shippedPath(), any -> message);
    }

    /** In an image, it names the layer that added the file. */
    protected final Finding findingAt(
            @Nullable Node file, @Nullable String place, Function<List<GpuTarget>, String> wording) {
        Finding finding =
                new Finding(id, severity(), place, Finding.FindingData.NONE, wording, null, List.of(), null, "");
        String layer = file == null ? null : file.origin().layer();
        return layer == null ? finding : finding.with("added by", layer);
    }
}
