package org.rocmaudit.internal.model.facts;

/** The kinds of thing that get a result of their own in a report. */
public enum SubjectKind {
    PACKAGE,
    /** A package that dpkg's database lists in an image or root file system. */
    INSTALLED_PACKAGE,
    FILE,
    TREE,
    LAYER,
    ROOTFS,
    IMAGE;

    public boolean isPackage() {
        return this == PACKAGE || this == INSTALLED_PACKAGE;
    }

    /**
     * False for a package installed in a system. The system starts its programs, and so answers for how they load and for
     * the GPUs that are expected. The package answers only for its field and its own GPU code.
     */
    public boolean startsItsOwnProcesses() {
        return this != INSTALLED_PACKAGE;
    }

    /** The name by which baselines know a subject, such as "libfoo1:amd64". Only packages have a lasting one. */
    public String identity(String name, String architecture) {
        return isPackage() ? name + ":" + architecture : "";
    }

    /** Whether --at can say where it will be installed. */
    public boolean isMovable() {
        return this == TREE || this == FILE;
    }

    public boolean hasWhiteouts() {
        return this == LAYER || this == IMAGE;
    }

    public boolean isWholeSystem() {
        return this == ROOTFS || this == IMAGE;
    }
}
