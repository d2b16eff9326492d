package org.rocmaudit.internal.slim.extract;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.audit.describe.Reasons;
import org.rocmaudit.internal.input.Content;
import org.rocmaudit.internal.input.Placement;
import org.rocmaudit.internal.input.image.Image;
import org.rocmaudit.internal.input.image.LayerStack;
import org.rocmaudit.internal.input.place.PlacedInput;
import org.rocmaudit.internal.input.scan.FileScanner;
import org.rocmaudit.internal.judge.Judge;
import org.rocmaudit.internal.judge.demand.Policy;
import org.rocmaudit.internal.judge.kernels.SystemView;
import org.rocmaudit.internal.judge.load.ClosureReview;
import org.rocmaudit.internal.judge.load.OpenClDriver;
import org.rocmaudit.internal.judge.load.loader.OpensTable;
import org.rocmaudit.internal.judge.load.loader.Via;
import org.rocmaudit.internal.judge.start.StartFailure;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.model.result.Answer;
import org.rocmaudit.internal.model.result.Cause;
import org.rocmaudit.internal.model.result.GpuUse;
import org.rocmaudit.internal.model.result.SubjectVerdict;
import org.rocmaudit.internal.model.result.Verdict;
import org.rocmaudit.internal.model.subject.HostArchitecture;
import org.rocmaudit.internal.model.subject.Subject;
import org.rocmaudit.internal.model.subject.Surroundings;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.slim.needs.NeededFiles;
import org.rocmaudit.internal.slim.needs.TargetFiles;
import org.rocmaudit.internal.slim.thin.Thinning;
import org.rocmaudit.internal.slim.write.Destination;
import org.rocmaudit.internal.slim.write.NewImage;
import org.rocmaudit.internal.slim.write.Sink;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Names;
import org.rocmaudit.internal.support.bytes.Digest;
import org.rocmaudit.internal.support.process.Workers;

/** One run of {@code extract}: chooses the files, audits that choice, and writes it. */
public final class Extraction {
    private static final Set<String> MACHINE_SPECIFIC_FILES =
            Set.of("/etc/hosts", "/etc/resolv.conf", "/etc/passwd", "/etc/group");

    private final PlacedInput input;
    private final Placement placement;
    private final ExtractOptions options;
    private final ChosenFiles chosen;
    private final Thinning thinning;
    private final ResultEntries entries;
    private final @Nullable KeptLayers below;
    private final Changes changes = new Changes();
    /** Judges the chosen files as they are before thinning. */
    private final Judge planned;

    private final List<String> notes = new ArrayList<>();
    private final List<String> faults = new ArrayList<>();
    private long savedBytes;

    /**
     * Chooses the files and audits them, without writing anything.
     *
     * @param narrowed judges the input with --without and --entry applied
     * @param whole judges the input as it is
     */
    public Extraction(
            PlacedInput input,
            Judge narrowed,
            Judge whole,
            ExtractOptions options,
            Placement placement,
            FileScanner scanner) {
        if (options.form() == Destination.Form.WHEEL && !(input.source() instanceof Content.Wheel)) {
            throw new UsageException("only a wheel can be written as a wheel");
        }
        this.input = input;
        this.placement = placement;
        this.options = options;
        SystemView system = narrowed.system();
        thinning = new Thinning(new TargetFiles(system, options.gpus()), options.thin(), options.strip(), scanner);
        chosen = new ChosenFiles(input.subject(), narrowed, options, placement, notes);
        entries = new ResultEntries(input, placement, options.latest());
        below = options.keepLayers() ? keptLayers(system) : null;
        noteRemovals(whole.system().tree());
        planned = judgeResult(Map.of(), whole.audit().policy());
        if (system.hasEntryPoints()) {
            noteLimitsOfEntries(system);
        }
        audit(narrowed, whole);
    }

