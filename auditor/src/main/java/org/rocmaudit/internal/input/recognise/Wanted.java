package org.rocmaudit.internal.input.recognise;

import java.util.List;

/** How much of an input a question needs. Only a directory can be read in part. */
public sealed interface Wanted {
    Wanted EVERYTHING = new Everything();
    Wanted AS_CONTEXT = new AsContext();

    /** Every file is judged. */
    record Everything() implements Wanted {}

    /** The files at these paths in the input, and what they load. */
    record Entries(List<String> paths) implements Wanted {}

    /** What other inputs load from it. */
    record AsContext() implements Wanted {}
}
