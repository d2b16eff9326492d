package org.rocmaudit.internal.archive;

import java.io.IOException;
import java.util.List;
import org.rocmaudit.internal.archive.repository.AptName;
import org.rocmaudit.internal.archive.repository.ArchiveRequest;
import org.rocmaudit.internal.archive.repository.Repository;
import org.rocmaudit.internal.archive.repository.RepositoryClient;
import org.rocmaudit.internal.audit.PackageLookup;
import org.rocmaudit.internal.audit.RunEnvironment;

/** Looks up the inputs of the form apt:NAME in a repository. */
public record AptLookup(ArchiveRequest request) implements PackageLookup {
    @Override
    public boolean isPackageName(String input) {
        return AptName.is(input);
    }

    @Override
    public Found find(List<String> inputs, List<String> context, RunEnvironment environment) throws IOException {
        List<AptName> inputNames = AptName.among(inputs);
        List<AptName> contextNames = AptName.among(context);
        if (inputNames.isEmpty() && contextNames.isEmpty()) {
            if (request.suite() != null || request.source() != null) {
                environment.notices().accept("--suite and --mirror are for apt:NAME, and are ignored");
            }
            return Found.NOTHING;
        }
        Repository repository = RepositoryClient.of(request, environment.tools(), environment.workingDirectory())
                .loadForNames();
        return new NamedPackages(repository, inputNames, contextNames, environment.tools());
    }
}
