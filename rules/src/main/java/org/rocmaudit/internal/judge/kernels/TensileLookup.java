package org.rocmaudit.internal.judge.kernels;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.judge.kernels.runtime.GpuRuntime;
import org.rocmaudit.internal.judge.load.KernelFiles;
import org.rocmaudit.internal.model.facts.NameHashes;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.TensileIndex;
import org.rocmaudit.internal.model.result.Obstacle;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Words;

/** Opens in a Tensile directory what a library would open on one GPU. */
final class TensileLookup {
    private final Node library;
    private final TensileDirectory directory;
    private final GpuTarget gpu;
    private final GpuRuntime runtime;

    /** The GPU whose files it opens, which under a patched runtime may be a sibling. */
    private final GpuTarget opened;

    private final TensileFolder shelf;
    private final String indexName;
    private final @Nullable Node index;
    private final List<String> parts;

    TensileLookup(Node library, TensileDirectory directory, GpuTarget gpu, GpuRuntime runtime) {
        this.library = library;
        this.directory = directory;
        this.gpu = gpu;
        this.runtime = runtime;
        opened = directory.shelfFor(gpu).indexed().anyMatch(gpu.processor()::equals)
                ? gpu
                : directory.indexed().stream()
                        .filter(name -> runtime.runsSibling(name, gpu.processor()))
                        .findFirst()
                        .map(gpu::withProcessor)
                        .orElse(gpu);
        shelf = directory.shelfFor(opened);
        indexName = shelf.indexName(opened.processor()).orElse("");
        index = shelf.file(indexName).orElse(null);
        parts = index == null ? List.of() : partsOf(index);
    }

    private static List<String> partsOf(Node file) {
        TensileIndex parsed = file.facts().tensileIndex();
        return parsed == null ? List.of() : parsed.parts();
    }

    boolean findsOnlyFallbacks() {
        return !parts.isEmpty() && parts.stream().allMatch(TensileLookup::isFallback);
    }

    private static boolean isFallback(String part) {
        return part.contains("_fallback");
    }

    /** The first thing that stops every matrix product, or else the shared files that fall short. */
    List<Obstacle> obstacles() {
        SelectedCode fit = SelectedCode.ofAlternatives(index == null ? List.of() : shelf.code(), gpu, runtime);
        if (index == null || (fit.isAbsent() && parts.isEmpty())) {
            return List.of(lacks(
                    gpu.processor() + (shelf == directory.top() ? "" : ", and hides the directory above it"),
                    List.of()));
        }
        if (indexName.contains(".dat") && index.facts().tensileIndex() == null && !index.isUnreadable()) {
            String detail = indexName + " in " + shelf.path()
                    + " is a link to a file of another name, and was not read as an index";
            return List.of(new Obstacle(library, Obstacle.Cause.SIDECAR_LACKS, detail));
        }
        return missingParts()
                .or(this::missingHelpers)
                .or(this::missingKernels)
                .or(() -> unloadable(fit))
                .map(List::of)
                .orElseGet(() -> Stream.of(
                                ifOpened(TensileIndex.TRANSFORM, this::transform),
                                ifOpened(TensileIndex.MAPPING, this::mapping),
                                ifOpened(TensileIndex.OPERATIONS, this::operations))
                        .flatMap(Optional::stream)
                        .toList());
    }

    private Optional<Obstacle> ifOpened(String name, Supplier<Optional<Obstacle>> check) {
        return KernelFiles.opensShared(library, name) ? check.get() : Optional.empty();
    }

    private Obstacle lacks(String what, List<String> files) {
        return new Obstacle(
                library,
                Obstacle.Cause.SIDECAR_LACKS,
                "its Tensile directory " + shelf.path() + " lacks " + what,
                files);
    }

