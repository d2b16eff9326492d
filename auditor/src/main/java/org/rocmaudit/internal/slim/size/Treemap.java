package org.rocmaudit.internal.slim.size;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.text.Words;

/**
 * Lays out the directories and the largest files as nested rectangles, whose areas follow their sizes. Lengths are in
 * the units of the SVG picture.
 *
 * @param tiles in the order of painting: each directory before its content
 */
record Treemap(int width, int height, List<Tile> tiles) {
    private static final int WIDTH = 1200;
    private static final int HEIGHT = 600;
    private static final int LABEL_HEIGHT = 18;
    private static final int LETTER_WIDTH = 7;
    private static final int MARGIN = 2;
    private static final int SHADES = 4;

    /** The label is null where the tile is too small for one. */
    record Tile(
            String title,
            int shade,
            int x,
            int y,
            int width,
            int height,
            @Nullable Label label) {}

    record Label(int x, int y, String text) {}

    private record Box(double x, double y, double width, double height) {}

    static Treemap of(SizeReport report) {
        SizeReport.Part root = new SizeReport.Part("/", report.totals().bytes());
        List<SizeReport.Part> directories = report.breakdown().directories();
        List<SizeReport.Part> listed = Stream.concat(directories.stream(), report.breakdown().largest().stream())
                .toList();
        Stream<SizeReport.Part> rests = Stream.concat(Stream.of(root), directories.stream())
                .map(directory -> rest(directory, listed))
                .filter(rest -> rest.bytes() > 0);
        Map<String, List<SizeReport.Part>> byParent = Stream.concat(listed.stream(), rests)
                .sorted(Comparator.comparingLong(SizeReport.Part::bytes).reversed())
                .collect(Collectors.groupingBy(part -> PosixPath.parent(part.name())));
        Treemap map = new Treemap(WIDTH, HEIGHT, new ArrayList<>());
        map.draw(root, "", new Box(0, 0, WIDTH, HEIGHT), 0, byParent);
        return map;
    }

    /** What a directory holds besides the listed parts. Thousands of small files can make up most of it. */
    private static SizeReport.Part rest(SizeReport.Part directory, List<SizeReport.Part> listed) {
        long listedBytes = listed.stream()
                .filter(part -> PosixPath.parent(part.name()).equals(directory.name()))
                .mapToLong(SizeReport.Part::bytes)
                .sum();
        return new SizeReport.Part(
                PosixPath.join(directory.name(), "(smaller files)"), directory.bytes() - listedBytes);
    }

    /** The label leaves out {@code outerPath}, which the enclosing tile shows. */
    private void draw(
            SizeReport.Part part, String outerPath, Box box, int depth, Map<String, List<SizeReport.Part>> byParent) {
        List<SizeReport.Part> children = byParent.getOrDefault(part.name(), List.of());
        boolean oneChildFillsIt = !children.isEmpty() && children.get(0).bytes() > part.bytes() * 0.98;
        if (oneChildFillsIt) {
            draw(children.get(0), outerPath, box, depth, byParent);
            return;
        }
        String title = part.name() + " " + Words.bytes(part.bytes());
        Label label = label(title.substring(outerPath.length()), box);
        tiles.add(new Tile(
                title, depth % SHADES, (int) box.x(), (int) box.y(), (int) box.width(), (int) box.height(), label));
        Box inner = new Box(
                box.x() + MARGIN,
                box.y() + LABEL_HEIGHT,
                box.width() - 2 * MARGIN,
                box.height() - LABEL_HEIGHT - MARGIN);
        if (inner.width() > LABEL_HEIGHT && inner.height() > LABEL_HEIGHT) {
            List<Box> boxes = divide(inner, children, part.bytes());
            for (int i = 0; i < children.size(); i++) {
                draw(children.get(i), PosixPath.join(part.name(), ""), boxes.get(i), depth + 1, byParent);
            }
        }
    }

    private static @Nullable Label label(String text, Box box) {
        int letters = (int) (box.width() - 2 * MARGIN) / LETTER_WIDTH;
        if (box.height() < LABEL_HEIGHT || letters <= 3) {
            return null;
        }
        String fitted = text.length() <= letters ? text : text.substring(0, letters - 1) + "…";
        return new Label((int) box.x() + 2 * MARGIN, (int) box.y() + LABEL_HEIGHT - 5, fitted);
    }

    /** Gives each part a box, by cutting one strip after another off the free space. */
    private static List<Box> divide(Box whole, List<SizeReport.Part> parts, long totalBytes) {
        double areaPerByte = whole.width() * whole.height() / Math.max(1, totalBytes);
        List<Box> boxes = new ArrayList<>();
        Box free = whole;
        while (boxes.size() < parts.size()) {
            boolean wide = free.width() >= free.height();
            double stripLength = wide ? free.height() : free.width();
            int start = boxes.size();
            int end = start + 1;
            double area = parts.get(start).bytes() * areaPerByte;
            // The strip takes another part while it is thinner than a square of that part's area.
            while (end < parts.size()
                    && area * area < stripLength * stripLength * parts.get(end).bytes() * areaPerByte) {
                area += parts.get(end).bytes() * areaPerByte;
                end++;
            }
            double thickness = area / stripLength;
            double offset = 0;
            for (SizeReport.Part part : parts.subList(start, end)) {
                double length = part.bytes() * areaPerByte / thickness;
                boxes.add(
                        wide
                                ? new Box(free.x(), free.y() + offset, thickness, length)
                                : new Box(free.x() + offset, free.y(), length, thickness));
                offset += length;
            }
            free = wide
                    ? new Box(free.x() + thickness, free.y(), free.width() - thickness, free.height())
                    : new Box(free.x(), free.y() + thickness, free.width(), free.height() - thickness);
        }
        return boxes;
    }
}
