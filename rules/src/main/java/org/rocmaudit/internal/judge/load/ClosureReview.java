package org.rocmaudit.internal.judge.load;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.judge.load.loader.Attempt;
import org.rocmaudit.internal.judge.load.loader.LoadedObject;
import org.rocmaudit.internal.judge.load.loader.Loader;
import org.rocmaudit.internal.judge.load.loader.Need;
import org.rocmaudit.internal.judge.load.loader.Via;
import org.rocmaudit.internal.model.facts.ElfKind;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.model.subject.Subject;

/** How the binaries of one subject load, taken together. It keeps each request once, not once for each process. */
public final class ClosureReview {
    private final Loader loader;
    private final boolean inTree;
    private final List<Loading> all = new ArrayList<>();
    private final Set<Node> libraries = new LinkedHashSet<>();
    private final SortedSet<String> resolved = new TreeSet<>();
    private final SortedSet<String> external = new TreeSet<>();
    private final List<Detour> detours = new ArrayList<>();
    private final List<Failure> failures = new ArrayList<>();
    private final Map<Node, Set<String>> versionsFromOutside = new LinkedHashMap<>();
    private final List<Node> binaries;

    /**
     * A fault, as one process shows it.
     *
     * @param place the file that has it. Context gets no findings, so its fault shows at the binary that loads it
     * @param miss the request, where the fault is that it found nothing
     */
    public record Failure(
            LoadFault fault,
            Node place,
            Node root,
            @Nullable Need miss) {}

    /** A name that was found only through a stale cache, or through an absolute path in a tag. */
    public record Detour(String name, Attempt found) {}

    public ClosureReview(Subject subject, Loader loader, LoadJudge loading) {
        this.loader = loader;
        inTree = subject.kind() == SubjectKind.TREE;
        // An installed package's closure is judged once, with its system.
        List<Node> roots = subject.kind() == SubjectKind.INSTALLED_PACKAGE
                ? List.of()
                : loader.binaries().stream().filter(loading::isRoot).toList();
        Seen seen = new Seen();
        for (Node root : roots) {
            LoadJudge.Start start = loading.start(root);
            all.add(start.loading());
            noteRequests(start, seen);
            noteFailures(start, seen);
        }
        binaries = Stream.concat(loadings().stream().map(Loading::binary), libraries.stream())
                .distinct()
                .toList();
    }

    private static final class Seen {

        final Set<Attempt> places = Collections.newSetFromMap(new IdentityHashMap<>());
        final IdentityHashMap<LoadFault, Boolean> inProgram = new IdentityHashMap<>();
    }

    private void noteRequests(LoadJudge.Start start, Seen seen) {
        for (int i = 0; i < start.dependencies().size(); i++) {
            ResolvedDependencies wiring = start.dependencies().get(i);
            LoadedObject object = start.closure().objects().get(i);
            if (wiring.claimForReview() && wiring.file().origin().judged()) {
                start.closure().linkedBy(object).forEach(need -> note(need, wiring));
            }
            Attempt found = object.found();
            LoadedObject requester = object.loader();
            if ((found.via() == Via.STALE_CACHE || (inTree && found.isByAbsoluteTag()))
                    && requester != null
                    && requester.node().origin().judged()
                    && seen.places.add(found)) {
                detours.add(new Detour(found.via() == Via.PATH ? found.path() : PosixPath.name(found.path()), found));
            }
        }
    }

    private void note(Need need, ResolvedDependencies wiring) {
        Node library = need.file();
        List<String> versions =
                need.requester().elf().linkage().versionsNeeded().get(need.name());
        if (versions != null && (library == null || !library.origin().judged())) {
            versionsFromOutside
                    .computeIfAbsent(wiring.file(), file -> new HashSet<>())
                    .addAll(versions);
        }
        if (library != null) {
            resolved.add(need.name());
            if (library.origin().judged()) {
                libraries.add(library);
            }
        } else if (loader.unreadableFor(need).isEmpty()
                && wiring.faults().stream().noneMatch(fault -> isMissOf(need.name(), fault))) {
            external.add(need.name());
        }
    }

    private static boolean isMissOf(String name, LoadFault fault) {
        return fault instanceof LoadFault.LibraryMissing missing
                && missing.name().equals(name);
    }

    /** A fault is noted once, and once more for the first program, whose chain shows best what breaks for the user. */
    private void noteFailures(LoadJudge.Start start, Seen seen) {
        Node root = start.loading().binary();
        boolean program = start.closure().root().elf().kind() == ElfKind.PROGRAM;
        Map<Node, LoadedObject> objects = new HashMap<>();
        for (LoadFault fault : start.loading().faults()) {
            boolean own = fault.file().origin().judged();
            Boolean shownByProgram = own ? seen.inProgram.get(fault) : null;
            if (shownByProgram == null || (program && !shownByProgram)) {
                seen.inProgram.put(fault, program);
                if (objects.isEmpty()) {
                    start.closure().objects().forEach(object -> objects.put(object.node(), object));
                }
                Need miss = Stream.ofNullable(objects.get(fault.file()))
                        .flatMap(object -> start.closure().linkedBy(object).stream())
                        .filter(need -> need.isMissing() && isMissOf(need.name(), fault))
                        .findFirst()
                        .orElse(null);
                failures.add(new Failure(fault, own ? fault.file() : root, root, miss));
            }
        }
    }

    /** One for each binary that was checked. */
    public List<Loading> loadings() {
        return all.stream().filter(loading -> loading.skip() == null).toList();
    }

    /** Those binaries, and the judged libraries that they load. */
    public List<Node> binaries() {
        return binaries;
    }

    /** The names that the subject's own files ask for and get. */
    public SortedSet<String> resolved() {
        return resolved;
    }

    public List<Detour> detours() {
        return detours;
    }

    /** Those of programs come first. */
    public List<Failure> failures() {
        return failures.stream()
                .sorted(Comparator.comparing(
                        failure -> failure.root().elf().orElseThrow().kind() != ElfKind.PROGRAM))
                .toList();
    }

    /** The requests for which ld.so finds no library. */
    public Stream<Need> notFound() {
        return failures.stream().flatMap(failure -> Stream.ofNullable(failure.miss()));
    }

    /** Names that are left to the system or to dependencies that were not supplied. */
    public SortedSet<String> external() {
        return external;
    }

    /** The oldest system on which all its binaries load. What it ships itself asks nothing of the system. */
    public Platform oldestPlatform() {
        return Platform.needing(
                versionsFromOutside.values().stream().flatMap(Set::stream).collect(Collectors.toSet()));
    }

    public Platform oldestPlatformFor(Node binary) {
        return Platform.needing(versionsFromOutside.getOrDefault(binary, Set.of()));
    }

    public List<Loading> skipped() {
        return all.stream().filter(loading -> loading.skip() != null).toList();
    }
}
