package org.rocmaudit.internal.slim.size;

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
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.EntryType;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PackageInfo;
import org.rocmaudit.internal.model.facts.Packing;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Glob;
import org.rocmaudit.internal.slim.needs.NeededFiles;

/** Adds up where a subject's bytes are. */
public final class SizeBuilder {
    private static final int MOST_FILES = 20;
    /** A directory is listed if it has at least this part of the whole. */
    private static final int SMALLEST_SHARE = 500;

    private final PlacedInput input;
    private final Judge judge;
    private final Set<Entry> present = Collections.newSetFromMap(new IdentityHashMap<>());
    private final List<Node> files;

    /** The audit may be limited to entry points; the sizes are those of the whole input all the same. */
    public SizeBuilder(PlacedInput input, Judge judge) {
        this.input = input;
        this.judge = judge;
        files = input.subject().tree().root().descendants().stream()
                .filter(node -> node.isFile() && node.origin().judged() && present.add(node.entry()))
                .toList();
    }

    /**
     * What the user asks.
     *
     * @param command the words that an extract needs in order to take the same input
     * @param eachGpu whether every GPU's savings are wanted
     */
    public record Question(List<GpuTarget> gpus, List<Glob> kept, List<String> command, boolean eachGpu) {}

    public SizeReport build(
            List<String> entries,
            Question question,
            Placement placement,
            List<FindingReport> findings,
            List<String> unread) {
        List<GpuTarget> gpus = question.gpus();
        List<String> kept = question.kept().stream()
                .flatMap(glob -> placement.kept(glob, input.subject().tree()).stream())
                .map(Node::path)
                .toList();
        Savings savings = new Savings(judge, files, kept, question.command());
        List<SizeReport.TargetSize> targets = targets();
        Stream<GpuTarget> choices = targets.stream()
                .filter(target -> question.eachGpu() && !target.onlyEmbedded())
                .map(target -> GpuTarget.of(target.target()))
                .filter(target -> target.isAmd() && !target.isAmdSpirv())
                .flatMap(target -> judge.system().table().gpusOf(target).stream())
                .distinct()
                .sorted();
        Ownership ownership = new Ownership(input.subject());
        List<SizeReport.Part> packages =
                sum(file -> Stream.of(ownership.of(file).map(PackageInfo::name).orElse("")));
        long bytes = NeededFiles.bytesOf(files);
        NeededFiles needed = judge.system().hasEntryPoints() ? savings.needed(gpus) : null;
        return new SizeReport(
                Report.SCHEMA,
                input.subject().name(),
                new SizeReport.Totals(
                        files.size(), bytes, input.subject().tree().shippedBytes()),
                targets,
                new SizeReport.Breakdown(
                        packages.stream().allMatch(part -> part.name().isEmpty())
                                ? List.of()
                                : packages.stream()
                                        .map(part -> part.name().isEmpty()
                                                ? new SizeReport.Part("(no package)", part.bytes())
                                                : part)
                                        .toList(),
                        sum(SizeBuilder::directoriesOf).stream()
                                .filter(part -> part.bytes() > bytes / SMALLEST_SHARE)
                                .toList(),
                        layers(),
                        largest(files.stream()
                                .map(file -> new SizeReport.Part(
                                        file.shippedPath(), file.entry().size()))),
                        largest(input.layers().stream()
                                .flatMap(this::deletedOf)
                                .map(entry -> new SizeReport.Part(entry.path(), entry.size())))),
                needed == null ? null : unreached(entries, needed),
                gpus.isEmpty() ? null : savings.of(gpus),
                choices.map(gpu -> savings.of(List.of(gpu)))
                        .filter(choice -> choice.unserved().isEmpty())
                        .toList(),
                unread,
                input.pruned(),
                findings);
    }

    private static Stream<String> directoriesOf(Node file) {
        return Stream.iterate(PosixPath.parent(file.shippedPath()), path -> path.length() > 1, PosixPath::parent);
    }

    private List<SizeReport.Part> sum(Function<Node, Stream<String>> keys) {
        Map<String, Long> sums = new HashMap<>();
        files.forEach(file ->
                keys.apply(file).forEach(key -> sums.merge(key, file.entry().size(), Long::sum)));
        return bySize(sums.entrySet().stream().map(each -> new SizeReport.Part(each.getKey(), each.getValue())))
                .toList();
    }

    private static Stream<SizeReport.Part> bySize(Stream<SizeReport.Part> parts) {
        return parts.sorted(
                Comparator.comparingLong(SizeReport.Part::bytes).reversed().thenComparing(SizeReport.Part::name));
    }

    static List<SizeReport.Part> largest(Stream<SizeReport.Part> parts) {
        return bySize(parts.filter(part -> part.bytes() > 0)).limit(MOST_FILES).toList();
    }

    private List<SizeReport.TargetSize> targets() {
        SortedMap<String, SizeReport.TargetSize> sums = new TreeMap<>(GpuTarget.NAME_ORDER);
        files.stream()
                .flatMap(file -> file.facts().code().stream())
                .forEach(group -> group.entries()
                        .forEach(code -> sums.merge(
                                code.target().processor(),
                                new SizeReport.TargetSize(
                                        code.target().processor(),
                                        code.stored(),
                                        code.size(),
                                        code.summary().debugBytes(),
                                        group.packing() == Packing.EMBEDDED),
                                (one, other) -> new SizeReport.TargetSize(
                                        one.target(),
                                        one.storedBytes() + other.storedBytes(),
                                        one.inflatedBytes() + other.inflatedBytes(),
                                        one.debugBytes() + other.debugBytes(),
                                        one.onlyEmbedded() && other.onlyEmbedded()))));
        return List.copyOf(sums.values());
    }

    private List<SizeReport.LayerSize> layers() {
        return input.layers().stream()
                .filter(layer -> layer.description() != null)
                .map(layer -> new SizeReport.LayerSize(
                        String.valueOf(layer.description()),
                        layer.entries().stream().mapToLong(Entry::size).sum(),
                        deletedOf(layer).mapToLong(Entry::size).sum()))
                .toList();
    }

    private Stream<Entry> deletedOf(Image.Layer layer) {
        return layer.entries().stream()
                .filter(entry -> entry.type() == EntryType.FILE
                        && !present.contains(entry)
                        && (input.pruned() == null || !input.pruned().entries().contains(entry)));
    }

    private SizeReport.Unreached unreached(List<String> entries, NeededFiles needed) {
        Set<Entry> reached = Savings.entriesOf(needed.nodes());
        List<Node> rest =
                files.stream().filter(file -> !reached.contains(file.entry())).toList();
        return new SizeReport.Unreached(
                entries,
                rest.size(),
                NeededFiles.bytesOf(rest),
                largest(rest.stream()
                        .map(file -> new SizeReport.Part(
                                file.shippedPath(), file.entry().size()))));
    }
}