    private KeptLayers keptLayers(SystemView system) {
        if (!(input.source() instanceof Content.Layered layered) || options.form() != Destination.Form.IMAGE) {
            throw new UsageException("--keep-layers needs an image as the input, and --to oci:DIR:TAG");
        }
        Set<Node> forOneGpu = NeededFiles.forOtherTargets(system, TargetFiles.ofNoGpu(system));
        boolean rewrites = options.thin() || options.strip();
        return new KeptLayers(
                input,
                layered.image().stored(),
                chosen.nodes(),
                thinning::appliesTo,
                file -> forOneGpu.contains(file)
                        || (rewrites && !file.facts().code().isEmpty()));
    }

    private void noteRemovals(FileTree whole) {
        Set<String> kept = new HashSet<>(chosen.generated().keySet());
        chosen.nodes().forEach(node -> kept.add(node.path()));
        for (Node node : whole.root().descendants()) {
            if (node.origin().judged() && !kept.contains(node.path()) && entries.belongs(node)) {
                changes.note(Changes.Action.REMOVED, entries.pathOf(node));
            }
        }
    }

    private static boolean isScript(Node file) {
        return !file.facts().interpreterLine().isEmpty();
    }

    /** Notes where following the entry points may take too little, or files that belong to one machine. */
    private void noteLimitsOfEntries(SystemView system) {
        List<Node> started = new ArrayList<>();
        system.loading().entries().forEach(entry -> started.add(entry.file()));
        Node command = planned.audit().startup().program();
        if (command != null) {
            started.add(command);
        }
        List<String> scripts = started.stream()
                .filter(Extraction::isScript)
                .map(Node::path)
                .distinct()
                .toList();
        if (!scripts.isEmpty()) {
            notes.add("a script brings only its interpreter; give the modules and programs that it uses with --keep: "
                    + Words.firstFew(scripts));
        }
        List<String> openers = chosenFiles(OpensTable::opensUnknownLibraries).stream()
                .filter(node -> !system.loader().runTimeNeeds().namedByUser().contains(node))
                .map(Node::name)
                .toList();
        if (!openers.isEmpty()) {
            notes.add(Words.firstFew(openers) + " may open libraries that are not known here; name them with --opens "
                    + openers.get(0) + "=GLOB, or with --keep");
        }
        List<Node> machineSpecific = chosenFiles(node -> MACHINE_SPECIFIC_FILES.contains(node.path()));
        if (!machineSpecific.isEmpty() && input.subject().kind() == SubjectKind.ROOTFS) {
            notes.add("took this system's " + Words.firstFew(machineSpecific));
        }
    }

    /** For an input that is a directory, notes what the result cannot take from it. */
    public void noteLimitsOfDirectory(boolean isStagedPackage) {
        boolean isPartOfDirectory = input.source() instanceof Content.Unpackaged files
                ? files.isOneOfSeveral() && !(files instanceof Content.Loose)
                : !isStagedPackage;
        if (isPartOfDirectory && input.subject().kind() != SubjectKind.ROOTFS) {
            notes.add("took only what " + input.subject().name()
                    + " holds, and no other file of the directory around it");
        }
    }

    private Judge judgeResult(Map<Node, FileFacts> rewritten, Policy policy) {
        Subject source = input.subject();
        SubjectKind kind = options.prefix() != null && source.kind().isWholeSystem() ? SubjectKind.TREE : source.kind();
        Surroundings surroundings = source.surroundings().with(chosen.asTree(rewritten), kind);
        return Judge.of(Subject.of(source.name(), source.packageInfo(), surroundings, Set.of()), policy);
    }

