package org.rocmaudit.internal.judge.kernels;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.rocmaudit.internal.facts.CodeGroup;
import org.rocmaudit.internal.facts.ElfFacts;
import org.rocmaudit.internal.facts.FileTree;
import org.rocmaudit.internal.facts.Node;
import org.rocmaudit.internal.facts.TensileIndex;
import org.rocmaudit.internal.isa.Feature;
import org.rocmaudit.internal.isa.GpuTarget;
import org.rocmaudit.internal.judge.kernels.runtime.GpuRuntime;
import org.rocmaudit.internal.text.Words;

/** The kernels that rocBLAS, hipBLASLt or hipSPARSELt load from a directory: for each GPU an index, and what that names. */
public final class TensileDirectory {
    private static final String MERGED = "";

    /** hipBLASLt's, which some builds make for one target only. */
    private static final String TRANSFORM_HELPER = "hipblasltTransform.hsaco";

    private static final String HELPERS = "Kernels.so-";

    private final String path;
    private final Shelf top;
    private final Map<String, Shelf> perProcessor = new TreeMap<>();
    private final List<Node> files;
    private final List<CodeGroup> code;

    /** The files of one directory, by the names under which the library opens them. */
    private static final class Shelf {
        private final Map<String, Node> byName = new HashMap<>();
        private final SortedMap<String, String> indexNames = new TreeMap<>(GpuTarget.NAME_ORDER);
        private final List<CodeGroup> code;

        Shelf(Node directory, FileTree tree) {
            List<CodeGroup> groups = new ArrayList<>();
            for (Node entry : directory.children()) {
                Node file = entry.isSymlink() ? tree.find(entry.path()).orElse(entry) : entry;
                if (file.isFile()) {
                    byName.put(entry.name(), file);
                    TensileIndex.processorOf(entry.name())
                            .ifPresent(processor -> indexNames.merge(processor, entry.name(), Shelf::triedFirst));
                    groups.addAll(
                            isTensiles(entry.name())
                                            || (!entry.name().equals(TRANSFORM_HELPER)
                                                    && file.facts().code().stream()
                                                            .allMatch(Shelf::isForOneTarget))
                                    ? file.facts().code()
                                    : List.of());
                }
            }
            code = GpuFile.distinctGroups(groups);
        }

        /** hipBLASLt keeps a helper for all targets here, which says nothing of the ones that it has kernels for. */
        private static boolean isForOneTarget(CodeGroup group) {
            return GpuFile.processors(group.entries()).size() == 1;
        }

        /** MessagePack before YAML, then the lazy index, which sorts last. */
        private static String triedFirst(String one, String other) {
            return Collections.max(
                    List.of(one, other),
                    Comparator.comparing((String name) -> name.contains(".dat")).thenComparing(name -> name));
        }

        /** Helper kernels that no index names. A build that has them has them for every target. */
        Stream<String> missingHelpers(String processor) {
            List<String> helpers = byName.keySet().stream()
                    .filter(name -> name.startsWith(HELPERS + "000-gfx"))
                    .toList();
            String own = HELPERS + "000-" + processor;
            boolean fine = helpers.isEmpty()
                    || helpers.stream().anyMatch(name -> name.startsWith(own) || name.contains("generic"));
            return fine ? Stream.empty() : Stream.of(own + ".hsaco");
        }

        boolean has(String name) {
            Node file = byName.get(name);
            return file != null && (file.entry().size() > 0 || file.isUnreadable());
        }
    }

    private TensileDirectory(String path, Node directory, FileTree tree) {
        this.path = path;
        top = new Shelf(directory, tree);
        for (Node entry : directory.children()) {
            if (entry.name().startsWith("gfx")) {
                tree.find(entry.path())
                        .filter(Node::isDirectory)
                        .ifPresent(below -> perProcessor.put(entry.name(), new Shelf(below, tree)));
            }
        }
        files = shelves()
                .flatMap(shelf -> shelf.byName.values().stream())
                .distinct()
                .sorted(Comparator.comparing(Node::name))
                .toList();
        code = GpuFile.distinctGroups(
                shelves().flatMap(shelf -> shelf.code.stream()).toList());
    }

    /** Empty where that is no directory, or holds no file of Tensile's. */
    static Optional<TensileDirectory> at(String path, FileTree tree) {
        return tree.find(path)
                .filter(directory -> path.startsWith("/") && directory.isDirectory())
                .map(directory -> new TensileDirectory(path, directory, tree))
                .filter(found -> found.shelves()
                        .anyMatch(shelf -> shelf.byName.keySet().stream().anyMatch(TensileDirectory::isTensiles)));
    }

    public static boolean isTensiles(String name) {
        return name.startsWith(ElfFacts.TENSILE_INDEX) || name.startsWith(HELPERS);
    }

    private Stream<Shelf> shelves() {
        return Stream.concat(Stream.of(top), perProcessor.values().stream());
    }

    List<Node> files() {
        return files;
    }

