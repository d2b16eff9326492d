package org.rocmaudit.internal.judge.load.loader;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Launch;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.OpensFile;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.facts.RunTimeNeed;
import org.rocmaudit.internal.model.subject.HostSystem;
import org.rocmaudit.internal.model.subject.Surroundings;
import org.rocmaudit.internal.model.target.RuntimePart;
import org.rocmaudit.internal.model.text.Glob;
import org.rocmaudit.internal.model.text.Words;

/**
 * Lists what each file opens at run time, and finds those things in the tree. The sources are --opens, opens.txt, and
 * the binary's own .note.dlopen and strings.
 */
public final class RunTimeNeeds {
    private static final String ANY_VERSION = ".so.*";

    private final FileTree tree;
    private final Map<String, String> variables;
    private final Supplier<LibraryIndex> libraries;
    private final Preloads preloads;
    private final Map<Node, List<RunTimeNeed>> userNeeds = new LinkedHashMap<>();
    private final IdentityHashMap<RunTimeNeed, Set<Node>> filesOfUserNeeds = new IdentityHashMap<>();
    private final Map<Node, List<RunTimeNeed>> needsByFile = new HashMap<>();

    RunTimeNeeds(
            Surroundings surroundings,
            List<HostSystem.Opens> rows,
            Supplier<LibraryIndex> libraries,
            Preloads preloads) {
        this.preloads = preloads;
        this.tree = surroundings.tree();
        this.variables = new HashMap<>(surroundings.variables());
        Launch launch = surroundings.launch();
        if (launch != null) {
            variables.put("PWD", launch.workingDirectory());
        }
        this.libraries = libraries;
        for (HostSystem.Opens row : rows) {
            List<String> paths = HostSystem.Opens.matches(row.opened(), tree).stream()
                    .map(Node::path)
                    .toList();
            RunTimeNeed need = new RunTimeNeed(row.opened().pattern(), RunTimeNeed.Strength.NEEDED, paths);
            List<Node> openers = HostSystem.Opens.matches(row.opener(), tree).stream()
                    .flatMap(entry -> tree.find(entry.path()).stream())
                    .distinct()
                    .toList();
            for (Node opener : openers) {
                userNeeds.computeIfAbsent(opener, key -> new ArrayList<>()).add(need);
            }
            filesOfUserNeeds.put(
                    need,
                    paths.stream().flatMap(path -> tree.find(path).stream()).collect(Collectors.toSet()));
        }
    }

    /** The files that --opens names as openers. */
    public Set<Node> namedByUser() {
        return userNeeds.keySet();
    }

    /** Whether the need is one of --opens, whose places are the same for every opener. */
    boolean isGivenByUser(RunTimeNeed need) {
        return filesOfUserNeeds.containsKey(need);
    }

    /** Whether the need is one of --opens that has this file among what it opens. */
    boolean opens(RunTimeNeed need, Node file) {
        return filesOfUserNeeds.getOrDefault(need, Set.of()).contains(file);
    }

    public List<RunTimeNeed> of(Node file) {
        return needsByFile.computeIfAbsent(file, this::gather);
    }

    private List<RunTimeNeed> gather(Node file) {
        List<RunTimeNeed> needs = new ArrayList<>(userNeeds.getOrDefault(file, List.of()));
        ElfFacts elf = file.facts().elf();
        if (elf == null) {
            return needs;
        }
        List<String> preloaded = preloads.filesFor(file);
        if (!preloaded.isEmpty()) {
            needs.add(new RunTimeNeed("preloads", RunTimeNeed.Strength.NEEDED, preloaded));
        }
        String stem = OpensTable.stemOf(file);
        for (RunTimeNeed row : OpensTable.rowsFor(stem, elf)) {
            if (row.places().get(0).endsWith(ANY_VERSION)) {
                withVersion(row, elf).ifPresent(needs::add);
            } else if (row.places().get(0).endsWith(":")) {
                needs.addAll(listedInVariables(row));
            } else {
                needs.add(withNamedDirectories(row, elf));
            }
        }
        if (stem.equals("libOpenCL")) {
            needs.addAll(driversListedIn(needs, file));
        }
        for (RunTimeNeed own : elf.opens()) {
            // A name among the strings counts only in a file that calls dlopen. ROCm's runtimes mention one another
            // for other reasons, so opens.txt decides for them.
            if (own.strength() != RunTimeNeed.Strength.NAMED
                    || (!LibraryRole.isRuntimeOrCompiler(stem) && OpensTable.opensLibraries(elf))) {
                needs.add(own);
            }
        }
        return needs;
    }

    /** One need for each entry, as all of them are opened. */
    private List<RunTimeNeed> listedInVariables(RunTimeNeed row) {
        return row.places().stream()
                .map(place -> variables.getOrDefault(place.substring(1, place.length() - 1), ""))
                .flatMap(list -> Words.split(list, ":").stream())
                .map(entry -> new RunTimeNeed(entry, row.strength(), List.of(entry)))
                .toList();
    }

