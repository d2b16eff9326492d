package org.rocmaudit.internal.extract;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.rocmaudit.internal.extract.write.Sink;
import org.rocmaudit.internal.facts.Entry;
import org.rocmaudit.internal.facts.FileTree;
import org.rocmaudit.internal.facts.Node;
import org.rocmaudit.internal.facts.PosixPath;
import org.rocmaudit.internal.facts.SubjectKind;
import org.rocmaudit.internal.isa.GpuTarget;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.load.ClosureReview;
import org.rocmaudit.internal.judge.load.EntryPoint;
import org.rocmaudit.internal.judge.load.loader.Via;
import org.rocmaudit.internal.needs.NeededFiles;
import org.rocmaudit.internal.place.HostArchitecture;
import org.rocmaudit.internal.place.Subject;
import org.rocmaudit.internal.place.assemble.Assembled;
import org.rocmaudit.internal.place.assemble.Placement;
import org.rocmaudit.internal.read.Content;
import org.rocmaudit.internal.text.Words;

/** A planned extract: what it holds, what the audit says of it, and the means to write it. */
public final class Extraction {
    private static final int SET_ID = 06000;

    private final Assembled input;
    private final Placement placement;
    private final ChosenFiles selection;
    private final List<String> notes = new ArrayList<>();
    private final List<String> faults = new ArrayList<>();

    /**
     * Plans and audits.
     *
     * @param chosen the audit of the input as pruned, and limited to the entry points
     * @param whole that of the input as it is
     */
    public Extraction(Assembled input, Audit chosen, Audit whole, Choice choice, Placement placement) {
        this.input = input;
        this.placement = placement;
        selection = new ChosenFiles(chosen, choice, placement);
        notes.addAll(selection.notes());
        List<String> setId =
                sorted(node -> node.entry().mode() != Entry.NO_MODE
                                && (node.entry().mode() & SET_ID) != 0)
                        .stream()
                        .map(Node::path)
                        .toList();
        if (!setId.isEmpty()) {
            notes.add("dropped the set-id bits of " + Words.firstFew(setId));
        }
        List<String> scripts = chosen.system().loading().entries().stream()
                .map(EntryPoint::file)
                .filter(file -> !file.facts().interpreterLine().isEmpty())
                .map(Node::path)
                .toList();
        if (!scripts.isEmpty()) {
            notes.add("a script brings only its interpreter; give the modules and programs that it uses with --keep: "
                    + Words.firstFew(scripts));
        }
        audit(chosen, whole, choice);
    }

    private void audit(Audit chosen, Audit whole, Choice choice) {
        Subject source = input.subject();
        SubjectKind kind = choice.prefix() != null && source.kind().isWholeSystem() ? SubjectKind.TREE : source.kind();
        Audit result = new Audit(
                Subject.of(
                        source.name(),
                        source.control(),
                        source.surroundings().with(selection.result(), kind),
                        Set.of()),
                whole.policy());
        Set<String> paths = selection.nodes().stream().map(Node::path).collect(Collectors.toSet());
        List<Regressions.Broken> regressions = Regressions.between(whole, result, paths::contains, choice.gpus());
        if (regressions.isEmpty() && input.pruned() != null) {
            // An image is full of scripts that nobody runs, so only those of an entry count.
            List<String> users = sorted(node -> node.elf().isPresent()
                            || (chosen.isLimited()
                                    && !node.facts().interpreterLine().isEmpty()))
                    .stream()
                    .map(Node::path)
                    .toList();
            Map<String, String> pruned = new HashMap<>(source.tree().removals());
            pruned.values().removeIf(cause -> !cause.startsWith(Placement.PRUNED_BY));
            regressions = Regressions.ofRemovedFiles(whole, users, pruned, choice.gpus());
        }
        for (Regressions.Broken broken : regressions) {
            List<String> globs = broken.removedBy().stream()
                    .filter(cause -> cause.startsWith(Placement.PRUNED_BY))
                    .toList();
            faults.add(broken.path() + ": " + broken.problem()
                    + (globs.isEmpty() ? "" : " (removed by " + String.join(", ", globs) + ")"));
        }
        reviewDetours(
                result,
                paths,
                chosen.isLimited() || whole.closures().detours().stream().noneMatch(Extraction::isStale),
                choice);
        // What was wrong before is no reason to refuse a whole input, but it is for a program that was asked for.
        if (regressions.isEmpty()) {
            (chosen.isLimited() ? faults : notes).addAll(faultsOfSource(chosen, choice.gpus(), paths));
        }
    }

    private static boolean isStale(ClosureReview.Detour detour) {
        return detour.found().via() == Via.STALE_CACHE;
    }

    /** Nobody runs ldconfig in the result, and a prefix is often moved. */
    private void reviewDetours(Audit result, Set<String> paths, boolean staleIsFault, Choice choice) {
        SortedSet<String> fixedInPlace = new TreeSet<>();
        for (ClosureReview.Detour detour : result.closures().detours()) {
            Node owner = detour.found().owner();
            if (isStale(detour)) {
                (staleIsFault ? faults : notes).add(detour.name() + " would be found only after ldconfig has run");
            } else if (choice.prefix() != null
                    && owner != null
                    && paths.contains(owner.path())
                    && paths.contains(detour.found().file().path())) {
                fixedInPlace.add(owner.path());
            }
        }
        if (!fixedInPlace.isEmpty()) {
            notes.add("these find libraries by an absolute path, so the prefix may not work elsewhere: "
                    + Words.firstFew(fixedInPlace));
        }
    }

