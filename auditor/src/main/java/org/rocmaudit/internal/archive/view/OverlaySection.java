package org.rocmaudit.internal.archive.view;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.output.html.Link;

/** One of an overlay's tables on a page, where the name of a package or source links to it. */
record OverlaySection(OverlayView.Table table, List<Row> rows) {
    /**
     * A row as the template shows it.
     *
     * @param cells the words of each; one that leads nowhere has an empty address
     * @param searchText the sources and maintainers of the packages that it names, by which the filter finds it too
     */
    record Row(List<List<Link>> cells, List<String> gpus, String searchText) {}

    static List<OverlaySection> allOf(
            List<OverlayView.Table> tables, Report report, Function<SubjectReport, Link> linkTo) {
        Map<String, SubjectReport> byName = new HashMap<>();
        for (SubjectReport subject : report.subjects()) {
            byName.put(subject.name(), subject);
            byName.put(subject.name() + ":" + subject.architecture(), subject);
            if (subject.debian() != null) {
                byName.putIfAbsent(subject.debian().source(), subject);
            }
        }
        return tables.stream()
                .map(table -> new OverlaySection(
                        table,
                        table.rows().stream()
                                .map(row -> linked(row, byName, linkTo))
                                .toList()))
                .toList();
    }

    private static Row linked(
            OverlayView.Row row, Map<String, SubjectReport> byName, Function<SubjectReport, Link> linkTo) {
        Set<String> searchWords = new LinkedHashSet<>();
        List<List<Link>> cells = new ArrayList<>();
        for (String cell : row.cells()) {
            List<Link> words = new ArrayList<>();
            for (String word : Words.split(cell)) {
                SubjectReport subject = byName.get(word);
                words.add(new Link(subject == null ? "" : linkTo.apply(subject).href(), word));
                if (subject != null && subject.debian() != null) {
                    searchWords.add(subject.debian().source());
                    searchWords.addAll(subject.maintainers());
                }
            }
            cells.add(words);
        }
        return new Row(cells, row.gpus(), Words.spaced(searchWords));
    }
}
