package org.rocmaudit.internal.slim.extract;

import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.output.Printable;

/** How a result differs from its input, file by file, for --list. */
public final class Changes {
    /** What happened to a file. An altered one lacks metadata that the destination could not hold. */
    enum Action {
        REMOVED,
        REWRITTEN,
        ADDED,
        ALTERED
    }

    private final SortedMap<String, Action> byPath = new TreeMap<>();

    void note(Action action, String path) {
        byPath.putIfAbsent(path, action);
    }

    /** A file that has a new name is removed under the old one, whatever else happened to it, and added under the new. */
    void noteRenamed(String before, String after) {
        if (byPath.put(before, Action.REMOVED) != Action.REMOVED) {
            byPath.put(after, Action.ADDED);
        }
    }

    /** Gives each path another spelling. */
    void respell(UnaryOperator<String> spelling) {
        Map<String, Action> old = new TreeMap<>(byPath);
        byPath.clear();
        old.forEach((path, action) -> byPath.put(spelling.apply(path), action));
    }

    /** One line for each file: the action, a tab, and the path. */
    public String asText() {
        StringBuilder text = new StringBuilder();
        byPath.forEach((path, action) -> text.append(Words.label(action))
                .append('\t')
                .append(Printable.of(path))
                .append('\n'));
        return text.toString();
    }
}