    private static List<String> faultsOfSource(Audit audit, List<GpuTarget> gpus, Set<String> paths) {
        Stream<String> loading = audit.closures().failures().stream()
                .filter(failure -> paths.contains(failure.place().path()))
                .map(failure ->
                        failure.place().shippedPath() + ": " + failure.fault().describe());
        Stream<String> drivers = audit.system().loading().missingDrivers().stream()
                .map(driver -> driver.list() + ": " + driver.name() + " not found");
        Stream<String> running = gpus.stream()
                .flatMap(gpu -> audit.on(gpu).verdicts().stream()
                        .filter(verdict -> verdict.answer().fails()
                                && paths.contains(verdict.place().path()))
                        .limit(1)
                        .map(verdict -> verdict.place().shippedPath() + " does not run on " + gpu.processor() + ": "
                                + verdict.reason()));
        return Stream.of(loading, drivers, running)
                .flatMap(lines -> lines)
                .distinct()
                .map(line -> "already in the input as it was read, " + line)
                .toList();
    }

    /** Why the result is broken; empty if it is sound. */
    public List<String> faults() {
        return faults;
    }

    public List<String> notes() {
        return notes;
    }

    /** The files to be copied whose content is damaged. */
    public List<String> unreadable() {
        return sorted(Node::isUnreadable).stream()
                .map(file -> file + ": " + file.facts().problem())
                .toList();
    }

    public long files() {
        return selection.nodes().stream().filter(node -> !node.isDirectory()).count()
                + selection.made().size();
    }

    public long bytes() {
        return NeededFiles.bytesOf(selection.nodes())
                + selection.made().values().stream()
                        .mapToLong(file -> file.content().length)
                        .sum();
    }

    /** The source's image configuration, or the least that an image needs. */
    public String imageConfiguration() {
        if (input.source() instanceof Content.Layered layered) {
            return layered.image().configuration();
        }
        String architecture = sorted(node -> node.elf().isPresent()).stream()
                .flatMap(file -> HostArchitecture.of(file.elf().orElseThrow().abi()).stream())
                .map(HostArchitecture::ociName)
                .findFirst()
                .orElse("amd64");
        return "{\"architecture\":\"" + architecture + "\",\"os\":\"linux\",\"config\":{}}";
    }

    private List<Node> sorted(Predicate<Node> test) {
        return selection.nodes().stream()
                .filter(test)
                .sorted(Comparator.comparing(Node::path))
                .toList();
    }

    /** Its path in the result, which passes through no link. */
    private String pathOf(Node node) {
        String shipped = node.shippedPath();
        boolean throughOwnLink = !shipped.equals(node.path())
                && !(input.source() instanceof Content.Wheel)
                && input.subject()
                        .tree()
                        .findEntry("/" + PosixPath.components(shipped).get(0))
                        .filter(top -> top.origin().judged())
                        .isPresent();
        return placement.unplaced(throughOwnLink ? node.path() : shipped);
    }

    /** Directories come first and links last, so that nothing is ever written through a link. */
    public void writeTo(Sink sink) throws IOException {
        List<Node> nodes = new ArrayList<>(sorted(
                node -> placement.at() == null || node.path().startsWith(PosixPath.join(placement.at(), ""))));
        SortedMap<String, Integer> directories = new TreeMap<>();
        nodes.removeIf(node -> node.isDirectory() && node.path().contains("/" + FileTree.PIP_PREFIX));
        nodes.stream().filter(Node::isDirectory).forEach(node -> directories.put(pathOf(node), mode(node, 0755)));
        Stream.concat(nodes.stream().map(this::pathOf), selection.made().keySet().stream())
                .forEach(path -> {
                    for (String above = PosixPath.parent(path);
                            above.length() > 1 && directories.putIfAbsent(above, 0755) == null; ) {
                        above = PosixPath.parent(above);
                    }
                });
        for (Map.Entry<String, Integer> directory : directories.entrySet()) {
            sink.directory(directory.getKey(), directory.getValue());
        }
        for (Map.Entry<String, ChosenFiles.Made> made : selection.made().entrySet()) {
            byte[] content = made.getValue().content();
            sink.file(made.getKey(), 0644, content.length, new ByteArrayInputStream(content));
        }
        new SecondReading(input, placement)
                .copy(nodes.stream().filter(Node::isFile).toList(), (names, content) -> {
                    Node first = names.get(0);
                    // Where the input has no modes, a binary must still start.
                    sink.file(
                            pathOf(first),
                            mode(first, first.elf().isPresent() ? 0755 : 0644),
                            first.entry().size(),
                            content);
                    for (Node other : names.subList(1, names.size())) {
                        sink.hardLink(pathOf(other), pathOf(first));
                    }
                });
        for (Node link : nodes.stream().filter(Node::isSymlink).toList()) {
            sink.symlink(pathOf(link), selection.targetOf(link));
        }
    }

    private static int mode(Node node, int usual) {
        return node.entry().mode() == Entry.NO_MODE ? usual : node.entry().mode() & ~SET_ID;
    }
}
