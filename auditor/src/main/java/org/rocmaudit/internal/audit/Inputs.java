package org.rocmaudit.internal.audit;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.input.Placement;
import org.rocmaudit.internal.input.recognise.ReadScope;

/**
 * What a command is given to read.
 *
 * @param context what is consulted but not judged
 * @param entries the files to limit the audit to, or none for all
 * @param build the source package whose build is being judged
 */
public record Inputs(
        List<String> names,
        List<String> context,
        List<String> entries,
        Placement placement,
        ReadScope scope,
        PackageLookup lookup,
        @Nullable BuildRequest build) {

    public Inputs builtFor(BuildRequest request) {
        return new Inputs(names, context, entries, placement, scope, lookup, request);
    }
}
