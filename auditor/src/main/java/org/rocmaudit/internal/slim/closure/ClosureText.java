package org.rocmaudit.internal.slim.closure;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.io.ByteArrayOutputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.output.Printable;
import org.rocmaudit.internal.output.text.CheckText;
import org.rocmaudit.internal.output.text.Lines;
import org.rocmaudit.internal.support.Names;

/** A closure as a tree, as a Graphviz graph and as a list to copy. */
public final class ClosureText {
    private static final int DEEPEST_INDENT = 100;

    private ClosureText() {}

    public static String tree(ClosureReport report, boolean colour) {
        Lines out = new Lines(colour);
        for (ClosureReport.Root root : report.roots()) {
            out.add(root.path() + "  " + Words.bytes(root.size())
                    + (root.checked() ? "" : "  not checked: musl, or another architecture"));
            Map<String, List<ClosureReport.Library>> children = root.libraries().stream()
                    .filter(library -> library.status() != ClosureReport.Status.REUSED)
                    .collect(Collectors.groupingBy(ClosureReport.Library::neededBy));
            branches(root.path(), children, out);
            root.libraries().stream()
                    .filter(library -> !library.missingVersions().isEmpty())
                    .forEach(library -> out.add(
                            "  ",
                            Lines.Tone.BAD,
                            "version not found",
                            ": " + library.neededBy() + " needs " + Words.spaced(library.missingVersions()) + " of "
                                    + library.name()));
            for (ClosureReport.UndefinedSymbol symbol : root.faults().undefinedSymbols()) {
                out.add(
                        "  ",
                        Lines.Tone.BAD,
                        "undefined symbol",
                        ": " + symbol.neededBy() + " needs " + symbol.name()
                                + (symbol.version() == null ? "" : "@" + symbol.version())
                                + (symbol.library() == null ? "" : " of " + symbol.library()));
            }
            root.faults().unloadable().forEach(fault -> out.add("  ", Lines.Tone.BAD, "does not start", ": " + fault));
            out.add("  total: " + Words.count(root.loaded(), "library") + ", " + Words.bytes(root.bytes())
                    + " with the binary itself and the files that they open");
        }
        if (report.roots().size() != 1) {
            out.add(Words.count(report.roots().size(), "binary") + "; together they need "
                    + Words.bytes(report.bytes()));
        }
        if (report.pruned() != null) {
            out.add("pruned " + CheckText.describe(report.pruned()));
        }
        return out.toString();
    }

    private static void branches(String root, Map<String, List<ClosureReport.Library>> children, Lines out) {
        Set<String> shown = new HashSet<>();
        // A chain of libraries can be deeper than the stack.
        Deque<Iterator<ClosureReport.Library>> open = new ArrayDeque<>();
        open.push(children.getOrDefault(root, List.of()).iterator());
        while (!open.isEmpty()) {
            if (!open.element().hasNext()) {
                open.pop();
                continue;
            }
            ClosureReport.Library library = open.element().next();
            String indent = "  ".repeat(Math.min(open.size(), DEEPEST_INDENT));
            String name = indent + library.name() + (library.atRunTime() ? " (at run time)" : "");
            String path = library.place().path();
            if (path != null && shown.add(path)) {
                out.add(name + " => " + library.place().realPath() + "  ["
                        + library.place().via() + "]  "
                        + Words.bytes(library.place().size()));
                open.push(children.getOrDefault(path, List.of()).iterator());
            } else if (library.status() == ClosureReport.Status.MISSING) {
                out.add(name + " => ", Lines.Tone.BAD, "not found", "");
                library.tried().forEach(place -> out.add(indent + "    tried " + place));
            } else if (path == null && shown.add(library.name())) {
                out.add(name
                        + (library.status() == ClosureReport.Status.FROM_HOST
                                ? " => loaded by its host, such as "
                                        + library.place().via()
                                : " => external"));
            }
        }
    }

    public static String graphviz(ClosureReport report) {
        Set<String> statements = new LinkedHashSet<>();
        for (ClosureReport.Root root : report.roots()) {
            Map<String, String> real = new HashMap<>();
            root.libraries().stream()
                    .filter(each -> each.place().path() != null)
                    .forEach(each -> real.put(each.place().path(), each.place().realPath()));
            statements.add(quote(root.path()) + " [style=bold]");
            for (ClosureReport.Library library : root.libraries()) {
                String node = quote(requireNonNullElse(library.place().realPath(), library.name()));
                statements.add(node
                        + switch (library.status()) {
                            case MISSING -> " [color=red, label=" + quote(library.name() + " (not found)") + "]";
                            case EXTERNAL, FROM_HOST -> " [style=dashed]";
                            default ->
                                " [label="
                                        + quote(PosixPath.name(library.name()) + " ("
                                                + Words.bytes(library.place().size()) + ")")
                                        + "]";
                        });
                statements.add(quote(real.getOrDefault(library.neededBy(), library.neededBy())) + " -> " + node
                        + (library.status() == ClosureReport.Status.LOADED
                                ? " [label="
                                        + quote(requireNonNull(library.place().via())) + "]"
                                : ""));
            }
        }
        return statements.stream()
                .map(line -> "  " + line + ";\n")
                .collect(joining("", "digraph closure {\n  rankdir=LR;\n  node [shape=box];\n", "}\n"));
    }

    private static String quote(String text) {
        return "\"" + Printable.of(text).replace("\\", "\\\\").replace("\"", "\\\"") + "\"";
    }

    /** For {@code tar --null -T} and {@code rsync --from0}, which take every name as it is. */
    public static byte[] nullSeparated(ClosureReport report) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        for (String file : report.files()) {
            out.writeBytes(Names.encode(file));
            out.write(0);
        }
        return out.toByteArray();
    }

    /** tar would take a name that begins with a dash for an option, and rsync one with # or ; for a comment. */
    public static String fileList(ClosureReport report) {
        Lines out = new Lines(false);
        report.files().forEach(file -> out.add(file.matches("(?s)[-#;\\s].*") ? "./" + file : file));
        return out.toString();
    }
}
