package org.rocmaudit.internal.archive.site;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.check.triage.FormerWording;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.finding.Identity;

/** Converts a history of revision 0, which has no places or targets and knew a finding by how its message begins. */
public final class EarlierHistory {
    private static final Pattern FROM_FIRST_TARGET_OR_COUNT = Pattern.compile("(?:^| )(?:gfx[0-9]|[0-9]+ ).*");

    private EarlierHistory() {}

    /** How revision 0 told findings apart. */
    private record OldKey(String name, String architecture, String rule, String messageStart) {
        static OldKey of(History.Seen seen) {
            String message = PosixPath.withoutMinorVersions(FormerWording.of(seen.rule(), seen.message()));
            String start = FROM_FIRST_TARGET_OR_COUNT.matcher(message).replaceFirst("");
            return new OldKey(seen.name(), seen.architecture(), seen.rule(), start);
        }
    }

    /** Each open finding takes its places and targets from the first of the reports that has it, and keeps its dates. */
    public static History convert(History old, List<Report> reports) {
        Map<OldKey, List<History.Seen>> reportedParts = new HashMap<>();
        for (Report report : reports) {
            History.Seen.allIn(report, 0, "").stream()
                    .collect(Collectors.groupingBy(OldKey::of))
                    .forEach(reportedParts::putIfAbsent);
        }
        Set<History.Seen> converted = new LinkedHashSet<>();
        Set<Identity> taken = new HashSet<>();
        for (History.Seen finding : old.findings()) {
            List<History.Seen> parts = finding.isFixed() ? null : reportedParts.get(OldKey.of(finding));
            if (parts == null) {
                converted.add(finding);
                continue;
            }
            for (History.Seen part : parts) {
                if (taken.add(part.identity())) {
                    converted.add(part.with(finding.dates(), finding.options()));
                }
            }
        }
        return new History(
                History.FORMAT, History.REVISION, old.suite(), old.runs(), List.copyOf(converted), old.owners());
    }
}
