package org.rocmaudit.internal.model.subject;

/** How far a subject as a whole was read. A single file that does not parse is a fact of that file. */
public sealed interface ReadState {
    ReadState FILES = new Files();
    ReadState INDEX_ONLY = new IndexOnly();

    /** Its files were read. */
    record Files() implements ReadState {}

    /** Only its entry in an archive's index was read, on purpose. */
    record IndexOnly() implements ReadState {}

    /** The cause names the nesting and what went wrong. */
    record Failed(String cause) implements ReadState {}
}
