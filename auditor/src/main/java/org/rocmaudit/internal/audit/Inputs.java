package org.rocmaudit.internal.audit;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.input.Placement;
import org.rocmaudit.internal.input.recognise.ReadScope;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.Unopened;
import org.rocmaudit.internal.model.subject.Subject;

/**
 * What a command is given to read.
 *
 * @param context what is consulted but not judged
 * @param entries the files to limit the audit to, or none for all
 * @param needsOnlyEntries whether it is enough to read the entries and what they lead to
 * @param build the source package whose build is being judged
 */
public record Inputs(
        List<String> names,
        List<String> context,
        List<String> entries,
        boolean needsOnlyEntries,
        Placement placement,
        ReadScope scope,
        PackageLookup lookup,
        @Nullable BuildRequest build) {

    public Inputs builtFor(BuildRequest request) {
        return new Inputs(names, context, entries, needsOnlyEntries, placement, scope, lookup, request);
    }

    /** For a question that is about every file, although entry points are named. */
    public Inputs readWhole() {
        return new Inputs(names, context, entries, false, placement, scope, lookup, build);
    }

    /** The files that --exclude has left out. Nothing shows whether the entry points would have opened them. */
    List<Node> excludedFrom(Subject subject) {
        return scope.excluded().isEmpty()
                ? List.of()
                : subject.tree().root().judgedDescendants().stream()
                        .filter(node -> node.status().whyUnopened().orElse(null) == Unopened.EXCLUDED)
                        .toList();
    }
}
