package org.rocmaudit.internal.slim.extract;

import java.util.SortedMap;
import java.util.TreeMap;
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
