package org.rocmaudit.internal.archive.bugs;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.rocmaudit.internal.archive.repository.LazyIndexes;
import org.rocmaudit.internal.archive.repository.Repository;
import org.rocmaudit.internal.audit.report.ArchiveReport;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.input.cache.FactsCache;
import org.rocmaudit.internal.input.deb.PackageSet;
import org.rocmaudit.internal.input.deb.Stanza;

/** Looks up the packages that have findings in the indexes of the architectures that a run did not audit. */
public record OtherArchitectures(List<ArchiveReport.Elsewhere> packages) {
    public static OtherArchitectures of(Repository repository, Collection<SubjectReport> subjects, FactsCache cache)
            throws IOException {
        SortedSet<String> faulty = subjects.stream()
                .filter(subject -> !subject.findings().isEmpty())
                .map(SubjectReport::name)
                .collect(Collectors.toCollection(TreeSet::new));
        return Repository.cached(
                List.of(repository),
                faulty.toString(),
                OtherArchitectures.class,
                cache,
                () -> lookUp(faulty, repository));
    }

    private static OtherArchitectures lookUp(Set<String> faulty, Repository repository) throws IOException {
        Set<String> audited = repository.architectures();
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
        return new OtherArchitectures(found);
    }
}
