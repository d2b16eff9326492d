package org.rocmaudit.internal.model.facts;

/** Why what a file holds was not read. */
public enum Unopened {
    PACKAGE("a Debian package"),
    ZIP("a zip archive"),
    TAR("a tar archive"),
    COMPRESSED("a compressed archive or binary"),
    RPM("an RPM package"),
    SQUASHFS("a SquashFS image"),
    APPTAINER("an Apptainer image"),
    OTHER_ARCHIVE("an installer, or an archive in a format that is not read"),
    LINKED_DIRECTORY("a link to a directory outside the input"),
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
        return this == PACKAGE || this == ZIP || this == TAR || this == COMPRESSED;
    }
}