    private void audit(Judge narrowed, Judge whole) {
        boolean hasEntries = narrowed.system().hasEntryPoints();
        Set<String> paths = chosen.nodes().stream().map(Node::path).collect(Collectors.toSet());
        List<Regressions.Broken> regressions = Regressions.between(whole, planned, paths::contains, options.gpus());
        if (regressions.isEmpty() && input.pruned() != null) {
            // An image is full of scripts that nobody runs, so scripts count only when --entry chose them.
            List<Node> runnable = chosenFiles(node -> node.elf().isPresent() || (hasEntries && isScript(node)));
            regressions =
                    Regressions.ofPrunedFiles(whole.system(), input.subject().tree(), runnable, options.gpus());
        }
        for (Regressions.Broken broken : regressions) {
            String blame =
                    broken.prunedBy().isEmpty() ? "" : " (removed by " + String.join(", ", broken.prunedBy()) + ")";
            faults.add(broken.path() + ": " + broken.problem() + blame);
        }
        // A fault that the input already had is no reason to refuse a whole input, but it is for a named program.
        List<String> inherited = hasEntries ? faults : notes;
        boolean wasStale = whole.audit().closures().detours().stream().anyMatch(Extraction::needsLdconfig);
        reviewDetours(paths, wasStale ? inherited : faults);
        if (regressions.isEmpty()) {
            for (String fault : faultsOfInput(narrowed, paths)) {
                inherited.add("already in the input as it was read, " + fault);
            }
        }
        StartFailure failure = planned.audit().startup().failure();
        if (failure != null && options.form() == Destination.Form.IMAGE) {
            boolean startedBefore = whole.audit().startup().failure() == null;
            (startedBefore ? faults : notes).add("the image cannot start: " + failure.getMessage());
        }
        for (GpuTarget gpu : options.gpus()) {
            if (faults.isEmpty() && !isServed(gpu)) {
                faults.add("nothing in the result serves " + gpu.processor());
            }
        }
    }

    /** An unknown answer passes, as the kernels may be in a library that was not supplied. So does a bare runtime. */
    private boolean isServed(GpuTarget gpu) {
        SubjectVerdict onGpu = planned.on(gpu);
        boolean isBareRuntime = planned.audit().inventory().use() == GpuUse.RUNTIME;
        for (Verdict verdict : onGpu.verdicts()) {
            GpuUse use = verdict.unit().use();
            boolean counts = use == GpuUse.KERNELS || (isBareRuntime && use.hasCodeToRun());
            if (counts && !verdict.hasOwn(Cause::isMissingTarget)) {
                return true;
            }
        }
        return onGpu.answer() == Answer.UNKNOWN;
    }

    private static boolean needsLdconfig(ClosureReview.Detour detour) {
        return detour.found().via() == Via.STALE_CACHE;
    }

    /** Reports fragile library lookups: nobody runs ldconfig in the result, and a prefix is often moved. */
    private void reviewDetours(Set<String> paths, List<String> ldconfigMessages) {
        SortedSet<String> unmovable = new TreeSet<>();
        for (ClosureReview.Detour detour : planned.audit().closures().detours()) {
            Node owner = detour.found().owner();
            if (needsLdconfig(detour)) {
                ldconfigMessages.add(detour.name() + " would be found only after ldconfig has run");
            } else if (options.prefix() != null
                    && owner != null
                    && paths.contains(owner.path())
                    && paths.contains(detour.found().file().path())) {
                unmovable.add(owner.path());
            }
        }
        if (!unmovable.isEmpty()) {
            notes.add("these find libraries by an absolute path, so the prefix may not work elsewhere: "
                    + Words.firstFew(unmovable));
        }
    }

    private Set<String> faultsOfInput(Judge judge, Set<String> paths) {
        Set<String> lines = new LinkedHashSet<>();
        for (ClosureReview.Failure failure : judge.audit().closures().failures()) {
            if (paths.contains(failure.place().path())) {
                lines.add(failure.place().shippedPath() + ": " + failure.fault().describe());
            }
        }
        for (OpenClDriver driver : judge.system().loading().missingDrivers()) {
            lines.add(driver.icdFile() + ": " + driver.name() + " not found");
        }
        for (GpuTarget gpu : options.gpus()) {
            for (Verdict verdict : judge.on(gpu).verdicts()) {
                Node place = verdict.place();
                if (verdict.answer().fails() && paths.contains(place.path())) {
                    lines.add(place.shippedPath() + " does not run on " + gpu.processor() + ": " + Reasons.of(verdict));
                    break;
                }
            }
        }
        return lines;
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
        return chosenFiles(Node::isUnreadable).stream()
                .map(file -> file + ": " + file.facts().problem())
                .toList();
    }

