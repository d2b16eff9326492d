package org.rocmaudit.internal.place;

/** What is being judged. */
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

    public boolean isWholeSystem() {
        return this == ROOTFS || this == IMAGE;
    }
}
