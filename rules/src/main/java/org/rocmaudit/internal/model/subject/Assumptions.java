package org.rocmaudit.internal.model.subject;

import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.Origin;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.model.text.Glob;
import org.rocmaudit.internal.model.text.Words;

/** The one place that decides what may be absent from an input, because something else will bring it. */
public final class Assumptions {
    private final Surroundings surroundings;
    private final HostSystem host;
    private final boolean wholeSystem;
    private final boolean tree;
    private final boolean awaitsDeviceWheel;
    private @Nullable Set<String> installedPaths;

    /** What to make of a needed library that is not there. */
    public enum Absence {
        FAULT,
        /** The system, a driver or an embedding process brings it. */
        LEFT_TO_SYSTEM,
        /** It may well exist, but an answer that needs it is incomplete. */
        NOT_SUPPLIED
    }

    public Assumptions(Surroundings surroundings, HostSystem host) {
        this.surroundings = surroundings;
        this.host = host;
        this.wholeSystem = surroundings.kind().isWholeSystem();
        // A conda package is a tree that may await its dependencies.
        this.tree = surroundings.kind() == SubjectKind.TREE
                && surroundings.dependencies().supplied() != Dependencies.Supplied.NOT_ALL;
        this.awaitsDeviceWheel = surroundings.wheel() != null
                && surroundings.tree().root().descendants().stream()
                        .noneMatch(file -> file.name().endsWith(".kpack"));
    }

    /** The flags say whether the input has a C library for the requester's architecture, and this library anywhere. */
    public Absence ofLibrary(String name, Node requester, boolean hasLibc, boolean isShipped) {
        if (isLeftToHost(name)) {
            // The user's word settles that it loads, but not which kernels it has.
            return LibraryRole.COMPUTE.includes(name) ? Absence.NOT_SUPPLIED : Absence.LEFT_TO_SYSTEM;
        }
        boolean usual = LibraryRole.SYSTEM.includes(name);
        if (wholeSystem
                || !host.hasUsualLibraries()
                || (requester.origin().judged() && owes(name, usual, hasLibc, isShipped))) {
            return Absence.FAULT;
        }
        return usual ? Absence.LEFT_TO_SYSTEM : Absence.NOT_SUPPLIED;
    }

    public boolean isLeftToHost(String name) {
        return (host.hasUsualLibraries() && LibraryRole.HOST.includes(name)) || Glob.anyMatches(host.libraries(), name);
    }

    private boolean owes(String name, boolean usual, boolean hasLibc, boolean isShipped) {
        if (tree) {
            return !usual;
        }
        return (isSelfContained() && (hasLibc || !usual)) || isShipped || wasRemoved(name);
    }

    public boolean wasRemoved(String libraryName) {
        return anyRemoved(path -> path.endsWith("/" + libraryName));
    }

    /** Whether a Debian package has it among its private files. A vendor's prefix has to stand by itself. */
    public boolean isPackagesOwn(Node file) {
        String path = file.path();
        return host.hasUsualLibraries()
                && (path.startsWith("/usr/lib") || path.startsWith("/usr/share/"))
                && (surroundings.kind() == SubjectKind.PACKAGE
                        || (wholeSystem
                                && (installedPaths().contains(path)
                                        || installedPaths().contains(path.substring("/usr".length())))));
    }

    private Set<String> installedPaths() {
        if (installedPaths == null) {
            installedPaths = surroundings.tree().find("/var/lib/dpkg/info").stream()
                    .flatMap(directory -> directory.children().stream())
                    .flatMap(list -> Stream.ofNullable(list.facts().text()))
                    .flatMap(String::lines)
                    .collect(Collectors.toSet());
        }
        return installedPaths;
    }

    /** Then what its dependencies have is meant for it, wherever that lies. */
    public boolean sharesPrefixWithContext() {
        return surroundings.kind() == SubjectKind.TREE;
    }

