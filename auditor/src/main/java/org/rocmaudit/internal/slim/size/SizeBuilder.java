package org.rocmaudit.internal.slim.size;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.rocmaudit.internal.audit.report.FindingReport;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.input.Placement;
import org.rocmaudit.internal.input.image.Image;
import org.rocmaudit.internal.input.place.Ownership;
import org.rocmaudit.internal.input.place.PlacedInput;
import org.rocmaudit.internal.judge.Judge;
import org.rocmaudit.internal.judge.kernels.SystemView;
import org.rocmaudit.internal.model.facts.CodeGroup;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.EntryType;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PackageInfo;
import org.rocmaudit.internal.model.facts.Packing;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Glob;
import org.rocmaudit.internal.slim.needs.NeededFiles;
import org.rocmaudit.internal.slim.size.SizeReport.Part;
import org.rocmaudit.internal.slim.size.SizeReport.TargetSize;

/** Adds up where a subject's bytes are. */
public final class SizeBuilder {
    private static final int MOST_FILES = 20;
    /** A directory is listed if it holds more than 1/500 of all bytes. */
    private static final int SMALLEST_SHARE = 500;

    private static final Comparator<Part> LARGEST_FIRST =
            Comparator.comparingLong(Part::bytes).reversed().thenComparing(Part::name);

    private final PlacedInput input;
    private final SystemView system;
    private final Set<Entry> present = Collections.newSetFromMap(new IdentityHashMap<>());
    private final List<Node> files = new ArrayList<>();

    /** The audit may be limited to entry points; the sizes are those of the whole input all the same. */
    public SizeBuilder(PlacedInput input, Judge judge) {
        this.input = input;
        this.system = judge.system();
        for (Node node : input.subject().tree().root().descendants()) {
            if (node.isFile() && node.origin().judged() && present.add(node.entry())) {
                files.add(node);
            }
        }
    }

    /**
     * The options of {@code size}.
     *
     * @param command the arguments with which {@code extract} would take the same input
     * @param eachGpu whether every GPU's savings are wanted
     */
    public record Options(List<GpuTarget> gpus, List<Glob> kept, List<String> command, boolean eachGpu) {}

    public SizeReport build(
            List<String> entries,
            Options question,
            Placement placement,
            List<FindingReport> findings,
            List<String> unread) {
        List<GpuTarget> gpus = question.gpus();
        FileTree tree = input.subject().tree();
        List<String> kept = question.kept().stream()
                .flatMap(glob -> placement.kept(glob, tree).stream())
                .map(Node::path)
                .toList();
        Savings savings = new Savings(system, files, kept, question.command());
        List<TargetSize> targets = targets();
        long bytes = NeededFiles.bytesOf(files);
        List<Part> deleted = input.layers().stream()
                .flatMap(this::deletedOf)
                .map(entry -> new Part(entry.path(), entry.size()))
                .toList();
        return new SizeReport(
                Report.SCHEMA,
                input.subject().name(),
                new SizeReport.Totals(files.size(), bytes, tree.shippedBytes()),
                targets,
                new SizeReport.Breakdown(
                        packages(), directories(bytes), layers(), largest(partsOf(files)), largest(deleted)),
                system.hasEntryPoints() ? unreached(entries, savings.needed(gpus)) : null,
                gpus.isEmpty() ? null : savings.of(gpus),
                question.eachGpu() ? savingsForEachGpu(targets, savings) : List.of(),
                unread,
                input.pruned(),
                findings);
    }

    private List<SizeReport.Pruning> savingsForEachGpu(List<TargetSize> targets, Savings savings) {
        return targets.stream()
                .filter(target -> !target.onlyEmbedded())
                .map(target -> GpuTarget.of(target.target()))
                .filter(target -> target.isAmd() && !target.isAmdSpirv())
                .flatMap(target -> system.table().gpusOf(target).stream())
                .distinct()
                .sorted()
                .map(gpu -> savings.of(List.of(gpu)))
                .filter(saving -> saving.unserved().isEmpty())
                .toList();
    }

    /** Empty if no file belongs to a package. */
    private List<Part> packages() {
        Ownership ownership = new Ownership(input.subject(), input.subject().filesWithInstalled());
        List<Part> packages = sumBy(
                file -> Stream.of(ownership.of(file).map(PackageInfo::name).orElse("")));
        if (packages.stream().allMatch(part -> part.name().isEmpty())) {
            return List.of();
        }
        return packages.stream()
                .map(part -> part.name().isEmpty() ? new Part("(no package)", part.bytes()) : part)
                .toList();
    }

    private List<Part> directories(long totalBytes) {
        return sumBy(SizeBuilder::directoriesOf).stream()
                .filter(part -> part.bytes() > totalBytes / SMALLEST_SHARE)
                .toList();
    }

    private static Stream<String> directoriesOf(Node file) {
        return Stream.iterate(PosixPath.parent(file.shippedPath()), path -> path.length() > 1, PosixPath::parent);
    }

    private List<Part> sumBy(Function<Node, Stream<String>> keys) {
        Map<String, Long> sums = new HashMap<>();
        for (Node file : files) {
            keys.apply(file).forEach(key -> sums.merge(key, file.entry().size(), Long::sum));
        }
        return sums.entrySet().stream()
                .map(sum -> new Part(sum.getKey(), sum.getValue()))
                .sorted(LARGEST_FIRST)
                .toList();
    }

    static List<Part> partsOf(List<Node> files) {
        return files.stream()
                .map(file -> new Part(file.shippedPath(), file.entry().size()))
                .toList();
    }

    static List<Part> largest(List<Part> parts) {
        return parts.stream()
                .filter(part -> part.bytes() > 0)
                .sorted(LARGEST_FIRST)
                .limit(MOST_FILES)
                .toList();
    }

    private List<TargetSize> targets() {
        SortedMap<String, TargetSize> sums = new TreeMap<>(GpuTarget.NAME_ORDER);
        for (Node file : files) {
            for (CodeGroup group : file.facts().code()) {
                boolean embedded = group.packing() == Packing.EMBEDDED;
                for (DeviceCode code : group.entries()) {
                    String target = code.target().processor();
                    long debugBytes = code.summary().debugBytes();
                    TargetSize size = new TargetSize(target, code.stored(), code.size(), debugBytes, embedded);
                    sums.merge(target, size, TargetSize::plus);
                }
            }
        }
        return List.copyOf(sums.values());
    }

    private List<SizeReport.LayerSize> layers() {
        return input.layers().stream()
                .filter(layer -> layer.description() != null)
                .map(layer -> new SizeReport.LayerSize(
                        String.valueOf(layer.description()),
                        layer.digest(),
                        layer.entries().stream().mapToLong(Entry::size).sum(),
                        deletedOf(layer).mapToLong(Entry::size).sum()))
                .toList();
    }

    /** The files of a layer that a later one deleted or replaced. Those that --without removed do not count. */
    private Stream<Entry> deletedOf(Image.Layer layer) {
        return layer.entries().stream()
                .filter(entry -> entry.type() == EntryType.FILE
                        && !present.contains(entry)
                        && (input.pruned() == null || !input.pruned().entries().contains(entry)));
    }

    private SizeReport.Unreached unreached(List<String> entries, NeededFiles needed) {
        Set<Entry> reached = NeededFiles.entriesOf(needed.nodes());
        List<Node> rest =
                files.stream().filter(file -> !reached.contains(file.entry())).toList();
        return new SizeReport.Unreached(entries, rest.size(), NeededFiles.bytesOf(rest), largest(partsOf(rest)));
    }
}
