package org.rocmaudit.internal.output.html;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.text.Normalizer;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.rocmaudit.internal.audit.report.FindingReport;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.support.bytes.Digest;

/** The names by which a report's subjects and findings are linked. They stay the same from run to run. */
public final class Anchors {
    private final Function<SubjectReport, String> labels;
    private final Function<SubjectReport, String> names;
    private final IdentityHashMap<SubjectReport, String> ids = new IdentityHashMap<>();

    public Anchors(Report report) {
        labels = report.labels();
        names = report.names();
        Map<String, Integer> uses = new HashMap<>();
        for (SubjectReport subject : report.subjects()) {
            String name = slug(names.apply(subject));
            int count = uses.merge(name, 1, Integer::sum);
            ids.put(subject, count == 1 ? name : name + "_" + count);
        }
    }

    /** Safe as a file name and in an address. Names that differ only in other characters still differ. */
    public static String slug(String text) {
        String plain = text.replace(':', '_');
        return plain.matches("[a-z0-9][a-z0-9.+_@-]{0,150}")
                ? plain
                : Normalizer.normalize(plain.substring(0, Math.min(60, plain.length())), Normalizer.Form.NFD)
                                .replaceAll("\\p{M}", "")
                                .toLowerCase(Locale.ROOT)
                                .replaceAll("[^a-z0-9]+", "-")
                        + "-" + shortHash(text);
    }

    private static String shortHash(String text) {
        return Digest.sha256(Words.shown(text).getBytes(UTF_8)).hex().substring(0, 8);
    }

    public String label(SubjectReport subject) {
        return labels.apply(subject);
    }

    public String title(SubjectReport subject) {
        return names.apply(subject) + (subject.version() == null ? "" : " " + subject.version());
    }

    public String of(SubjectReport subject) {
        return Objects.requireNonNull(ids.get(subject));
    }

    public String of(SubjectReport subject, FindingReport finding) {
        return of(subject) + "/" + finding.rule() + "-" + shortHash(PosixPath.withoutMinorVersions(finding.message()));
    }
}