    /** A conda environment holds much that nobody asked for, and so does a package that is there as a dependency. */
    public boolean isPartOfACollection(Node file) {
        Node above = file.parent();
        while (!above.isRoot() && !above.hasChild("conda-meta")) {
            above = above.parent();
        }
        return above.hasChild("conda-meta") || surroundings.dependencies().servesAnother();
    }

    /** Whether the image's environment, or its ld.so.preload, puts this library into every process. */
    public boolean isPreloaded(Node library) {
        String preloaded = surroundings.variables().getOrDefault("LD_PRELOAD", "") + " "
                + surroundings.tree().text("/etc/ld.so.preload").orElse("");
        return Words.split(preloaded, ":").stream()
                .anyMatch(name -> LibraryRole.stem(name).equals(LibraryRole.stem(library.name())));
    }

    /** For a library that is opened at run time, and that the input may hold out of reach. */
    public boolean mustHoldOpenedLibrary(String name, boolean isElsewhere) {
        boolean leftToSystem =
                isLeftToHost(name) || (!wholeSystem && host.hasUsualLibraries() && LibraryRole.SYSTEM.includes(name));
        return (isSelfContained() && !leftToSystem) || isElsewhere;
    }

    /** Headers and helpers may come from any package, so only a whole system shows that they are absent. */
    public boolean mustHoldOpenedFiles() {
        return wholeSystem;
    }

    /** HIP's own dependency, which a package that merely uses HIP leaves to HIP's package. */
    public boolean mustHoldComgr(Node hip) {
        return wholeSystem || (tree && hip.origin().judged());
    }

    /** Whether the directory from which a library loads its kernels has to be there. */
    public boolean mustHoldKernelDirectory(Node library, String directory) {
        return (library.origin().judged() ? awaitsNothing() : isWhole(library.origin()))
                || anyRemoved(path -> path.startsWith(directory + "/"));
    }

    /** A host package, wheel or file need not hold its kpack archives, and does not depend on them. */
    public boolean mustHoldKpackArchives(Node library) {
        return wholeSystem || (tree && library.origin().judged() && !awaitsDeviceWheel);
    }

    /** Outside a whole system, a link to a usual system library points at the system on purpose. */
    public boolean mustHoldTargetOf(Node link) {
        return awaitsNothing()
                && !isLeftToHost(link.name())
                && (wholeSystem || !host.hasUsualLibraries() || !LibraryRole.SYSTEM.includes(link.name()));
    }

    /** Only a whole system shows whether the system's own directories exist. */
    public boolean mustHoldDirectory(String searchPathEntry) {
        return awaitsNothing()
                && (wholeSystem || !(searchPathEntry.startsWith("/usr/") || searchPathEntry.startsWith("/lib")));
    }

    /** Anything else gets its ld.so.conf from libc, and its cache from the ldconfig that runs on installation. */
    public boolean mustHoldLoaderCache() {
        return wholeSystem;
    }

    /** A whole system has a C library for each architecture that it can run. */
    public boolean mustHoldLibc() {
        return wholeSystem;
    }

    private boolean isWhole(Origin context) {
        return wholeSystem || context.standing() == Origin.Standing.WHOLE_CONTEXT;
    }

    private boolean isSelfContained() {
        return wholeSystem
                || tree
                || !host.hasUsualLibraries()
                || surroundings.dependencies().supplied() == Dependencies.Supplied.ALL;
    }

    /** No dependency could still bring a file. A package without Depends qualifies, though not for its libraries. */
    private boolean awaitsNothing() {
        return isSelfContained()
                || (surroundings.kind() == SubjectKind.PACKAGE
                        && surroundings.dependencies().supplied() == Dependencies.Supplied.NONE_DECLARED);
    }

    private boolean anyRemoved(Predicate<String> path) {
        return surroundings.tree().removals().keySet().stream().anyMatch(path);
    }
}
