package org.rocmaudit.internal.archive.repository;

import java.io.IOException;
import java.nio.file.Path;
import org.rocmaudit.internal.input.run.ReadTools;

/** Fetches a repository's indexes and packages. */
public interface RepositoryClient {
    /** A named mirror is read by our own client. Without one, apt does all the fetching. */
    static RepositoryClient of(ArchiveRequest request, ReadTools tools, Path workingDirectory) {
        return request.source() == null
                ? new AptClient(Apt.of(tools.http().environment()), request, tools)
                : new MirrorClient(request.source(), request, tools, workingDirectory);
    }

    /** Loads one suite, or a repository that has none. */
    Repository load() throws IOException;

    /** Loads what apt:NAME is looked up in. */
    default Repository loadForNames() throws IOException {
        return load();
    }
}
