package org.rocmaudit.internal.archive.site;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.audit.report.FindingReport;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.output.html.Link;
import org.rocmaudit.internal.output.html.MatrixSection;
import org.rocmaudit.internal.output.html.Span;

/** A list of findings from the history with their dates, such as the new or the fixed ones. */
record ChangeList(String id, String title, List<Item> findings) {
    /**
     * Where the package has left the report, the subject's id is empty and the link is null.
     *
     * @param owner the source and the maintainers, by which the filter finds it
     */
    record Item(
            String subjectId,
            @Nullable Link link,
            String packageName,
            String owner,
            String severity,
            int level,
            String text,
            List<Span> dates) {}

    /** What the last run brought into this state. */
    static ChangeList ofLastRun(Site site, History.State state, Predicate<History.Seen> included, String linkPrefix) {
        List<Item> items = items(site, site.history.inLastRun(state).filter(included), linkPrefix);
        return new ChangeList(id(state), title(state) + " in the last run", items);
    }

    /** The errors and warnings that the report shows, which leaves out those of an override or a baseline. */
    static ChangeList oldestFirst(Site site) {
        List<History.Seen> standing = new ArrayList<>();
        for (SubjectReport subject : site.report.subjects()) {
            for (FindingReport finding : subject.findings()) {
                site.history.firstSeen(subject, finding).values().forEach(standing::addAll);
            }
        }
        standing.sort(Comparator.comparingInt(seen -> seen.dates().firstSeen()));
        return new ChangeList(
                "_standing",
                "Open findings, oldest first",
                items(site, standing.stream().distinct(), ""));
    }

    /** A list for each way in which findings have gone, in whichever run, with the latest first. */
    static List<ChangeList> past(Site site, Predicate<History.Seen> included) {
        List<ChangeList> lists = new ArrayList<>();
        for (History.State state : EnumSet.complementOf(EnumSet.of(History.State.STANDING))) {
            Stream<History.Seen> inState = site.history.findings().stream()
                    .filter(seen -> seen.dates().state() == state && included.test(seen))
                    .sorted(Comparator.comparingInt(seen -> -seen.dates().changed()));
            List<Item> items = items(site, inState, Site.UP);
            if (!items.isEmpty()) {
                lists.add(new ChangeList(id(state), title(state), items));
            }
        }
        return lists;
    }

    /** The parts of a finding that came and went on the same days share an item. */
    private static List<Item> items(Site site, Stream<History.Seen> seen, String linkPrefix) {
        List<Item> items = new ArrayList<>();
        Map<History.Dates, List<History.Seen>> partsByDates =
                seen.collect(Collectors.groupingBy(History.Seen::dates, LinkedHashMap::new, Collectors.toList()));
        for (List<History.Seen> sameDates : partsByDates.values()) {
            History.grouped(sameDates.stream()).forEach(parts -> items.add(item(site, parts, linkPrefix)));
        }
        return items;
    }

    private static Item item(Site site, List<History.Seen> parts, String linkPrefix) {
        History.Seen first = parts.get(0);
        Optional<SubjectReport> subject =
                site.report.subjects().stream().filter(first::isOf).findFirst();
        History.Dates dates = first.dates();
        String end = dates.state() == History.State.STANDING
                ? ""
                : ", " + title(dates.state()).toLowerCase(Locale.ROOT) + " " + site.history.day(dates.changed());
        return new Item(
                subject.map(site.anchors::of).orElse(""),
                subject.map(found -> site.linkTo(found, linkPrefix)).orElse(null),
                first.name(),
                site.ownerOf(first)
                        .map(owner -> owner.source() + " " + Words.spaced(owner.maintainers()))
                        .orElse(""),
                Words.label(first.severity()),
                MatrixSection.level(first.severity()),
                first.rule() + " " + first.message() + placesAndTargets(parts),
                Span.withDates("first seen " + site.history.day(dates.firstSeen()) + end));
    }

    private static String id(History.State state) {
        return title(state).toLowerCase(Locale.ROOT).replace(' ', '-');
    }

    private static String title(History.State state) {
        return switch (state) {
            case STANDING -> "New";
            case FIXED -> "Fixed";
            case UNREADABLE -> "Unreadable";
            case NO_LONGER_AUDITED -> "No longer audited";
        };
    }

    /** Says which parts are meant, since the message covers the whole finding: " [/usr/lib/libfoo.so.1 gfx942]". */
    static String placesAndTargets(List<History.Seen> parts) {
        String names = (firstFew(parts, History.Seen::place) + " " + firstFew(parts, History.Seen::key)).strip();
        return names.isEmpty() ? "" : " [" + names + "]";
    }

    private static String firstFew(List<History.Seen> parts, Function<History.Seen, String> name) {
        return Words.firstFew(parts.stream()
                .map(name)
                .filter(text -> !text.isEmpty())
                .distinct()
                .toList());
    }
}