    List<CodeGroup> code() {
        return code;
    }

    /** The targets that have an index of their own. */
    public List<String> indexed() {
        return shelves()
                .flatMap(shelf -> shelf.indexNames.keySet().stream())
                .filter(name -> !name.equals(MERGED))
                .distinct()
                .sorted(GpuTarget.NAME_ORDER)
                .toList();
    }

    /** The library opens the processor's own index or the merged one, and never a generic target's. */
    Optional<Obstacle> obstacle(Node library, GpuTarget gpu, GpuRuntime runtime) {
        GpuTarget opened = shelf(gpu.processor()).indexNames.containsKey(gpu.processor())
                ? gpu
                : indexed().stream()
                        .filter(name -> runtime.runsSibling(name, gpu.processor()))
                        .findFirst()
                        .map(gpu::withProcessor)
                        .orElse(gpu);
        Shelf shelf = shelf(opened.processor());
        String indexName = shelf.indexNames.getOrDefault(opened.processor(), shelf.indexNames.getOrDefault(MERGED, ""));
        Node index = shelf.byName.get(indexName);
        Fit fit = Fit.ofAlternatives(index == null ? List.of() : shelf.code, gpu, runtime);
        String lacks = "its Tensile directory " + path + " lacks ";
        if (index == null || (fit.isAbsent() && placeholders(index).isEmpty())) {
            return Optional.of(new Obstacle(library, Obstacle.Cause.SIDECAR_LACKS, lacks + gpu.processor()));
        }
        if (indexName.contains(".dat") && index.facts().tensileIndex() == null && !index.isUnreadable()) {
            String detail =
                    indexName + " in " + path + " is a link to a file of another name, and was not read as an index";
            return Optional.of(new Obstacle(library, Obstacle.Cause.SIDECAR_LACKS, detail));
        }
        List<String> missing = placeholders(index).stream()
                .flatMap(name -> missing(name, shelf, opened, runtime))
                .toList();
        if (!missing.isEmpty()) {
            String detail = lacks + Words.count(missing.size(), "file") + " that the index for " + opened.processor()
                    + " names, such as " + missing.get(0);
            return Optional.of(new Obstacle(library, Obstacle.Cause.SIDECAR_LACKS, detail, missing));
        }
        List<String> helpers = placeholders(index).isEmpty()
                ? List.of()
                : shelf.missingHelpers(opened.processor()).toList();
        if (!helpers.isEmpty()) {
            return Optional.of(new Obstacle(library, Obstacle.Cause.SIDECAR_LACKS, lacks + helpers.get(0), helpers));
        }
        Optional<String> refusal = shelf.code.stream()
                .filter(group -> GpuFile.processors(group.entries()).contains(opened.processor()))
                .flatMap(group -> Stream.ofNullable(runtime.pick(group, gpu).refusal()))
                .findFirst()
                .or(() -> fit.refused().values().stream().findFirst());
        if (refusal.isPresent()) {
            return Optional.of(new Obstacle(
                    library, Obstacle.Cause.RUNTIME_REFUSES_CODE, refusal.get() + ", which " + path + " holds"));
        }
        return fit.damaged()
                ? Optional.of(new Obstacle(
                        library, Obstacle.Cause.DAMAGED, "code for " + gpu.processor() + " in " + path + " is damaged"))
                : Optional.empty();
    }

    /** A subdirectory named after the processor takes the directory's place. One such as gfx1250v0 counts too. */
    private Shelf shelf(String processor) {
        return perProcessor.entrySet().stream()
                .filter(each -> each.getKey().equals(processor) || each.getKey().startsWith(processor + "v"))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(top);
    }

    private static List<String> placeholders(Node index) {
        TensileIndex parsed = index.facts().tensileIndex();
        return parsed == null ? List.of() : parsed.placeholders();
    }

    /** Each part needs its selection logic, and its code: assembled as .co, or compiled for a target as .hsaco. */
    private static Stream<String> missing(String part, Shelf shelf, GpuTarget gpu, GpuRuntime runtime) {
        String mode = gpu.xnack() == Feature.ON ? "-xnack+" : "-xnack-";
        String compiled = part.endsWith(gpu.processor()) ? part : part + "_" + gpu.processor();
        boolean hasCode = Stream.of(part + ".co", part + mode + ".co", compiled + ".hsaco", compiled + mode + ".hsaco")
                .flatMap(name -> Stream.ofNullable(shelf.byName.get(name)))
                .anyMatch(file -> file.isUnreadable()
                        || !Fit.ofAlternatives(file.facts().code(), gpu, runtime)
                                .isAbsent());
        boolean hasLogic = shelf.has(part + ".dat") || shelf.has(part + ".dat.zlib");
        return Stream.concat(
                hasLogic ? Stream.empty() : Stream.of(part + ".dat"),
                hasCode
                        ? Stream.empty()
                        : Stream.of(part.endsWith(gpu.processor()) ? part + ".co" : compiled + ".hsaco"));
    }
}