    private Optional<Obstacle> missingParts() {
        List<String> missing = parts.stream()
                .flatMap(part -> Stream.concat(
                        Stream.of(part + ".dat").filter(name -> shelf.data(name).isEmpty()),
                        codeOf(part).isEmpty()
                                ? Stream.of(
                                        part.endsWith(opened.processor()) ? part + ".co" : compiled(part) + ".hsaco")
                                : Stream.empty()))
                .toList();
        return missing.stream()
                .findFirst()
                .map(first -> lacks(
                        Words.count(missing.size(), "file") + " that the index for " + opened.processor()
                                + " names, such as " + first,
                        missing));
    }

    private String compiled(String part) {
        return part.endsWith(opened.processor()) ? part : part + "_" + opened.processor();
    }

    /** A part's code is assembled as .co, or compiled for a target as .hsaco. */
    private List<Node> codeOf(String part) {
        return Stream.concat(serving(part, ".co"), serving(compiled(part), ".hsaco"))
                .toList();
    }

    private Stream<Node> serving(String stem, String suffix) {
        return Stream.of(stem + suffix, stem + TensileDirectory.xnackSuffix(opened) + suffix)
                .flatMap(name -> shelf.file(name).stream())
                .filter(this::serves);
    }

    /** What could not be read has its own finding. */
    private boolean serves(Node file) {
        SelectedCode fit = fit(file);
        return file.isUnreadable()
                || (!fit.isAbsent() && (fit.chosen() == null || fit.chosen().kernels() != 0));
    }

    private SelectedCode fit(Node file) {
        return SelectedCode.ofAlternatives(file.facts().code(), opened, runtime);
    }

    private List<Node> helpers() {
        Stream<Node> generic = shelf.names().stream()
                .filter(name -> name.startsWith(TensileIndex.HELPERS) && name.contains("generic"))
                .flatMap(name -> shelf.file(name).stream())
                .filter(this::serves);
        return Stream.concat(serving(TensileIndex.HELPERS + opened.processor(), ".hsaco"), generic)
                .toList();
    }

    private Optional<Obstacle> missingHelpers() {
        String stem = TensileIndex.HELPERS + opened.processor();
        boolean byMode = shelf.names().stream().anyMatch(other -> other.startsWith(stem + "-xnack"));
        String name = stem + (byMode ? TensileDirectory.xnackSuffix(opened) : "") + ".hsaco";
        boolean needed = !parts.isEmpty() && (directory.hasHelpers() || mentions(TensileIndex.HELPERS));
        return needed && helpers().isEmpty()
                ? Optional.of(lacks(name + " with kernels for " + opened.processor(), List.of(name)))
                : Optional.empty();
    }

    private boolean mentions(String name) {
        return library.elf().filter(elf -> elf.mentions().contains(name)).isPresent();
    }

    /** Builds for different GPUs each write the shared parts, so the one that was copied last may name another's kernels. */
    private Optional<Obstacle> missingKernels() {
        List<Node> helpers = parts.isEmpty() ? List.of() : helpers();
        List<String> foreign = parts.stream()
                .filter(part -> shelf.data(part + ".dat")
                        .map(file -> file.facts().tensileIndex())
                        .filter(logic ->
                                !holdAll(Stream.concat(codeOf(part).stream(), helpers.stream()), logic.kernels()))
                        .isPresent())
                .toList();
        List<String> files = foreign.stream()
                .flatMap(part -> codeOf(part).stream())
                .map(Node::name)
                .toList();
        return foreign.stream()
                .findFirst()
                .map(first -> lacks("kernels that " + first + ".dat names: they are not in " + files.get(0), files));
    }

    private boolean holdAll(Stream<Node> files, NameHashes wanted) {
        List<Optional<NameHashes>> held = files.map(
                        file -> Optional.ofNullable(fit(file).chosen())
                                .map(code -> code.summary().names()))
                .toList();
        // What is unreadable, damaged or refused by the runtime already fails for that reason.
        if (held.contains(Optional.<NameHashes>empty())) {
            return true;
        }
        for (long kernel : wanted.sorted()) {
            boolean found = false;
            for (int i = 0; i < held.size() && !found; i++) {
                found = held.get(i).orElseThrow().contains(kernel);
            }
            if (!found) {
                return false;
            }
        }
        return true;
    }

