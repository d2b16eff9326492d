package org.rocmaudit.internal.output.html;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.text.Normalizer;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.rocmaudit.internal.audit.report.FindingReport;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.finding.Identity;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.support.bytes.Digest;

/** The ids by which a report's subjects and findings are linked. Users publish these, so they stay the same from run to run. */
public final class Anchors {
    private final Function<SubjectReport, String> labels;
    private final Function<SubjectReport, String> names;
    private final IdentityHashMap<SubjectReport, String> subjectIds = new IdentityHashMap<>();
    private final IdentityHashMap<SubjectReport, IdentityHashMap<FindingReport, String>> findingIds =
            new IdentityHashMap<>();

    public Anchors(Report report) {
        labels = report.labels();
        names = report.names();
        Map<String, Integer> uses = new HashMap<>();
        for (SubjectReport subject : report.subjects()) {
            String subjectId = numbered(slug(names.apply(subject)), uses);
            subjectIds.put(subject, subjectId);
            IdentityHashMap<FindingReport, String> ids = new IdentityHashMap<>();
            for (FindingReport finding : SubjectSection.shownFindings(subject)) {
                ids.put(finding, numbered(subjectId + "/" + finding.rule() + "-" + fingerprint(finding), uses));
            }
            findingIds.put(subject, ids);
        }
    }

    /** Keeps ids unique: the second use of "libfoo1" becomes "libfoo1_2". */
    private static String numbered(String id, Map<String, Integer> uses) {
        int count = uses.merge(id, 1, Integer::sum);
        return count == 1 ? id : id + "_" + count;
    }

    /** Makes a name safe as a file name and in a URL. Where characters are lost, a hash keeps different names apart. */
    public static String slug(String name) {
        String plain = name.replace(':', '_');
        if (plain.matches("[a-z0-9][a-z0-9.+_@-]{0,150}")) {
            return plain;
        }
        String start = plain.substring(0, Math.min(60, plain.length()));
        String withoutAccents = Normalizer.normalize(start, Normalizer.Form.NFD).replaceAll("\\p{M}", "");
        return withoutAccents.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-") + "-" + shortHash(name);
    }

    /**
     * Tells a finding from the others of its subject and rule, whatever its wording. It is a hash of the finding's
     * {@link Identity} in its first place and for its first target. The detail is added, because a file can lack one
     * target both in its own code and in a library that it loads.
     */
    public static String fingerprint(FindingReport finding) {
        Finding first = finding.byPlace().findFirst().orElse(null);
        if (first == null) {
            return shortHash("");
        }
        Identity identity = first.splitByTarget().get(0).identity("");
        String detail = PosixPath.withoutMinorVersions(finding.data().detail());
        return shortHash(String.join("\n", identity.place(), identity.key(), detail));
    }

    private static String shortHash(String text) {
        return Digest.sha256(Words.shown(text).getBytes(UTF_8)).hex().substring(0, 8);
    }

    /** The text of a link to the subject. */
    public String label(SubjectReport subject) {
        return labels.apply(subject);
    }

    /** The heading of the subject's section or page. */
    public String title(SubjectReport subject) {
        return names.apply(subject) + (subject.version() == null ? "" : " " + subject.version());
    }

    public String of(SubjectReport subject) {
        return requireNonNull(subjectIds.get(subject));
    }

    public String of(SubjectReport subject, FindingReport finding) {
        return requireNonNull(requireNonNull(findingIds.get(subject)).get(finding));
    }
}
