package org.rocmaudit.internal.input.python;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.rocmaudit.internal.input.Content;
import org.rocmaudit.internal.input.Placement;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.FileFacts;

/** Finds the paths at which wheels of two projects have different files. Which one pip leaves there is not known. */
public final class Clashes {
    private Clashes() {}

    private record WheelFile(Content.Wheel wheel, Entry entry) {
        boolean clashesWith(WheelFile other) {
            return !wheel.project().equals(other.wheel.project())
                    && (entry.isAuditable() || other.entry.isAuditable())
                    && (entry.size() != other.entry.size() || !Objects.equals(entry.facts(), other.entry.facts()));
        }
    }

    /** Returns an unreadable file for each such path, so that a binary that needs it is not proved to run. */
    public static List<Entry> among(List<Content> contents, Placement placement) {
        Map<String, WheelFile> firstByPath = new HashMap<>();
        Map<String, Entry> clashes = new TreeMap<>();
        for (Content content : contents) {
            if (content instanceof Content.Wheel wheel) {
                for (Entry entry : placement.place(wheel.entries())) {
                    WheelFile file = new WheelFile(wheel, entry);
                    WheelFile first = firstByPath.putIfAbsent(entry.path(), file);
                    if (first != null && first.clashesWith(file)) {
                        String problem = "this file is needed, but " + first.wheel.name() + " and " + wheel.name()
                                + " both install a different one at this path; leave one of those wheels out";
                        clashes.putIfAbsent(entry.path(), Entry.file(entry.path(), 0, FileFacts.unreadable(problem)));
                    }
                }
            }
        }
        return List.copyOf(clashes.values());
    }
}
