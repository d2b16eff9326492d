package org.rocmaudit.internal.slim.extract;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.rocmaudit.internal.audit.describe.Reasons;
import org.rocmaudit.internal.input.Content;
import org.rocmaudit.internal.input.Placement;
import org.rocmaudit.internal.input.place.PlacedInput;
import org.rocmaudit.internal.input.scan.FileScanner;
import org.rocmaudit.internal.judge.Judge;
import org.rocmaudit.internal.judge.demand.Policy;
import org.rocmaudit.internal.judge.load.ClosureReview;
import org.rocmaudit.internal.judge.load.EntryPoint;
import org.rocmaudit.internal.judge.load.loader.OpensTable;
import org.rocmaudit.internal.judge.load.loader.Via;
import org.rocmaudit.internal.judge.start.StartFailure;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.model.result.Answer;
import org.rocmaudit.internal.model.result.Cause;
import org.rocmaudit.internal.model.result.GpuUse;
import org.rocmaudit.internal.model.subject.HostArchitecture;
import org.rocmaudit.internal.model.subject.Subject;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.slim.needs.NeededFiles;
import org.rocmaudit.internal.slim.needs.TargetFiles;
import org.rocmaudit.internal.slim.thin.Thinning;
import org.rocmaudit.internal.slim.write.Destination;
import org.rocmaudit.internal.slim.write.Sink;
import org.rocmaudit.internal.support.BadInputException;

/** A planned extract: what it holds, what the audit says of it, and the means to write it. */
public final class Extraction {

    private static final Set<String> OF_ONE_MACHINE =
            Set.of("/etc/hosts", "/etc/resolv.conf", "/etc/passwd", "/etc/group");

    private final PlacedInput input;
    private final Placement placement;
    private final ChosenFiles selection;
    private final ExtractOptions choice;
    private final Thinning thinning;
    private final Judge result;
    private long saved;
    private final List<String> notes = new ArrayList<>();
    private final List<String> faults = new ArrayList<>();

    /**
     * Plans and audits.
     *
     * @param chosen the audit of the input as pruned, and limited to the entry points
     * @param whole that of the input as it is
     */
    public Extraction(
            PlacedInput input,
            Judge chosen,
            Judge whole,
            ExtractOptions choice,
            Placement placement,
            FileScanner scanner) {
        if (choice.form() == Destination.Form.WHEEL && !(input.source() instanceof Content.Wheel)) {
            throw new UsageException("only a wheel can be written as a wheel");
        }
        this.choice = choice;
        this.thinning =
                new Thinning(new TargetFiles(chosen.system(), choice.gpus()), choice.thin(), choice.strip(), scanner);
        this.input = input;
        this.placement = placement;
        selection = new ChosenFiles(chosen, choice, placement);
        notes.addAll(selection.notes());
        List<String> setId = sorted(node -> node.isFile()
                        && node.entry().mode() != Entry.NO_MODE
                        && (node.entry().mode() & ResultWriter.SET_ID) != 0)
                .stream()
                .map(Node::path)
                .toList();
        if (!setId.isEmpty()) {
            notes.add("dropped the set-id bits of " + Words.firstFew(setId));
        }
        result = auditOf(selection.result(Map.of()), whole.audit().policy());
        if (chosen.system().hasEntryPoints()) {
            noteWhatItMayLack(chosen);
        }
        audit(chosen, whole);
    }

    private void noteWhatItMayLack(Judge chosen) {
        List<String> scripts = Stream.concat(
                        chosen.system().loading().entries().stream().map(EntryPoint::file),
                        Stream.ofNullable(result.audit().startup().command()))
                .filter(file -> !file.facts().interpreterLine().isEmpty())
                .map(Node::path)
                .distinct()
                .toList();
        if (!scripts.isEmpty()) {
            notes.add("a script brings only its interpreter; give the modules and programs that it uses with --keep: "
                    + Words.firstFew(scripts));
        }
        List<String> openers = sorted(node -> OpensTable.opensUnknownLibraries(node)
                        && !chosen.system()
                                .loader()
                                .runTimeNeeds()
                                .namedByUser()
                                .contains(node))
                .stream()
                .map(Node::name)
                .toList();
        if (!openers.isEmpty()) {
            notes.add(Words.firstFew(openers) + " may open libraries that are not known here; name them with --opens "
                    + openers.get(0) + "=GLOB, or with --keep");
        }
        List<Node> personal = sorted(node -> OF_ONE_MACHINE.contains(node.path()));
        if (!personal.isEmpty() && input.subject().kind() == SubjectKind.ROOTFS) {
            notes.add("took this system's " + Words.firstFew(personal));
        }
    }

