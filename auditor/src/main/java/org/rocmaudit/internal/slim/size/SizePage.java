package org.rocmaudit.internal.slim.size;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.output.html.Page;

/** The answer of {@code size} as a page, with a treemap of the directories and the largest files. */
public final class SizePage {
    private static final int WIDTH = 1200;
    private static final int HEIGHT = 600;
    private static final int LABEL = 18;
    private static final int MARGIN = 2;
    private static final int LETTER = 7;
    private static final int SHADES = 4;
    private static final int MOST_ROWS = 20;

    private final Page page;
    private final Map<String, List<SizeReport.Part>> byParent;

    private record Box(double x, double y, double width, double height) {}

    private SizePage(SizeReport report) {
        page = new Page("the size of " + report.name(), "");
        byParent = Stream.concat(report.breakdown().directories().stream(), report.breakdown().largest().stream())
                .sorted(Comparator.comparingLong(SizeReport.Part::bytes).reversed())
                .collect(Collectors.groupingBy(part -> PosixPath.parent(part.name())));
    }

    public static String render(SizeReport report) {
        return new SizePage(report).of(report);
    }

    private String of(SizeReport report) {
        page.put("<h1>Where the bytes are</h1>");
        report.unread().forEach(line -> page.put("<p class=\"error\">Could not be read: {}</p>", line));
        SizeText.summary(report).forEach(line -> page.put("<p>{}</p>", line));
        if (!report.choices().isEmpty()) {
            page.put("<h2>Pick a GPU</h2>");
        }
        for (SizeReport.Pruning choice : report.choices()) {
            page.put(
                    "<details name=\"gpu\"><summary>{}: {} could go</summary>",
                    Words.spaced(choice.gpus()),
                    Words.bytes(choice.fileBytes() + choice.thinBytes() + choice.stripBytes()));
            SizeText.savings(choice).forEach(line -> page.put("<p>{}</p>", line));
            table(choice.largest(), report);
            page.put("</details>");
        }
        page.put(
                "<div class=\"scroll\"><svg class=\"treemap\" viewBox=\"0 0 {} {}\" role=\"img\" aria-label=\"Directories and files, by size\">",
                WIDTH,
                HEIGHT);
        draw(new SizeReport.Part("/", report.totals().bytes()), "", new Box(0, 0, WIDTH, HEIGHT), 0);
        page.put("</svg></div>");
        for (SizeText.Section section : SizeText.sections(report, MOST_ROWS)) {
            page.put("<h2>{}</h2>", section.title());
            table(section.rows(), report);
        }
        return page.finish();
    }

    private void table(List<SizeReport.Part> rows, SizeReport report) {
        page.put("<table>");
        rows.forEach(row -> page.put(
                "<tr><td class=\"number\">{}</td><td><meter value=\"{}\" max=\"{}\"></meter></td><td>{}</td></tr>",
                Words.bytes(row.bytes()),
                row.bytes(),
                report.totals().shippedBytes(),
                row.name()));
        page.put("</table>");
    }

    private void draw(SizeReport.Part part, String above, Box box, int depth) {
        List<SizeReport.Part> children = byParent.getOrDefault(part.name(), List.of());
        if (!children.isEmpty() && children.get(0).bytes() > part.bytes() * 0.98) {
            draw(children.get(0), above, box, depth);
            return;
        }
        String label = part.name().substring(above.length()) + " " + Words.bytes(part.bytes());
        page.put(
                "<g><title>{} {}</title><rect class=\"shade{}\" x=\"{}\" y=\"{}\" width=\"{}\" height=\"{}\"/>",
                part.name(),
                Words.bytes(part.bytes()),
                depth % SHADES,
                (int) box.x(),
                (int) box.y(),
                (int) box.width(),
                (int) box.height());
        int letters = (int) (box.width() - 2 * MARGIN) / LETTER;
        if (box.height() >= LABEL && letters > 3) {
            page.put(
                    "<text x=\"{}\" y=\"{}\">{}</text>",
                    (int) box.x() + 2 * MARGIN,
                    (int) box.y() + LABEL - 5,
                    label.length() <= letters ? label : label.substring(0, letters - 1) + "…");
        }
        page.put("</g>");
        Box inner = new Box(box.x() + MARGIN, box.y() + LABEL, box.width() - 2 * MARGIN, box.height() - LABEL - MARGIN);
        if (inner.width() > LABEL && inner.height() > LABEL) {
            lay(
                    children,
                    part.bytes(),
                    inner,
                    (child, place) -> draw(child, PosixPath.join(part.name(), ""), place, depth + 1));
        }
    }

    /** Cuts strips off the box's longer side, each with as many parts as keep them near square. The rest stays empty. */
    private static void lay(
            List<SizeReport.Part> parts, long total, Box whole, BiConsumer<SizeReport.Part, Box> place) {
        double areaPerByte = whole.width() * whole.height() / Math.max(1, total);
        Box box = whole;
        for (int start = 0, end; start < parts.size(); start = end) {
            boolean wide = box.width() >= box.height();
            double side = wide ? box.height() : box.width();
            double area = 0;
            for (end = start;
                    end < parts.size()
                            && (end == start
                                    || area * area
                                            < side * side * parts.get(end).bytes() * areaPerByte);
                    end++) {
                area += parts.get(end).bytes() * areaPerByte;
            }
            double thickness = area / side;
            double offset = 0;
            for (SizeReport.Part part : parts.subList(start, end)) {
                double length = part.bytes() * areaPerByte / thickness;
                place.accept(
                        part,
                        wide
                                ? new Box(box.x(), box.y() + offset, thickness, length)
                                : new Box(box.x() + offset, box.y(), length, thickness));
                offset += length;
            }
            box = wide
                    ? new Box(box.x() + thickness, box.y(), box.width() - thickness, box.height())
                    : new Box(box.x(), box.y() + thickness, box.width(), box.height() - thickness);
        }
    }
}
