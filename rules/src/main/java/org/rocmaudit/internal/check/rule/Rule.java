package org.rocmaudit.internal.check.rule;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.load.ClosureReview;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.finding.Evidence;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.finding.Severity;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Resources;

/** The base of all rules. FieldMissing has the id field-missing, and reads its severity from rules/field-missing.md. */
public abstract class Rule {
    private static final Pattern WORD_START = Pattern.compile("(?<=.)(?=[A-Z])");

    private final String id =
            WORD_START.matcher(getClass().getSimpleName()).replaceAll("-").toLowerCase(Locale.ROOT);
    private @Nullable Severity severity;

    /** A rule that concludes from what is not there, and so stays silent when some file could not be read. */
    public interface NeedsEveryFile {}

    /** A rule whose findings can come and go with --expect alone. */
    public interface ReadsExpectedTargets {}

    /** A rule that is asked once about a whole system, and not again about each package installed in it. */
    public interface AboutTheWholeInput {}

    public final String id() {
        return id;
    }

    public final Severity severity() {
        if (severity == null) {
            severity = Severity.valueOf(
                    pageFrom("**Severity:** ").findFirst().orElseThrow().toUpperCase(Locale.ROOT));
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
        return pageFrom("**What breaks:** ").takeWhile(line -> !line.isEmpty()).collect(joining(" "));
    }

    private Stream<String> pageFrom(String heading) {
        String page = page();
        return page.substring(page.indexOf(heading) + heading.length()).lines();
    }

    public abstract void check(Audit audit, Consumer<Finding> report);

    protected final Finding finding(String message) {
        return findingAt(null, null, any -> message);
    }

    /** A finding about the whole subject. It may be worded for fewer targets, as an override can accept some. */
    protected final Finding finding(Collection<GpuTarget> targets, Function<List<GpuTarget>, String> wording) {
        return findingAt(null, null, wording).forTargets(targets);
    }

    /** A finding at the file, or the group of alternatives, that has these gaps. */
    protected final Finding finding(
            GapGroup gaps, Collection<GpuTarget> targets, Function<List<GpuTarget>, String> wording) {
        Finding finding =
                findingAt(gaps.first().file(), gaps.first().place(), wording).forTargets(targets);
        return finding.withFirstFew("has only", gaps.members());
    }

    protected final Finding finding(
            Node file, Collection<GpuTarget> targets, Function<List<GpuTarget>, String> wording) {
        return findingAt(file, file.shippedPath(), wording).forTargets(targets);
    }

    /** A finding about a failure to load. If the faulty file is only context, the evidence names that file. */
    protected final Finding finding(ClosureReview.Failure failure) {
        Finding finding = finding(failure.place(), failure.fault().describe());
        Node file = failure.fault().file();
        return file.origin().judged() ? finding : finding.with(Evidence.THROUGH, file.path());
    }

    protected final Finding finding(Node file, String message) {
        return findingAt(file, file.shippedPath(), any -> message);
    }

    /** In an image, the finding names the layer that added the file. */
    protected final Finding findingAt(
            @Nullable Node file, @Nullable String place, Function<List<GpuTarget>, String> wording) {
        Finding finding = new Finding(id, severity(), place, Finding.FindingData.NONE, wording, null, List.of(), null);
        String layer = file == null ? null : file.origin().layer();
        return layer == null ? finding : finding.with("added by", layer);
    }

    /** Names the first of the lacking files that a later layer or --without removed. */
    protected static Finding withRemoval(Finding finding, Audit audit, Predicate<String> isLackingPath) {
        return audit.subject().tree().removals().entrySet().stream()
                .filter(removal -> isLackingPath.test(removal.getKey()))
                .min(Map.Entry.comparingByKey())
                .map(removal -> finding.with("lacks", removal.getKey()).with("removed by", removal.getValue()))
                .orElse(finding);
    }
}
