package org.rocmaudit.internal.check.loading;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.load.ClosureReview;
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
        // A library is explained once for each file, in the first process that misses it.
        Map<String, Map<Node, Need>> missesByName = new TreeMap<>();
        for (ClosureReview.Failure failure : audit.closures().failures()) {
            Need need = failure.miss();
            if (need != null) {
                missesByName
                        .computeIfAbsent(need.name(), key -> new LinkedHashMap<>())
                        .putIfAbsent(failure.place(), need);
            }
        }
        missesByName.forEach((name, misses) -> misses.forEach(
                (file, need) -> report.accept(MissExplanation.addTo(finding(file, name + " not found"), need, audit))));
        for (OpenClDriver driver : audit.closures().missingDrivers()) {
            report.accept(ofDriver(driver, audit.closures().loader()));
        }
    }

    private Finding ofDriver(OpenClDriver driver, Loader loader) {
        Finding finding = MissExplanation.withPlaces(
                finding(driver.icdFile(), driver.name() + " not found").withDetail(driver.name()),
                loader.explainDlopen(driver.name(), driver.abi()));
        List<Node> elsewhere = loader.librariesNamed(driver.name(), driver.abi());
        if (elsewhere.isEmpty()) {
            return finding.fix(
                    "install the OpenCL driver, or remove " + driver.icdFile().name());
        }
        Node library = elsewhere.get(0);
        return finding.with(Evidence.FOUND_AT, library.path())
                .fix("write that path into " + driver.icdFile().name() + ", or add " + library.parent()
                        + " to ld.so.conf");
    }
}
