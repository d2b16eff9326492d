package org.rocmaudit.internal.slim.closure;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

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
import org.rocmaudit.internal.slim.closure.ClosureReport.Library;
import org.rocmaudit.internal.slim.closure.ClosureReport.Status;
import org.rocmaudit.internal.support.Names;

/** Renders a closure as a tree, as a Graphviz graph or as a list of files to copy. */
public final class ClosureText {
    private static final int DEEPEST_INDENT = 100;

    private ClosureText() {}

    public static String tree(ClosureReport report, boolean colour) {
        Lines out = new Lines(colour);
        for (ClosureReport.Root root : report.roots()) {
            out.add(root.path() + "  " + Words.bytes(root.size())
                    + (root.checked() ? "" : "  not checked: musl, or another architecture"));
            Map<String, List<Library>> children = root.libraries().stream()
                    .filter(library -> library.status() != Status.REUSED)
                    .collect(Collectors.groupingBy(Library::neededBy));
            branches(root.path(), children, out);
            for (Library library : root.libraries()) {
                if (!library.missingVersions().isEmpty()) {
                    String wanted = Words.spaced(library.missingVersions()) + " of " + library.name();
                    out.add("  ", Lines.Tone.BAD, "version not found", ": " + library.neededBy() + " needs " + wanted);
                }
            }
            for (ClosureReport.UndefinedSymbol symbol : root.faults().undefinedSymbols()) {
                String wanted = symbol.name()
                        + (symbol.version() == null ? "" : "@" + symbol.version())
                        + (symbol.library() == null ? "" : " of " + symbol.library());
                out.add("  ", Lines.Tone.BAD, "undefined symbol", ": " + symbol.neededBy() + " needs " + wanted);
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
            out.add("pruned " + CheckText.describePruned(report.pruned()));
        }
        return out.toString();
    }

    private static void branches(String root, Map<String, List<Library>> children, Lines out) {
        Set<String> shown = new HashSet<>();
        // No recursion, since a chain of libraries can be deeper than the call stack.
        Deque<Iterator<Library>> levels = new ArrayDeque<>();
        levels.push(children.getOrDefault(root, List.of()).iterator());
        while (!levels.isEmpty()) {
            if (!levels.element().hasNext()) {
                levels.pop();
                continue;
            }
            Library library = levels.element().next();
            String indent = "  ".repeat(Math.min(levels.size(), DEEPEST_INDENT));
            String name = indent + library.name() + (library.atRunTime() ? " (at run time)" : "");
            ClosureReport.Place place = library.place();
            String path = place.path();
            if (path != null && shown.add(path)) {
                out.add(name + " => " + place.realPath() + "  [" + place.via() + "]  " + Words.bytes(place.size()));
                levels.push(children.getOrDefault(path, List.of()).iterator());
            } else if (library.status() == Status.MISSING) {
                out.add(name + " => ", Lines.Tone.BAD, "not found", "");
                library.tried().forEach(attempt -> out.add(indent + "    tried " + attempt));
            } else if (path == null && shown.add(library.name())) {
                boolean fromHost = library.status() == Status.FROM_HOST;
                out.add(name
                        + (fromHost
                                ? " => loaded by its host, such as " + place.via()
                                : " => left to the system or to a dependency"));
            }
        }
    }

    public static String graphviz(ClosureReport report) {
        Set<String> statements = new LinkedHashSet<>();
        for (ClosureReport.Root root : report.roots()) {
            Map<String, String> realPaths = new HashMap<>();
            root.libraries().stream()
                    .filter(each -> each.place().path() != null)
                    .forEach(each ->
                            realPaths.put(each.place().path(), each.place().realPath()));
            statements.add(quote(root.path()) + " [style=bold]");
            for (Library library : root.libraries()) {
                String node = quote(requireNonNullElse(library.place().realPath(), library.name()));
                statements.add(node + nodeAttributes(library));
                String edge = quote(realPaths.getOrDefault(library.neededBy(), library.neededBy())) + " -> " + node;
                if (library.status() == Status.LOADED) {
                    edge += " [label=" + quote(requireNonNull(library.place().via())) + "]";
                }
                statements.add(edge);
            }
        }
        return statements.stream()
                .map(line -> "  " + line + ";\n")
                .collect(joining("", "digraph closure {\n  rankdir=LR;\n  node [shape=box];\n", "}\n"));
    }

    private static String nodeAttributes(Library library) {
        String size = Words.bytes(library.place().size());
        return switch (library.status()) {
            case MISSING -> " [color=red, label=" + quote(library.name() + " (not found)") + "]";
            case EXTERNAL, FROM_HOST -> " [style=dashed]";
            case LOADED, REUSED -> " [label=" + quote(PosixPath.name(library.name()) + " (" + size + ")") + "]";
        };
    }

    private static String quote(String text) {
        return "\"" + Printable.of(text).replace("\\", "\\\\").replace("\"", "\\\"") + "\"";
    }

    /** For {@code tar --null -T} and {@code rsync --from0}, which take every name as it is. */
    public static byte[] nullSeparated(ClosureReport report) {
        return Names.encode(report.files().stream().map(file -> file + "\0").collect(joining()));
    }

    /** tar would take a name that begins with a dash for an option, and rsync one with # or ; for a comment. */
    public static String fileList(ClosureReport report) {
        Lines out = new Lines(false);
        report.files().forEach(file -> out.add(file.matches("(?s)[-#;\\s].*") ? "./" + file : file));
        return out.toString();
    }
}