    private RunTimeNeed withNamedDirectories(RunTimeNeed row, ElfFacts opener) {
        List<String> places = new ArrayList<>();
        for (String place : row.places()) {
            if (place.startsWith(OpensFile.NAMED)) {
                Glob name = new Glob(PosixPath.name(place));
                Stream<String> candidates = libraries
                        .get()
                        .matching(name)
                        .map(library -> library.parent().path());
                NamedDirectories.in(opener.strings(), candidates)
                        .forEach(directory -> places.add(PosixPath.join(directory, name.pattern())));
            } else {
                places.add(place);
            }
        }
        return new RunTimeNeed(row.what(), row.strength(), places);
    }

    /** The drivers of the .icd files that only this loader reads. Those of the system are entry points of their own. */
    private List<RunTimeNeed> driversListedIn(List<RunTimeNeed> needs, Node opener) {
        Node ofSystem = tree.isAnchored() ? tree.find(FileFacts.OPENCL_VENDORS).orElse(null) : null;
        return needs.stream()
                .flatMap(need -> places(need, opener, opener.parent().path(), opener).stream())
                .filter(path -> path.endsWith(".icd"))
                .filter(path -> tree.find(PosixPath.parent(path))
                        .filter(directory -> directory.equals(ofSystem))
                        .isEmpty())
                .flatMap(path -> tree.text(path).stream())
                .map(text -> Words.fields(text, '\n').get(0))
                .filter(driver -> !driver.isEmpty())
                .distinct()
                .map(driver -> new RunTimeNeed(driver, RunTimeNeed.Strength.OPTIONAL, List.of(driver)))
                .toList();
    }

    /**
     * Turns a row for NAME.so.* into one for a definite name, such as libamd_comgr.so.3. Empty if the opener links the
     * library, or does not mention it. HIP opens the library even if it does not mention it.
     */
    private Optional<RunTimeNeed> withVersion(RunTimeNeed row, ElfFacts opener) {
        String stem = LibraryRole.stem(row.places().get(0));
        List<String> mentioned =
                opener.namesFor(stem).stream().map(PosixPath::name).toList();
        boolean isHip =
                LibraryRole.is(RuntimePart.HIP, String.valueOf(opener.linkage().soname()));
        boolean isLinked =
                opener.linkage().needed().stream().map(LibraryRole::stem).anyMatch(stem::equals);
        if (isLinked || (mentioned.isEmpty() && !isHip)) {
            return Optional.empty();
        }
        if (row.strength() == RunTimeNeed.Strength.NAMED) {
            // Up to ROCm 6, hipRTC asks for the link that only HIP's development package has. Sound systems lack it.
            String sameRelease = String.valueOf(opener.linkage().soname()).replaceFirst("^[^.]*", stem);
            List<String> names = Stream.concat(mentioned.stream(), Stream.of(sameRelease))
                    .distinct()
                    .toList();
            return Optional.of(new RunTimeNeed(names.get(0), row.strength(), names));
        }
        String name = bestVersionedName(stem, mentioned)
                .or(() -> bestVersionedName(stem, libraries.get().namesWithStem(stem)))
                .orElse(stem + ".so");
        return Optional.of(new RunTimeNeed(name, row.strength(), List.of(name)));
    }

    /** The name that looks most like a SONAME: libfoo.so.3 rather than libfoo.so.3.0, or than libfoo.so.2. */
    private static Optional<String> bestVersionedName(String stem, Collection<String> names) {
        return names.stream()
                .filter(name -> name.startsWith(stem + ".so.") && Character.isDigit(name.charAt(name.length() - 1)))
                .min(Comparator.comparingInt(
                                (String name) -> Words.fields(name, '.').size())
                        .thenComparing(Comparator.reverseOrder()));
    }

    /**
     * Expands a need's places. A name for dlopen stays as it is, and a path pattern becomes the paths that exist in the
     * tree, with links unresolved.
     */
    List<String> places(RunTimeNeed need, Node opener, String origin, Node program) {
        if (isGivenByUser(need)) {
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
                for (String start : startDirectories(place.substring(0, slash), opener, origin, program)) {
                    tree.pathsMatching(start, patterns)
                            .forEach(path -> found.add(place.endsWith("/") ? path + "/" : path));
                }
            }
        }
        return found.stream().distinct().toList();
    }

    /** The directories that the first component of a path pattern stands for, such as $ORIGIN or $ROCM_PATH. */
    private List<String> startDirectories(String token, Node opener, String origin, Node program) {
        return switch (token) {
            case "" -> List.of("/");
            // Some libraries go by the path that they were loaded by, and some by their real one.
            case "$ORIGIN" -> List.of(origin, opener.parent().path());
            case "$PROGRAM" -> List.of(program.parent().path());
            default -> {
                String value = variables.getOrDefault(token.substring(1), "");
                yield value.startsWith("/") ? List.of(value) : List.of();
            }
        };
    }
}