    /** For an input that is a directory, says what it holds and the result cannot. */
    public void noteLimitsOfDirectory(boolean isStagedPackage) {
        if (input.subject().kind() == SubjectKind.ROOTFS) {
            notes.add(
                    "file capabilities and other extended attributes are not read from a directory; to keep them, pack it with tar --xattrs");
        } else if (input.source() instanceof Content.Unpackaged files
                ? files.isOneOfSeveral() && !(files instanceof Content.Loose)
                : !isStagedPackage) {
            notes.add("took only what " + input.subject().name()
                    + " holds, and no other file of the directory around it");
        }
    }

    private Judge auditOf(FileTree tree, Policy policy) {
        Subject source = input.subject();
        SubjectKind kind = choice.prefix() != null && source.kind().isWholeSystem() ? SubjectKind.TREE : source.kind();
        return new Judge(
                Subject.of(
                        source.name(),
                        source.packageInfo(),
                        source.surroundings().with(tree, kind),
                        Set.of()),
                policy);
    }

    private void audit(Judge chosen, Judge whole) {
        Subject source = input.subject();
        Set<String> paths = selection.nodes().stream().map(Node::path).collect(Collectors.toSet());
        List<Regressions.Broken> regressions = Regressions.between(whole, result, paths::contains, choice.gpus());
        if (regressions.isEmpty() && input.pruned() != null) {
            // An image is full of scripts that nobody runs, so only those of an entry count.
            List<String> users = sorted(node -> node.elf().isPresent()
                            || (chosen.system().hasEntryPoints()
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
                chosen.system().hasEntryPoints()
                        || whole.audit().closures().detours().stream().noneMatch(Extraction::isStale),
                choice);
        // What was wrong before is no reason to refuse a whole input, but it is for a program that was asked for.
        if (regressions.isEmpty()) {
            (chosen.system().hasEntryPoints() ? faults : notes).addAll(faultsOfSource(chosen, choice.gpus(), paths));
        }
        StartFailure failure = result.audit().startup().failure();
        if (failure != null && choice.form() == Destination.Form.IMAGE) {
            (whole.audit().startup().failure() == null ? faults : notes)
                    .add("the image cannot start: " + failure.getMessage());
        }
        choice.gpus().stream()
                .filter(gpu -> faults.isEmpty() && !isServed(gpu))
                .forEach(gpu -> faults.add("nothing in the result serves " + gpu.processor()));
    }

    /** Kernels may also be in what was not supplied, and a runtime serves what it supports. */
    private boolean isServed(GpuTarget gpu) {
        return result.on(gpu).verdicts().stream()
                        .anyMatch(verdict -> verdict.unit().use().hasCodeToRun()
                                && !verdict.hasOwn(Cause::isMissingTarget)
                                && (verdict.unit().use() == GpuUse.KERNELS
                                        || result.audit().inventory().use() == GpuUse.RUNTIME))
                || result.on(gpu).answer() == Answer.UNKNOWN;
    }

    private static boolean isStale(ClosureReview.Detour detour) {
        return detour.found().via() == Via.STALE_CACHE;
    }

    /** Nobody runs ldconfig in the result, and a prefix is often moved. */
    private void reviewDetours(Judge result, Set<String> paths, boolean staleIsFault, ExtractOptions choice) {
        SortedSet<String> fixedInPlace = new TreeSet<>();
        for (ClosureReview.Detour detour : result.audit().closures().detours()) {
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

    private static List<String> faultsOfSource(Judge judge, List<GpuTarget> gpus, Set<String> paths) {
        Stream<String> loading = judge.audit().closures().failures().stream()
                .filter(failure -> paths.contains(failure.place().path()))
                .map(failure ->
                        failure.place().shippedPath() + ": " + failure.fault().describe());
        Stream<String> drivers = judge.system().loading().missingDrivers().stream()
                .map(driver -> driver.list() + ": " + driver.name() + " not found");
        Stream<String> running = gpus.stream()
                .flatMap(gpu -> judge.on(gpu).verdicts().stream()
                        .filter(verdict -> verdict.answer().fails()
                                && paths.contains(verdict.place().path()))
                        .limit(1)
                        .map(verdict -> verdict.place().shippedPath() + " does not run on " + gpu.processor() + ": "
                                + Reasons.of(verdict)));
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
                - saved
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

    /** Rewritten files are judged again before the result gets its name. */
    public void writeTo(Sink sink) throws IOException {
        ResultWriter writer = new ResultWriter(input, placement, selection, thinning, sink);
        Map<Node, FileFacts> rewritten = writer.write();
        saved = writer.saved();
        notes.addAll(writer.notes());
        if (!rewritten.isEmpty()) {
            List<Regressions.Broken> broken = Regressions.between(
                    result, auditOf(selection.result(rewritten), result.audit().policy()), any -> true, choice.gpus());
            if (!broken.isEmpty()) {
                throw new BadInputException("once rewritten, " + broken.get(0).path() + " "
                        + broken.get(0).problem());
            }
        }
    }
}
