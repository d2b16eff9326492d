package org.rocmaudit.internal.archive.site;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.output.html.Link;
import org.rocmaudit.internal.output.html.MatrixSection;

/** The findings that the last run brought into one state, such as the new or the fixed ones. */
record ChangeList(String title, List<Item> findings) {
    /** Where the package has left the report, the subject's id is empty and the link is null. */
    record Item(String subjectId, @Nullable Link link, String packageName, String severity, int level, String text) {}

    static ChangeList of(Site site, History.State state, Predicate<History.Seen> included, String linkPrefix) {
        List<Item> items = new ArrayList<>();
        for (List<History.Seen> parts :
                History.grouped(site.history.inLastRun(state).filter(included))) {
            History.Seen first = parts.get(0);
            Optional<SubjectReport> subject =
                    site.report.subjects().stream().filter(first::isOf).findFirst();
            items.add(new Item(
                    subject.map(site.anchors::of).orElse(""),
                    subject.map(found -> site.linkTo(found, linkPrefix)).orElse(null),
                    first.name(),
                    Words.label(first.severity()),
                    MatrixSection.level(first.severity()),
                    describe(parts)));
        }
        return new ChangeList(title(state), items);
    }

    static String title(History.State state) {
        return switch (state) {
            case STANDING -> "New";
            case FIXED -> "Fixed";
            case UNREADABLE -> "Unreadable";
            case NO_LONGER_AUDITED -> "No longer audited";
        };
    }

    /** Some parts of one finding, in a line. */
    static String describe(List<History.Seen> parts) {
        return parts.get(0).rule() + " " + parts.get(0).message() + placesAndTargets(parts);
    }

    /** Says which parts are meant, since the message covers the whole finding: " [/usr/lib/libfoo.so.1 gfx942]". */
    static String placesAndTargets(List<History.Seen> parts) {
        List<String> names = parts.stream()
                .map(seen -> (seen.place() + " " + seen.key()).strip())
                .filter(name -> !name.isEmpty())
                .toList();
        return names.isEmpty() ? "" : " [" + Words.firstFew(names) + "]";
    }
}
