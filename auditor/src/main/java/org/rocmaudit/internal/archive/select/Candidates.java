package org.rocmaudit.internal.archive.select;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.rocmaudit.internal.archive.repository.Repository;
import org.rocmaudit.internal.input.deb.Stanza;
import org.rocmaudit.internal.model.text.Glob;
import org.rocmaudit.internal.model.text.Words;

/**
 * The packages worth reading, chosen from the index alone.
 *
 * @param passedOver each reason with the number of packages left out for it
 */
public record Candidates(List<Stanza> chosen, SortedMap<String, Integer> passedOver) {
    public static final String OTHER_SHARD = "in another shard";
    private static final String OTHER_NAME = "not matched by --package";
    private static final String UNRELATED = "the index shows no sign of ROCm; --all reads them anyway";

    public static Candidates of(Repository repository, GpuUsers users, Scope scope) {
        Set<String> rocmSources = users.sources();
        Set<String> reachingRocm = users.reachingRocmByAnyPath();
        String onlyThroughGeneralPurpose =
                "their only link to ROCm is a widely used library (" + Words.firstFew(users.generalPurpose()) + ")";
        List<Stanza> chosen = new ArrayList<>();
        SortedMap<String, Integer> passedOver = new TreeMap<>();
        for (Stanza listed : repository.packages()) {
            String name = listed.packageName();
            String reason = null;
            if (!scope.names().isEmpty() && !Glob.anyMatches(scope.names(), name)) {
                reason = OTHER_NAME;
            } else if (!scope.all() && !rocmSources.contains(listed.sourceName())) {
                reason = reachingRocm.contains(name) ? onlyThroughGeneralPurpose : UNRELATED;
            } else if (scope.shard() != null && !scope.shard().contains(listed)) {
                reason = OTHER_SHARD;
            }
            if (reason == null) {
                chosen.add(listed);
            } else {
                passedOver.merge(reason, 1, Integer::sum);
            }
        }
        chosen.sort(Comparator.comparing(Stanza::packageName));
        return new Candidates(chosen, passedOver);
    }
}
