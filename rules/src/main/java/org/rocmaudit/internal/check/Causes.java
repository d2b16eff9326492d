package org.rocmaudit.internal.check;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.rocmaudit.internal.facts.Node;

/** Files grouped by what is wrong with them, so that one cause gives one finding. */
final class Causes {
    private final Map<String, Set<Node>> files = new LinkedHashMap<>();

    void add(String cause, Node file) {
        files.computeIfAbsent(cause, key -> new LinkedHashSet<>()).add(file);
    }

    void report(Rule rule, String fix, Consumer<Finding> report) {
        files.forEach(
                (cause, places) -> report.accept(rule.finding(places, cause).fix(fix)));
    }
}
