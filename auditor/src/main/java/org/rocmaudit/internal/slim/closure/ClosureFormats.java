package org.rocmaudit.internal.slim.closure;

import java.util.List;
import org.rocmaudit.internal.output.Format;

/** The formats of {@code closure}. */
public final class ClosureFormats {
    private static final Format<ClosureReport> TEXT =
            new Format.Document<>("text", (report, view) -> ClosureText.tree(report, view.colour()));

    private static final Format<ClosureReport> DOT =
            new Format.Document<>("dot", (report, view) -> ClosureText.graphviz(report));

    /** The first is the default. */
    public static final List<Format<ClosureReport>> ALL = List.of(TEXT, Format.json(), DOT);

    private ClosureFormats() {}
}
