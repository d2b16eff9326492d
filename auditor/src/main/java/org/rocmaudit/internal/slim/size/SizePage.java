package org.rocmaudit.internal.slim.size;

import java.util.List;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.output.html.Templates;

/**
 * The answer of {@code size} as a page.
 *
 * @param totalBytes the scale of the bars in the tables
 */
public record SizePage(
        String name,
        List<String> unread,
        List<String> summary,
        List<Choice> choices,
        Treemap treemap,
        List<Section> sections,
        long totalBytes) {
    private static final int MAX_ROWS = 20;
    private static final int MAX_ROWS_FOR_A_GPU = 10;

    /** What could be removed if only these GPUs had to work. */
    record Choice(List<String> gpus, String removable, List<String> savings, List<Section> sections) {}

    record Section(String title, List<Row> rows) {}

    record Row(String name, long bytes, String size) {}

    public static String render(SizeReport report) {
        SizePage page = new SizePage(
                report.name(),
                report.unread(),
                SizeText.summary(report),
                report.choices().stream().map(SizePage::choice).toList(),
                Treemap.of(report),
                sections(SizeText.sections(report, MAX_ROWS)),
                report.totals().shippedBytes());
        return Templates.render("slim/size.ftlh", page);
    }

    private static Choice choice(SizeReport.Pruning pruning) {
        String removable = Words.bytes(pruning.fileBytes() + pruning.thinBytes() + pruning.stripBytes());
        return new Choice(
                pruning.gpus(),
                removable,
                SizeText.savings(pruning),
                sections(SizeText.sections(pruning, MAX_ROWS_FOR_A_GPU)));
    }

    private static List<Section> sections(List<SizeText.Section> sections) {
        return sections.stream()
                .map(section -> new Section(section.title(), rows(section.rows())))
                .toList();
    }

    private static List<Row> rows(List<SizeReport.Part> parts) {
        return parts.stream()
                .map(part -> new Row(part.name(), part.bytes(), Words.bytes(part.bytes())))
                .toList();
    }
}