    public long files() {
        return chosen.nodes().stream().filter(node -> !node.isDirectory()).count()
                + chosen.generated().size();
    }

    public long bytes() {
        long generated = chosen.generated().values().stream()
                .mapToLong(file -> file.content().length)
                .sum();
        return NeededFiles.bytesOf(chosen.nodes()) + generated - savedBytes;
    }

    public Changes changes() {
        return changes;
    }

    /** An input that is no image gets the least configuration that an image needs. */
    private NewImage newImage() {
        if (input.source() instanceof Content.Layered layered) {
            Image image = layered.image();
            // The old format of docker save has no manifest, and there an image goes by its configuration's digest.
            String digest = requireNonNullElse(
                    image.manifestDigest(),
                    Digest.sha256(Names.encode(image.configuration())).toString());
            return new NewImage(
                    image.configuration(),
                    image.annotations(),
                    options.asCommand(),
                    digest,
                    options.latest(),
                    blobs -> below == null ? List.of() : below.writeTo(blobs, entries::clamped));
        }
        String architecture = chosenFiles(node -> node.elf().isPresent()).stream()
                .flatMap(file -> HostArchitecture.of(file.elf().orElseThrow().abi()).stream())
                .map(HostArchitecture::ociName)
                .findFirst()
                .orElse("amd64");
        String configuration = "{\"architecture\":\"" + architecture + "\",\"os\":\"linux\",\"config\":{}}";
        return new NewImage(
                configuration,
                Map.of(),
                options.asCommand(),
                "a " + Words.label(input.subject().kind()),
                options.latest(),
                blobs -> List.of());
    }

    private List<Node> chosenFiles(Predicate<Node> test) {
        return chosen.nodes().stream()
                .filter(test)
                .sorted(Comparator.comparing(Node::path))
                .toList();
    }

    /** Writes the result, and throws if thinning or stripping broke a file. */
    public void writeTo(Destination destination, Workers workers) throws IOException {
        List<Node> whiteouts = chosenFiles(node -> LayerStack.isWhiteout(node.entry()));
        if (options.form() == Destination.Form.IMAGE && !whiteouts.isEmpty()) {
            throw new BadInputException(whiteouts.get(0) + " cannot be in an image, where such a name deletes a file");
        }
        Set<String> altered = destination.write(this::fill, newImage(), workers);
        altered.forEach(path -> changes.note(Changes.Action.ALTERED, path));
        if (!altered.isEmpty()) {
            notes.add("could not keep the owner, set-id bits, extended attributes or device of "
                    + Words.firstFew(altered) + "; a tarball or an image holds them");
        }
    }

    private void fill(Sink sink) throws IOException {
        ResultWriter.Plan plan =
                new ResultWriter.Plan(new SecondReading(input, placement), entries, chosen, thinning, below, changes);
        ResultWriter writer =
                new ResultWriter(plan, new PackageRecords(input.subject(), chosen.nodes(), thinning), sink);
        Map<Node, FileFacts> rewritten = writer.write();
        savedBytes = writer.savedBytes();
        notes.addAll(writer.notes());
        if (!rewritten.isEmpty()) {
            Judge written = judgeResult(rewritten, planned.audit().policy());
            List<Regressions.Broken> broken = Regressions.between(planned, written, path -> true, options.gpus());
            if (!broken.isEmpty()) {
                Regressions.Broken first = broken.get(0);
                throw new BadInputException("once rewritten, " + first.path() + " " + first.problem());
            }
        }
    }
}
