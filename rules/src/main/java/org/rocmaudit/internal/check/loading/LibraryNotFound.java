package org.rocmaudit.internal.check.loading;

import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.load.OpenClDriver;
import org.rocmaudit.internal.judge.load.loader.Loader;
import org.rocmaudit.internal.judge.load.loader.Need;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.finding.Evidence;
import org.rocmaudit.internal.model.finding.Finding;

/** A needed library on which ld.so would fail. */
public final class LibraryNotFound extends Rule implements Rule.AboutTheWholeInput {
    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        record Miss(Node place, Need need) {}
        Set<List<Object>> seen = new HashSet<>();
        audit.closures().failures().stream()
                .flatMap(failure -> Stream.ofNullable(failure.miss()).map(need -> new Miss(failure.place(), need)))
                .sorted(Comparator.comparing(miss -> miss.need().name()))
                .filter(miss -> seen.add(List.of(miss.place(), miss.need().name())))
                .forEach(miss -> report.accept(MissExplanation.addTo(
                        finding(miss.place(), miss.need().name() + " not found"), miss.need(), audit)));
        for (OpenClDriver driver : audit.closures().missingDrivers()) {
            report.accept(ofDriver(driver, audit.closures().loader()));
        }
    }

    private Finding ofDriver(OpenClDriver driver, Loader loader) {
        Finding finding = MissExplanation.withPlaces(
                finding(driver.list(), driver.name() + " not found").withDetail(driver.name()),
                loader.explainOpening(driver.name(), driver.abi()));
        return loader.librariesNamed(driver.name(), driver.abi()).stream()
                .findFirst()
                .map(library -> finding.with(Evidence.FOUND_AT, library.path())
                        .fix("write that path into " + driver.list().name() + ", or add " + library.parent()
                                + " to ld.so.conf"))
                .orElse(finding.fix(
                        "install the OpenCL driver, or remove " + driver.list().name()));
    }
}
