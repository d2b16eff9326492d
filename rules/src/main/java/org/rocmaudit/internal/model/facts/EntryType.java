package org.rocmaudit.internal.model.facts;

/** The kinds of entry in an archive or directory. */
public enum EntryType {
    FILE,
    DIRECTORY,
    SYMLINK,
    HARD_LINK,
    /** A device, socket or FIFO. */
    SPECIAL
}
