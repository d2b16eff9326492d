package org.rocmaudit.internal.input.python;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.rocmaudit.internal.input.Content;
import org.rocmaudit.internal.input.Placement;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.FileFacts;

/** Finds the paths at which wheels of two projects have different files. Which one pip leaves there is not known. */
public final class Clashes {
    private Clashes() {}

    private record Claim(Content.Wheel wheel, Entry entry) {
        boolean clashesWith(Claim other) {
            return !wheel.project().equals(other.wheel.project())
                    && Stream.of(entry, other.entry)
                            .anyMatch(
                                    each -> each.facts() != null && each.facts().isAuditable())
                    && (entry.size() != other.entry.size() || !Objects.equals(entry.facts(), other.entry.facts()));
        }
    }

    /** Each stands for a file that could not be read, so that whatever needs it is not proved. */
    public static List<Entry> among(List<Content> contents, Placement placement) {
        Map<String, Claim> firsts = new HashMap<>();
        Map<String, Entry> clashes = new TreeMap<>();
        for (Content content : contents) {
            if (content instanceof Content.Wheel wheel) {
                for (Entry entry : placement.place(wheel.entries())) {
                    Claim claim = new Claim(wheel, entry);
                    Claim first = firsts.computeIfAbsent(entry.path(), path -> claim);
                    if (first.clashesWith(claim)) {
                        String problem =
                                first.wheel.name() + " and " + wheel.name() + " both install it, and differently";
                        clashes.putIfAbsent(entry.path(), Entry.file(entry.path(), 0, FileFacts.unreadable(problem)));
                    }
                }
            }
        }
        return List.copyOf(clashes.values());
    }
}