    private Optional<Obstacle> unloadable(SelectedCode fit) {
        Optional<String> refusal = shelf.code().stream()
                .filter(group -> GpuFile.processors(group.entries()).contains(opened.processor()))
                .flatMap(group -> Stream.ofNullable(runtime.pick(group, gpu).refusal()))
                .findFirst()
                .or(() -> fit.refused().values().stream().findFirst());
        if (refusal.isPresent()) {
            return Optional.of(new Obstacle(
                    library,
                    Obstacle.Cause.RUNTIME_REFUSES_CODE,
                    refusal.get() + ", which " + shelf.path() + " holds"));
        }
        String damaged = "code for " + gpu.processor() + " in " + shelf.path() + " is damaged";
        return Optional.of(new Obstacle(library, Obstacle.Cause.DAMAGED, damaged))
                .filter(any -> fit.damaged());
    }

    /** Newer builds give each GPU its own copy of a shared file: by its name, or in its subdirectory. */
    private Optional<Node> shared(String name, String ownName) {
        return Stream.of(shelf, directory.top())
                .flatMap(each -> Stream.of(each.data(ownName), each.data(name)))
                .flatMap(Optional::stream)
                .findFirst();
    }

    private Optional<Node> shared(String name) {
        return shared(name, name.replace(".", "_" + opened.processor() + "."));
    }

    private Optional<Obstacle> absent(String name, String mention) {
        return Optional.of(sharedLacks(name, "is not in " + shelf.path())).filter(any -> mentions(mention));
    }

    private Obstacle sharedLacks(String name, String fault) {
        return new Obstacle(
                library,
                Obstacle.Cause.SHARED_FILE_LACKS,
                name + ", which it opens for every GPU, " + fault,
                List.of(name));
    }

    private Optional<Obstacle> transform() {
        Node file = shared(TensileIndex.TRANSFORM).orElse(null);
        if (file == null) {
            return absent(TensileIndex.TRANSFORM, TensileIndex.TRANSFORM);
        }
        SelectedCode fit = fit(file);
        if (file.isUnreadable() || (serves(file) && fit.chosen() != null && !fit.damaged())) {
            return Optional.empty();
        }
        String built =
                Words.spaced(GpuFile.targets(GpuFile.withoutHollow(GpuFile.entries(file.facts().code().stream()))));
        String fault = !fit.isAbsent()
                ? "has no kernels that load"
                : built.isEmpty() ? "holds no GPU code" : "is built only for " + built;
        return Optional.of(sharedLacks(TensileIndex.TRANSFORM, fault));
    }

    private Optional<Obstacle> mapping() {
        String name = TensileIndex.MAPPING + "Mapping.dat";
        Node file = shared(name, TensileIndex.MAPPING + opened.processor() + "_Mapping.dat")
                .orElse(null);
        if (file == null) {
            return absent(name, TensileIndex.MAPPING).filter(any -> !parts.isEmpty());
        }
        boolean maps = parts.isEmpty()
                || file.isUnreadable()
                || parts.stream()
                        .filter(part -> !isFallback(part) || findsOnlyFallbacks())
                        .anyMatch(partsOf(file)::contains);
        return maps ? Optional.empty() : Optional.of(sharedLacks(name, "names only other GPUs' parts"));
    }

    private Optional<Obstacle> operations() {
        Node file = shared(TensileIndex.OPERATIONS).orElse(null);
        if (file == null) {
            return absent(TensileIndex.OPERATIONS, TensileIndex.OPERATIONS);
        }
        boolean served = file.isUnreadable()
                || partsOf(file).stream()
                        .flatMap(name -> shared(name, name).stream())
                        .anyMatch(this::serves);
        String fault = partsOf(file).stream()
                .filter(name -> name.contains(opened.processor()))
                .findFirst()
                .map(name -> "names " + name + ", which is absent or has no kernels for " + opened.processor())
                .orElse("names only other GPUs' kernels");
        return served ? Optional.empty() : Optional.of(sharedLacks(TensileIndex.OPERATIONS, fault));
    }
}
