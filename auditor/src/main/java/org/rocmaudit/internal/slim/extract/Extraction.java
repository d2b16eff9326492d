package org.rocmaudit.internal.slim.extract;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.input.Content;
import org.rocmaudit.internal.input.Placement;
import org.rocmaudit.internal.input.image.Image;
import org.rocmaudit.internal.input.image.LayerStack;
import org.rocmaudit.internal.input.place.PlacedInput;
import org.rocmaudit.internal.input.scan.FileScanner;
import org.rocmaudit.internal.judge.Judge;
import org.rocmaudit.internal.judge.kernels.SystemView;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.model.subject.HostArchitecture;
import org.rocmaudit.internal.model.subject.Subject;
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
    private final PlacedInput input;
    private final Placement placement;
    private final ExtractOptions options;
    private final ChosenFiles chosen;
    private final Thinning thinning;
    private final ResultEntries entries;
    private final @Nullable KeptLayers below;
    private final ResultAudit audit;
    private final PackageRecords records;
    private final Changes changes = new Changes();

    private final List<String> notes = new ArrayList<>();
    private long savedBytes;

    /** The input as it is, and a judge of at least those of its files that may be taken. */
    public record Original(Subject subject, Judge judge) {}

    /**
     * Chooses the files and audits them, without writing anything.
     *
     * @param narrowed judges the input with --without and --entry applied
     */
    public Extraction(
            PlacedInput input,
            Judge narrowed,
            Original original,
            ExtractOptions options,
            Placement placement,
            FileScanner scanner) {
        if (options.form() == Destination.Form.WHEEL && !(input.source() instanceof Content.Wheel)) {
            throw new UsageException(
                    "--to names a wheel, but the input is not one; write a directory or a tarball instead");
        }
        this.input = input;
        this.placement = placement;
        this.options = options;
        SystemView system = narrowed.system();
        thinning = new Thinning(new TargetFiles(system, options.gpus()), options.thin(), options.strip(), scanner);
        chosen = new ChosenFiles(input.subject(), narrowed, options, placement, notes);
        entries = new ResultEntries(input, placement, options.latest());
        below = options.keepLayers() ? keptLayers(system) : null;
        Set<String> kept = new HashSet<>(chosen.generated().keySet());
        chosen.nodes().forEach(node -> kept.add(node.path()));
        if (options.listsChanges()) {
            noteRemovals(original.subject().tree(), kept);
        }
        boolean toWheel = options.form() == Destination.Form.WHEEL;
        records = new PackageRecords(
                new PackageRecords.Plan(original.subject(), kept, thinning, toWheel, changes, notes));
        audit = new ResultAudit(input, chosen, options, narrowed, original.judge(), notes);
    }

    private KeptLayers keptLayers(SystemView system) {
        if (!(input.source() instanceof Content.Layered layered) || options.form() != Destination.Form.IMAGE) {
            throw new UsageException("--keep-layers needs an image as the input, and --to oci:DIR:TAG");
        }
        Set<Node> forOneGpu = NeededFiles.forOtherTargets(system, TargetFiles.ofNoGpu(system));
        boolean rewrites = options.thin() || options.strip();
        return new KeptLayers(
                input,
                placement,
                layered.image().stored(),
                chosen.nodes(),
                thinning::appliesTo,
                file -> forOneGpu.contains(file)
                        || (rewrites && !file.facts().code().isEmpty()));
    }

    private void noteRemovals(FileTree whole, Set<String> kept) {
        for (Node node : whole.root().judgedDescendants()) {
            if (!kept.contains(node.path()) && entries.belongs(node)) {
                changes.note(Changes.Action.REMOVED, entries.pathOf(node));
            }
        }
    }

    /** For an input that is a directory, notes what the result cannot take from it. */
    public void noteLimitsOfDirectory(boolean isStagedPackage) {
        boolean isPartOfDirectory = input.source() instanceof Content.Unpackaged files
                ? files.isOneOfSeveral() && !(files instanceof Content.Loose || files instanceof Content.OnDemand)
                : !isStagedPackage;
        if (isPartOfDirectory && input.subject().kind() != SubjectKind.ROOTFS) {
            notes.add("took only what " + input.subject().name()
                    + " holds, and no other file of the directory around it");
        }
    }

    /** Why the result is broken; empty if it is sound. */
    public List<String> faults() {
        return audit.faults();
    }

    /** Whether more files might mend the faults. They do not give the input code for another GPU. */
    public boolean lacksFiles() {
        return !audit.lacksGpu();
    }

    public List<String> notes() {
        return notes;
    }

    /** The files to be copied whose content is damaged. */
    public List<String> unreadable() {
        return chosen.matching(Node::isUnreadable).stream()
                .map(file -> file + ": " + file.facts().problem())
                .toList();
    }

    public long files() {
        return chosen.nodes().stream().filter(Node::isFile).count()
                + chosen.generated().size()
                - records.droppedSignatures();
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
        String architecture = chosen.matching(node -> node.elf().isPresent()).stream()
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

    /** Writes the result, and throws if thinning or stripping broke a file. */
    public void writeTo(Destination destination, Workers workers) throws IOException {
        List<Node> whiteouts = chosen.matching(node -> LayerStack.isWhiteout(node.entry()));
        if (options.form() == Destination.Form.IMAGE && !whiteouts.isEmpty()) {
            throw new BadInputException(whiteouts.get(0) + " cannot be in an image, where such a name deletes a file");
        }
        Set<String> altered = destination.write(sink -> fill(sink, destination), newImage(), workers);
        altered.forEach(path -> changes.note(Changes.Action.ALTERED, path));
        if (!altered.isEmpty()) {
            notes.add("could not keep the owner, set-id bits, extended attributes or device of "
                    + Words.firstFew(altered) + "; a tarball or an image holds them");
        }
    }

    private void fill(Sink sink, Destination destination) throws IOException {
        if (options.form() == Destination.Form.WHEEL && input.source() instanceof Content.Wheel source) {
            String fileName = PosixPath.name(destination.shown());
            NewWheel wheel = new NewWheel(
                    source,
                    fileName,
                    sink,
                    changes,
                    records,
                    thinning.scanner().context().limits());
            fill(wheel);
            wheel.finish();
        } else {
            fill(sink);
        }
    }

    private void noteWhatThinningWouldSave() {
        long bytes = options.thin()
                ? 0
                : chosen.matching(Thinning::mayRewrite).stream()
                        .mapToLong(thinning.targets()::savedByThinning)
                        .sum();
        if (bytes > 0) {
            notes.add("the binaries still have " + Words.bytes(bytes) + " of code for other GPUs; --thin removes that");
        }
    }

    private void fill(Sink sink) throws IOException {
        ResultWriter.Plan plan =
                new ResultWriter.Plan(new SecondReading(input, placement), entries, chosen, thinning, below, changes);
        ResultWriter writer = new ResultWriter(plan, records, sink);
        Map<Node, FileFacts> rewritten = writer.write();
        savedBytes = writer.savedBytes();
        notes.addAll(writer.notes());
        noteWhatThinningWouldSave();
        audit.requireNoHarmFrom(rewritten);
    }
}
