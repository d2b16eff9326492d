package org.rocmaudit.internal.judge.start;

import org.rocmaudit.internal.judge.kernels.SystemView;
import org.rocmaudit.internal.judge.load.EntryPoint;
import org.rocmaudit.internal.judge.load.GpuLinks;
import org.rocmaudit.internal.judge.load.loader.Attempt;
import org.rocmaudit.internal.judge.load.loader.LoadedObject;
import org.rocmaudit.internal.judge.load.loader.Via;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PosixPath;

/**
 * Finds the libraries that the model of ld.so finds, but that one process would not: its cache is stale or closed to
 * the user, or the program is set-id.
 */
record LibraryAccess(Account account, SystemView system) {

    /** Where glibc lets the $ORIGIN of a set-id program lead. */
    private static final String TRUSTED_PATH = "(/usr)?/lib(64)?/.*";

    void require(EntryPoint entry) throws StartFailure {
        Node file = entry.file();
        if (file.elf().filter(ElfFacts::isLoadable).isEmpty()
                || system.loading().of(file).skip() != null) {
            return;
        }
        for (LoadedObject library :
                system.loader().closureWithoutDlopen(file, entry.path()).dependencies()) {
            require(library, entry);
        }
        for (LoadedObject library :
                system.loader().closureAtRunTime(file, entry.path()).dependencies()) {
            if (GpuLinks.isForAGpu(library.node())) {
                require(library, entry);
            }
        }
    }

    private void require(LoadedObject library, EntryPoint entry) throws StartFailure {
        Attempt found = library.found();
        String name = PosixPath.name(found.path());
        String problem = entry.path() + " does not find " + name;
        if (found.via() == Via.STALE_CACHE) {
            throw new StartFailure(
                    problem + ", which is not in " + FileFacts.LOADER_CACHE, "run ldconfig after installing it");
        }
        Node cache = system.tree().find(FileFacts.LOADER_CACHE).orElse(null);
        if (found.via() == Via.CACHE && cache != null && !isInDefaultDirectory(name, library)) {
            Node barrier = account.barrierTo(cache, Account.READ).orElse(null);
            if (barrier != null) {
                throw new StartFailure(
                        problem + ", as the user " + account.name() + " may not read " + FileFacts.LOADER_CACHE + ": "
                                + account.describeBarrier(barrier, cache),
                        Startup.GRANT_ACCESS_REMEDY);
            }
        }
        boolean isIgnored = found.via() == Via.LIBRARY_PATH
                || (entry.file().equals(found.owner()) && isUntrustedOrigin(found.element(), found.path()));
        if (isIgnored && account.isChangedBy(entry.file()) && !isFoundWhenSetId(name, library)) {
            throw new StartFailure(
                    problem + ", as ld.so ignores " + (found.via() == Via.LIBRARY_PATH ? "LD_LIBRARY_PATH" : "$ORIGIN")
                            + " in a set-id program",
                    "drop the set-id bit, or give the program an absolute RUNPATH");
        }
    }

    private static boolean isUntrustedOrigin(String element, String path) {
        return element.matches(".*\\$\\{?ORIGIN.*") && !PosixPath.clean(path).matches(TRUSTED_PATH);
    }

    /** Whether a later step of the search, which a set-id program still takes, has the library too. */
    private boolean isFoundWhenSetId(String name, LoadedObject library) {
        for (LoadedObject owner = library.loader(); owner != null; owner = owner.loader()) {
            for (String element : owner.elf().linkage().searchPath()) {
                String path = PosixPath.join(
                        system.loader().expand(element, owner.node()).orElse(""), name);
                boolean isIgnored = owner.loader() == null && isUntrustedOrigin(element, path);
                if (!isIgnored && system.tree().find(path).isPresent()) {
                    return true;
                }
            }
        }
        return isInDefaultDirectory(name, library)
                || system.tree().find(FileFacts.LOADER_CACHE).stream()
                        .flatMap(cache -> cache.facts().loaderCache().stream())
                        .anyMatch(cached -> cached.name().equals(name));
    }

    private boolean isInDefaultDirectory(String name, LoadedObject library) {
        return system.loader().inDefaultDirectories(name, library.elf().abi()).isPresent();
    }
}
