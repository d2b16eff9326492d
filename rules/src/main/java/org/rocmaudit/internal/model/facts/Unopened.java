package org.rocmaudit.internal.model.facts;

/** Why the content of a file or directory was not audited. */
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

    /** Whether content is hidden by the input's own form, and was not left out by the user's choice. */
    public boolean hidesContent() {
        return this != EXCLUDED && this != OTHER_FILE_SYSTEM;
    }

    public boolean canBeOpened() {
        return this == PACKAGE || this == ZIP || this == TAR || this == COMPRESSED;
    }
}
