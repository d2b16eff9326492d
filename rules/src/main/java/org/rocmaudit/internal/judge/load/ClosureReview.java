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
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.judge.load.loader.Attempt;
import org.rocmaudit.internal.judge.load.loader.Closure;
import org.rocmaudit.internal.judge.load.loader.LoadedObject;
import org.rocmaudit.internal.judge.load.loader.Loader;
import org.rocmaudit.internal.judge.load.loader.Need;
import org.rocmaudit.internal.judge.load.loader.Via;
import org.rocmaudit.internal.model.facts.ElfKind;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.model.facts.Symbols;
import org.rocmaudit.internal.model.subject.Subject;

/**
 * How the binaries of one subject load, taken together. A library that many programs load has each of its requests and
 * faults here once, and not once for each process.
 */
public final class ClosureReview {
    private final Loader loader;
    private final LoadJudge judge;
    private final boolean isTree;
    private final List<Loading> all = new ArrayList<>();
    private final Set<Node> ownLibraries = new LinkedHashSet<>();
    private final SortedSet<String> resolved = new TreeSet<>();
    private final SortedSet<String> external = new TreeSet<>();
    private final List<Detour> detours = new ArrayList<>();
    private final List<Failure> failures = new ArrayList<>();
    private final Map<Node, Set<String>> versionsFromOutside = new LinkedHashMap<>();
    private final List<Node> binaries;

    /**
     * A fault, as it shows in the process of {@code root}.
     *
     * @param place the file that has the fault. If that is mere context, which gets no findings, it is {@code root}
     * @param miss the request, if the fault is that ld.so found nothing for it
     */
    public record Failure(
            LoadFault fault,
            Node place,
            Node root,
            @Nullable Need miss) {}

    /** A library that was found only because ldconfig is assumed to run, or through an absolute RPATH or RUNPATH in a tree. */
    public record Detour(String name, Attempt found) {}

    /** What earlier processes have shown already. */
    private static final class Noted {
        final Set<Attempt> detours = Collections.newSetFromMap(new IdentityHashMap<>());

        /** Each fault, with whether a program has shown it. */
        final IdentityHashMap<LoadFault, Boolean> faults = new IdentityHashMap<>();
    }

    public ClosureReview(Subject subject, Loader loader, LoadJudge judge) {
        this.loader = loader;
        this.judge = judge;
        isTree = subject.kind() == SubjectKind.TREE;
        if (subject.kind().startsItsOwnProcesses()) {
            Noted noted = new Noted();
            for (Node binary : judge.judgedBinaries()) {
                if (judge.isRoot(binary)) {
                    LoadJudge.DetailedLoading start = judge.start(binary);
                    all.add(start.loading());
                    noteRequests(start, noted);
                    noteFailures(start, noted);
                }
            }
        }
        binaries = Stream.concat(loadings().stream().map(Loading::binary), ownLibraries.stream())
                .distinct()
                .toList();
    }

    private void noteRequests(LoadJudge.DetailedLoading start, Noted noted) {
        for (int i = 0; i < start.dependencies().size(); i++) {
            ResolvedDependencies dependencies = start.dependencies().get(i);
            LoadedObject object = start.closure().objects().get(i);
            if (dependencies.claimForReview() && dependencies.file().origin().judged()) {
                start.closure().linkedBy(object).forEach(need -> noteRequest(need, dependencies));
            }
            Attempt found = object.found();
            LoadedObject requester = object.loader();
            boolean isDetour = found.via() == Via.STALE_CACHE || (isTree && found.isByAbsoluteTag());
            if (isDetour && requester != null && requester.node().origin().judged() && noted.detours.add(found)) {
                detours.add(new Detour(found.via() == Via.PATH ? found.path() : PosixPath.name(found.path()), found));
            }
        }
    }

    private void noteRequest(Need need, ResolvedDependencies dependencies) {
        Node library = need.file();
        boolean isOwnLibrary = library != null && library.origin().judged();
        List<String> versions =
                need.requester().elf().linkage().versionsNeeded().get(need.name());
        if (versions != null && !isOwnLibrary) {
            versionsFromOutside
                    .computeIfAbsent(dependencies.file(), file -> new HashSet<>())
                    .addAll(versions);
        }
        if (library != null) {
            resolved.add(need.name());
            if (isOwnLibrary) {
                ownLibraries.add(library);
            }
        } else if (loader.unreadableFor(need).isEmpty()
                && dependencies.faults().stream().noneMatch(fault -> isMissOf(need, fault))) {
            external.add(need.name());
        }
    }

