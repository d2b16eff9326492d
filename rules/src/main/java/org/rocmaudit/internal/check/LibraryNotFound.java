package org.rocmaudit.internal.check;

import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.rocmaudit.internal.facts.Node;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.loader.Need;

/** A needed library on which ld.so would fail. */
final class LibraryNotFound extends Rule {
    LibraryNotFound() {
        super("library-not-found", Severity.ERROR);
    }

    @Override
    void check(Audit audit, Consumer<Finding> report) {
        record Miss(Node place, Need need) {}
        Set<List<Object>> seen = new HashSet<>();
        audit.closures().failures().stream()
                .flatMap(failure -> Stream.ofNullable(failure.miss()).map(need -> new Miss(failure.place(), need)))
                .sorted(Comparator.comparing(miss -> miss.need().name()))
                .filter(miss -> seen.add(List.of(miss.place(), miss.need().name())))
                .forEach(miss -> report.accept(MissExplanation.addTo(
                        finding(miss.place(), miss.need().name() + " not found"), miss.need(), audit)));
    }
}
