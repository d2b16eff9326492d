package org.rocmaudit.internal.model.subject;

import static java.util.Objects.requireNonNullElse;

import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.Origin;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.model.subject.Dependencies.Supplied;
import org.rocmaudit.internal.model.text.Glob;

/** The one place that decides what may be absent from an input, because something else will bring it. */
public final class Assumptions {
    private final Surroundings surroundings;
    private final HostSystem host;
    private final Supplied supplied;
    private final boolean wholeSystem;
    private final boolean standaloneTree;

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
        this.supplied = surroundings.dependencies().supplied();
        // A conda package is a tree that may await its dependencies.
        this.standaloneTree = surroundings.kind() == SubjectKind.TREE && supplied != Supplied.NOT_ALL;
    }

    /**
     * Decides whether a library that ld.so does not find is a fault of the input.
     *
     * @param hasLibc whether the input has a C library for the requester's architecture
     * @param isShipped whether the input has the library somewhere, out of the requester's reach
     */
    public Absence ofLibrary(String name, Node requester, boolean hasLibc, BooleanSupplier isShipped) {
        if (isLeftToHost(name)) {
            // The user's word settles that it loads, but not which kernels it has.
            return LibraryRole.COMPUTE.includes(name) ? Absence.NOT_SUPPLIED : Absence.LEFT_TO_SYSTEM;
        }
        // A conda package that has all its dependencies answers for them too, as their own faults may be mere warnings.
        boolean answersForRequester = requester.origin().judged()
                || (standaloneTree
                        && supplied == Supplied.ALL
                        && !requester.origin().placeless());
        if (wholeSystem || !host.hasUsualLibraries() || (answersForRequester && mustShip(name, hasLibc, isShipped))) {
            return Absence.FAULT;
        }
        return LibraryRole.SYSTEM.includes(name) ? Absence.LEFT_TO_SYSTEM : Absence.NOT_SUPPLIED;
    }

    /** Whether the host brings this library even to an image, as it does a driver's or one named with --system-lib. */
    public boolean isLeftToHost(String name) {
        return (host.hasUsualLibraries() && LibraryRole.HOST.includes(name)) || Glob.anyMatches(host.libraries(), name);
    }

    private boolean isLeftToSystem(String name) {
        return isLeftToHost(name) || (!wholeSystem && host.hasUsualLibraries() && LibraryRole.SYSTEM.includes(name));
    }

    private boolean mustShip(String name, boolean hasLibc, BooleanSupplier isShipped) {
        boolean isSystemLibrary = LibraryRole.SYSTEM.includes(name);
        if (standaloneTree) {
            return !isSystemLibrary;
        }
        return (isSelfContained() && (hasLibc || !isSystemLibrary)) || isShipped.getAsBoolean() || wasRemoved(name);
    }

    public boolean wasRemoved(String libraryName) {
        return anyRemoved(path -> path.endsWith("/" + libraryName));
    }

    /** Whether a Debian package has the file below /usr/lib or /usr/share. A vendor's prefix has to stand by itself. */
    public boolean isDebianPackageFile(Node file) {
        String path = file.path();
        if (!host.hasUsualLibraries() || !(path.startsWith("/usr/lib") || path.startsWith("/usr/share/"))) {
            return false;
        }
        if (!wholeSystem) {
            return surroundings.kind() == SubjectKind.PACKAGE;
        }
        // With a merged /usr, dpkg may list /usr/lib/x as /lib/x.
        return installedPaths().contains(path) || installedPaths().contains(path.substring("/usr".length()));
    }

    private Set<String> installedPaths() {
        if (installedPaths == null) {
            installedPaths = surroundings.tree().find("/var/lib/dpkg/info").stream()
                    .flatMap(directory -> directory.children().stream())
                    .flatMap(list -> requireNonNullElse(list.facts().text(), "").lines())
                    .collect(Collectors.toSet());
        }
        return installedPaths;
    }

    /** Whether the subject and its context are installed into one prefix, as conda packages are. */
    public boolean sharesPrefixWithContext() {
        return surroundings.kind() == SubjectKind.TREE;
    }

    /** Whether a failing dlopen is a fault. It always is if the input has the library elsewhere, out of reach. */
    public boolean mustHoldOpenedLibrary(String name, boolean isElsewhere) {
        return (isSelfContained() && !isLeftToSystem(name)) || isElsewhere;
    }

    /** Headers and helpers may come from any package, so only a whole system shows that they are absent. */
    public boolean mustHoldOpenedFiles() {
        return wholeSystem;
    }

    /** comgr is a dependency of HIP and hipRTC, so a package that merely uses them need not bring it. */
    public boolean mustHoldComgr(Node opener) {
        return wholeSystem || (standaloneTree && opener.origin().judged());
    }

    /** Whether the directory from which a library loads its kernels has to be there. */
    public boolean mustHoldKernelDirectory(Node library, String directory) {
        boolean nothingMoreCanCome = library.origin().judged()
                ? awaitsNothing()
                : wholeSystem || library.origin().standing() == Origin.Standing.WHOLE_CONTEXT;
        return nothingMoreCanCome || anyRemoved(path -> path.startsWith(directory + "/"));
    }

    /** A host package, wheel or file need not hold its kpack archives, and does not depend on them. */
    public boolean mustHoldKpackArchives(Node library) {
        return wholeSystem || (standaloneTree && library.origin().judged() && !awaitsDeviceWheel());
    }

    private boolean awaitsDeviceWheel() {
        return surroundings.wheel() != null
                && surroundings.tree().nodes().stream()
                        .noneMatch(file -> file.name().endsWith(".kpack"));
    }

    /** Outside a whole system, a link to a usual system library points at the system on purpose. */
    public boolean mustHoldTargetOf(Node link) {
        return awaitsNothing() && !isLeftToSystem(link.name());
    }

    /** Only a whole system shows whether the system's own directories exist. */
    public boolean mustHoldDirectory(String searchPathEntry) {
        return awaitsNothing()
                && (wholeSystem || !(searchPathEntry.startsWith("/usr/") || searchPathEntry.startsWith("/lib")));
    }

    /** Any other input gets ld.so.conf from libc, and the cache from the ldconfig that runs on installation. */
    public boolean mustHoldLoaderCache() {
        return wholeSystem;
    }

    /** Installing a Debian package runs ldconfig. Copying a directory or installing a wheel does not. */
    public boolean runsLdconfig() {
        return surroundings.kind() == SubjectKind.PACKAGE;
    }

    /** A whole system has a C library for each architecture that it can run. */
    public boolean mustHoldLibc() {
        return wholeSystem;
    }

    private boolean isSelfContained() {
        return wholeSystem || standaloneTree || !host.hasUsualLibraries() || supplied == Supplied.ALL;
    }

    /** Whether no dependency could still bring a file. A package without Depends may still use system libraries. */
    private boolean awaitsNothing() {
        return isSelfContained() || (surroundings.kind() == SubjectKind.PACKAGE && supplied == Supplied.NONE_DECLARED);
    }

    private boolean anyRemoved(Predicate<String> path) {
        return surroundings.tree().removals().keySet().stream().anyMatch(path);
    }
}
