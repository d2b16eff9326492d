package org.rocmaudit.internal.archive.bugs;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.rocmaudit.internal.archive.repository.LazyIndexes;
import org.rocmaudit.internal.archive.repository.Repository;
import org.rocmaudit.internal.audit.report.ArchiveReport;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.input.deb.PackageSet;
import org.rocmaudit.internal.input.deb.Stanza;

/** Looks up the packages that have findings in the indexes of the architectures that a run did not audit. */
public final class OtherArchitectures {
    private OtherArchitectures() {}

    public static List<ArchiveReport.Elsewhere> of(Repository repository, Collection<SubjectReport> subjects)
            throws IOException {
        Set<String> audited =
                repository.packages().stream().map(Stanza::architecture).collect(Collectors.toSet());
        Set<String> faulty = subjects.stream()
                .filter(subject -> !subject.findings().isEmpty())
                .map(SubjectReport::name)
                .collect(Collectors.toSet());
        LazyIndexes indexes = repository.publication().lazyIndexes();
        List<ArchiveReport.Elsewhere> found = new ArrayList<>();
        for (String architecture : indexes.architectures()) {
            List<Stanza> packages = audited.contains(architecture) ? List.of() : indexes.allPackages(architecture);
            PackageSet resolver = repository.resolverOf(packages);
            for (Stanza listed : packages) {
                if (faulty.contains(listed.packageName())
                        && listed.architecture().equals(architecture)) {
                    // A partial suite's index does not tell what can be installed.
                    boolean isBroken = repository.supporting().isEmpty()
                            && !resolver.resolve(listed).broken().isEmpty();
                    found.add(new ArchiveReport.Elsewhere(
                            listed.packageName(), listed.sourceVersion(), architecture, isBroken));
                }
            }
        }
        return found;
    }
}
