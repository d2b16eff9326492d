package org.rocmaudit.internal.judge.load.loader;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.facts.RunTimeNeed;
import org.rocmaudit.internal.model.subject.HostSystem;
import org.rocmaudit.internal.model.subject.Surroundings;
import org.rocmaudit.internal.model.target.RuntimePart;
import org.rocmaudit.internal.model.text.Glob;
import org.rocmaudit.internal.model.text.Words;

/** What each file of one system opens, by the table, by its own word and by the user's, and where that is. */
public final class RunTimeNeeds {
    private static final String ANY_VERSION = ".so.*";

    private final FileTree tree;
    private final Map<String, String> variables;
    private final Set<String> libraryNames;
    private final Map<Node, List<RunTimeNeed>> ofUser = new LinkedHashMap<>();
    private final Map<Node, List<RunTimeNeed>> known = new HashMap<>();

    RunTimeNeeds(Surroundings surroundings, List<HostSystem.Opens> rows, Set<String> libraryNames) {
        this.tree = surroundings.tree();
        this.variables = new HashMap<>(surroundings.variables());
        Optional.ofNullable(surroundings.launch()).ifPresent(launch -> variables.put("PWD", launch.workingDirectory()));
        this.libraryNames = libraryNames;
        for (HostSystem.Opens row : rows) {
            List<String> paths = HostSystem.Opens.matches(row.opened(), tree).stream()
                    .map(Node::path)
                    .toList();
            RunTimeNeed need = new RunTimeNeed(row.opened().pattern(), RunTimeNeed.Strength.NEEDED, paths);
            HostSystem.Opens.matches(row.opener(), tree).stream()
                    .flatMap(entry -> tree.find(entry.path()).stream())
                    .distinct()
                    .forEach(file -> ofUser.computeIfAbsent(file, any -> new ArrayList<>())
                            .add(need));
        }
    }

    /** The files of which --opens speaks. */
    public Set<Node> namedByUser() {
        return ofUser.keySet();
    }

    public List<RunTimeNeed> of(Node file) {
        return known.computeIfAbsent(file, this::gather);
    }

    private List<RunTimeNeed> gather(Node file) {
        List<RunTimeNeed> needs = new ArrayList<>(ofUser.getOrDefault(file, List.of()));
        ElfFacts elf = file.facts().elf();
        if (elf == null) {
            return needs;
        }
        String stem = OpensTable.stemOf(file);
        for (RunTimeNeed row : OpensTable.rowsFor(stem, elf)) {
            if (row.places().get(0).endsWith(ANY_VERSION)) {
                withVersion(row, elf).ifPresent(needs::add);
            } else {
                needs.add(row);
            }
        }
        for (RunTimeNeed own : elf.opens()) {
            // The runtimes name one another for other reasons, and the table speaks for them.
            if (own.strength() != RunTimeNeed.Strength.NAMED
                    || (!LibraryRole.isRuntimeOrCompiler(stem) && OpensTable.opensLibraries(elf))) {
                needs.add(own);
            }
        }
        return needs;
    }

    /** Empty where the library is linked instead, or where the opener does not name it. HIP always opens it. */
    private Optional<RunTimeNeed> withVersion(RunTimeNeed row, ElfFacts opener) {
        String stem = LibraryRole.stem(row.places().get(0));
        List<String> named = opener.namesFor(stem).stream().map(PosixPath::name).toList();
        boolean isHip =
                LibraryRole.is(RuntimePart.HIP, String.valueOf(opener.linkage().soname()));
        if ((named.isEmpty() && !isHip)
                || opener.linkage().needed().stream().map(LibraryRole::stem).anyMatch(stem::equals)) {
            return Optional.empty();
        }
        String name =
                versioned(stem, named).or(() -> versioned(stem, libraryNames)).orElse(stem + ".so");
        return Optional.of(new RunTimeNeed(name, row.strength(), List.of(name)));
    }

    /** A name with the form of a SONAME comes first. */
    private static Optional<String> versioned(String stem, Collection<String> names) {
        return names.stream()
                .filter(name -> name.startsWith(stem + ".so.") && Character.isDigit(name.charAt(name.length() - 1)))
                .min(Comparator.comparingInt(
                                (String name) -> Words.fields(name, '.').size())
                        .thenComparing(Comparator.reverseOrder()));
    }

    /** The names to give to dlopen, and the paths at which the tree has something, with links unresolved. */
    List<String> places(RunTimeNeed need, Node opener, String origin, Node program) {
        if (ofUser.getOrDefault(opener, List.of()).contains(need)) {
            return need.places();
        }
        List<String> found = new ArrayList<>();
        for (String place : need.places()) {
            if (RunTimeNeed.isName(place)) {
                found.add(place);
            } else if (need.strength() != RunTimeNeed.Strength.NAMED) {
                int slash = place.contains("/") ? place.indexOf('/') : place.length();
                List<String> patterns =
                        PosixPath.components(place.substring(slash).replace(RunTimeNeed.GPU, "gfx*"));
                for (String start : starts(place.substring(0, slash), opener, origin, program)) {
                    matching(start, patterns).forEach(path -> found.add(place.endsWith("/") ? path + "/" : path));
                }
            }
        }
        return found.stream().distinct().toList();
    }

    private List<String> starts(String token, Node opener, String origin, Node program) {
        return switch (token) {
            case "" -> List.of("/");
            // Some libraries go by the path that they were loaded by, and some by their real one.
            case "$ORIGIN" -> List.of(origin, opener.parent().path());
            case "$PROGRAM" -> List.of(program.parent().path());
            default ->
                Stream.ofNullable(variables.get(token.substring(1)))
                        .filter(value -> value.startsWith("/"))
                        .toList();
        };
    }

    private List<String> matching(String start, List<String> patterns) {
        List<String> paths = tree.find(start).isPresent() ? List.of(start) : List.of();
        for (String pattern : patterns) {
            List<String> below = new ArrayList<>();
            for (String path : paths) {
                List<String> names = pattern.contains("*")
                        ? tree.find(path).map(Node::children).orElse(List.of()).stream()
                                .map(Node::name)
                                .filter(new Glob(pattern)::matches)
                                .toList()
                        : List.of(pattern);
                names.stream()
                        .map(name -> PosixPath.join(path, name))
                        .filter(each -> tree.find(each).isPresent())
                        .forEach(below::add);
            }
            paths = below;
        }
        return paths;
    }
}
