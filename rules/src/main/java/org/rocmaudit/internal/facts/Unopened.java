package org.rocmaudit.internal.facts;

/** Why what a file holds was not read. */
public enum Unopened {
    PACKAGE("a Debian package"),
    ZIP("a zip archive"),
    TAR("a tar archive"),
    COMPRESSED("a compressed archive or binary"),
    RPM("an RPM package"),
    OTHER_ARCHIVE("a 7z, RAR, cpio or SquashFS archive"),
    EXCLUDED("left out by --exclude"),
    OTHER_FILE_SYSTEM("on another file system");

    private final String description;

    Unopened(String description) {
        this.description = description;
    }

    public String description() {
        return description;
    }

    /** The other causes are the user's own choice. */
    public boolean isArchive() {
        return this != EXCLUDED && this != OTHER_FILE_SYSTEM;
    }

    public boolean canBeOpened() {
        return isArchive() && this != RPM && this != OTHER_ARCHIVE;
    }
}
