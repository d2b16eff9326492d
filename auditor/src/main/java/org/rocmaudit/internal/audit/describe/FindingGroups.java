package org.rocmaudit.internal.audit.describe;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.audit.report.FindingReport;
import org.rocmaudit.internal.check.triage.Triage;
import org.rocmaudit.internal.model.finding.Evidence;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Words;

/** Joins the findings that differ only in their place, worst first. */
public final class FindingGroups {
    private FindingGroups() {}

    public static List<FindingReport> of(List<Finding> findings) {
        return worstFirst(group(findings, null));
    }

    static List<FindingReport> ofOverridden(List<Triage.Overridden> overridden) {
        Map<String, List<Finding>> byReason = new LinkedHashMap<>();
        overridden.forEach(each -> byReason.computeIfAbsent(each.reason(), reason -> new ArrayList<>())
                .add(each.finding()));
        return worstFirst(byReason.entrySet().stream().flatMap(each -> group(each.getValue(), each.getKey())));
    }

    private static List<FindingReport> worstFirst(Stream<FindingReport> groups) {
        return groups.sorted(Comparator.comparing(FindingReport::severity).reversed())
                .toList();
    }

    private static Stream<FindingReport> group(List<Finding> findings, @Nullable String overrideReason) {
        Map<List<?>, List<Finding>> groups = new LinkedHashMap<>();
        for (Finding each : findings) {
            List<Evidence> owner = each.evidence().stream()
                    .filter(line -> line.label().equals(Evidence.PACKAGE))
                    .toList();
            List<?> allButPlace = Arrays.asList(
                    each.rule(),
                    each.severity(),
                    each.message(),
                    each.data(),
                    each.cause(),
                    each.path() == null,
                    owner);
            groups.computeIfAbsent(allButPlace, key -> new ArrayList<>()).add(each);
        }
        return groups.values().stream().map(group -> join(group, overrideReason));
    }

    private static FindingReport join(List<Finding> group, @Nullable String overrideReason) {
        Finding first = group.get(0);
        List<String> places =
                group.stream().map(Finding::path).filter(Objects::nonNull).toList();
        List<Evidence> evidence = new ArrayList<>();
        if (places.size() > 1) {
            evidence.add(new Evidence(Words.count(places.size(), "file"), Words.firstFew(places)));
        }
        evidence.addAll(first.evidence());
        return new FindingReport(
                first.rule(),
                first.severity(),
                first.path(),
                first.message(),
                evidence,
                first.fix(),
                overrideReason,
                places,
                first.cause(),
                new FindingReport.FindingData(
                        first.targets().stream().map(GpuTarget::toString).toList(),
                        first.data().detail(),
                        first.data().amount(),
                        first.data().parts(),
                        0));
    }
}