    private static boolean isMissOf(Need need, LoadFault fault) {
        return fault instanceof LoadFault.LibraryMissing missing
                && missing.name().equals(need.name());
    }

    /** A fault is noted once, and once more for the first program, whose chain of libraries shows best what breaks. */
    private void noteFailures(LoadJudge.DetailedLoading start, Noted noted) {
        Node root = start.loading().binary();
        boolean isProgram = start.closure().root().elf().kind() == ElfKind.PROGRAM;
        Map<Node, LoadedObject> objects = new HashMap<>();
        for (LoadFault fault : start.loading().faults()) {
            boolean isOwn = fault.file().origin().judged();
            Boolean shownByProgram = isOwn ? noted.faults.get(fault) : null;
            if (shownByProgram == null || (isProgram && !shownByProgram)) {
                noted.faults.put(fault, isProgram);
                if (objects.isEmpty()) {
                    start.closure().objects().forEach(object -> objects.put(object.node(), object));
                }
                LoadedObject requester = objects.get(fault.file());
                Need miss = requester == null
                        ? null
                        : missBehind(fault, start.closure().linkedBy(requester));
                failures.add(new Failure(fault, isOwn ? fault.file() : root, root, miss));
            }
        }
    }

    private static @Nullable Need missBehind(LoadFault fault, List<Need> requests) {
        return requests.stream()
                .filter(need -> need.isMissing() && isMissOf(need, fault))
                .findFirst()
                .orElse(null);
    }

    /** The model of ld.so, for a rule that has to explain a search. */
    public Loader loader() {
        return loader;
    }

    /** One for each binary that was checked. */
    public List<Loading> loadings() {
        return all.stream().filter(loading -> loading.skip() == null).toList();
    }

    public List<Loading> skipped() {
        return all.stream().filter(loading -> loading.skip() != null).toList();
    }

    /** The binaries that were checked, and the subject's own libraries that they load. */
    public List<Node> binaries() {
        return binaries;
    }

    /** Whether only the entry points that the user named were checked. */
    public boolean hasEntryPoints() {
        return !judge.entries().isEmpty();
    }

    /** See {@link LoadJudge#possibleHosts}. */
    public List<Node> possibleHosts() {
        return judge.possibleHosts();
    }

    /** What a binary loads by itself. Closures are large, so this is worked out anew. */
    public Closure closureOf(Node binary) {
        return judge.closure(binary);
    }

    /** The library names that the subject's own files ask for and get. */
    public SortedSet<String> resolved() {
        return resolved;
    }

    /** The library names that are left to the system, or to dependencies that were not supplied. */
    public SortedSet<String> external() {
        return external;
    }

    public List<Detour> detours() {
        return detours;
    }

    /** Those that show in programs come first. */
    public List<Failure> failures() {
        return failures.stream()
                .sorted(Comparator.comparing(
                        failure -> failure.root().elf().orElseThrow().kind() != ElfKind.PROGRAM))
                .toList();
    }

    /** The requests for which ld.so finds no library. */
    public Stream<Need> notFound() {
        return failures.stream().map(Failure::miss).filter(Objects::nonNull);
    }

    public List<OpenClDriver> missingDrivers() {
        return judge.missingDrivers();
    }

    /** The binaries anywhere in the system that define a symbol. */
    public List<Node> definers(Symbols.Reference symbol) {
        return judge.definers(symbol);
    }

    /** The oldest system on which all its binaries load. The libraries that it ships itself do not count. */
    public LibcVersions oldestPlatform() {
        return LibcVersions.needing(
                versionsFromOutside.values().stream().flatMap(Set::stream).collect(Collectors.toSet()));
    }

    public LibcVersions oldestPlatformFor(Node binary) {
        return LibcVersions.needing(versionsFromOutside.getOrDefault(binary, Set.of()));
    }
}
