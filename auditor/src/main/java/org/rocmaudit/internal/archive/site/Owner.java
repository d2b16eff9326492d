package org.rocmaudit.internal.archive.site;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.SubjectReport;

/** The source and the maintainers of a package. The history keeps them, as a report has none for a package that left. */
public record Owner(String name, String architecture, String source, List<String> maintainers) {
    static List<Owner> allIn(Report report) {
        return report.subjects().stream()
                .flatMap(subject -> of(subject).stream())
                .distinct()
                .toList();
    }

    private static Optional<Owner> of(SubjectReport subject) {
        return Optional.ofNullable(subject.debian())
                .map(debian ->
                        new Owner(subject.name(), debian.architecture(), debian.source(), subject.maintainers()));
    }

    /** Joins two lists. Where both have a package, the newer one counts. */
    static List<Owner> latest(List<Owner> newer, List<Owner> older) {
        Set<String> known = newer.stream().map(Owner::packageId).collect(Collectors.toSet());
        return Stream.concat(newer.stream(), older.stream().filter(owner -> !known.contains(owner.packageId())))
                .toList();
    }

    private String packageId() {
        return name + ":" + architecture;
    }

    /** Two versions of a package can differ in their source or maintainers, so all of them must match. */
    boolean isOf(SubjectReport subject) {
        return name.equals(subject.name()) && of(subject).equals(Optional.of(this));
    }

    boolean owns(History.Seen finding) {
        return name.equals(finding.name()) && architecture.equals(finding.architecture());
    }
}
