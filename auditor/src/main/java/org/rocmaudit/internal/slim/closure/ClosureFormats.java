package org.rocmaudit.internal.slim.closure;

import java.util.List;
import org.rocmaudit.internal.output.Format;

/** The formats of {@code closure}. */
public final class ClosureFormats {
    /** The first is the default. */
    public static final List<Format<ClosureReport>> ALL = List.of(
            new Format.Document<>("text", (report, view) -> ClosureText.tree(report, view.colour())),
            Format.json(),
            new Format.Document<>("dot", (report, view) -> ClosureText.graphviz(report)));

    private ClosureFormats() {}
}
