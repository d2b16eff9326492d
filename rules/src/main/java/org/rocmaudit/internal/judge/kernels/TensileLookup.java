package org.rocmaudit.internal.judge.kernels;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.judge.kernels.TensileDetails.SharedFault;
import org.rocmaudit.internal.judge.kernels.runtime.GpuRuntime;
import org.rocmaudit.internal.judge.kernels.runtime.Refusal;
import org.rocmaudit.internal.judge.load.KernelFiles;
import org.rocmaudit.internal.model.facts.CodeGroup;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.facts.NameHashes;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.TensileIndex;
import org.rocmaudit.internal.model.result.Cause;
import org.rocmaudit.internal.model.result.Obstacle;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Detail;
import org.rocmaudit.internal.model.text.Words;

/**
 * Opens in a Tensile directory what a library such as rocBLAS would open on one GPU. The library reads the GPU's index,
 * which names <em>parts</em>. Each part is a .dat file that names kernels, and a code object that holds them.
 */
final class TensileLookup {
    private final Node library;
    private final TensileDirectory directory;
    private final GpuTarget gpu;
    private final GpuRuntime runtime;

    /** The GPU whose files are opened. Under Debian's patched runtime it may be a sibling, as gfx1030 is for gfx1031. */
    private final GpuTarget opened;

    private final TensileFolder folder;
    private final String indexName;
    private final @Nullable Node index;
    private final List<String> parts;
    private final Map<String, List<Node>> codeByPart = new HashMap<>();

    TensileLookup(Node library, TensileDirectory directory, GpuTarget gpu, GpuRuntime runtime) {
        this.library = library;
        this.directory = directory;
        this.gpu = gpu;
        this.runtime = runtime;
        opened = itselfOrSibling(gpu, directory, runtime);
        folder = directory.folderFor(opened);
        indexName = folder.indexName(opened.processor()).orElse("");
        index = folder.file(indexName).orElse(null);
        parts = index == null ? List.of() : namedBy(index);
    }

    private static GpuTarget itselfOrSibling(GpuTarget gpu, TensileDirectory directory, GpuRuntime runtime) {
        if (directory.folderFor(gpu).indexed().noneMatch(gpu.processor()::equals)) {
            for (String other : directory.indexed()) {
                if (runtime.runsSibling(other, gpu.processor())) {
                    return gpu.withProcessor(other);
                }
            }
        }
        return gpu;
    }

    private static List<String> namedBy(Node file) {
        TensileIndex parsed = file.facts().tensileIndex();
        return parsed == null ? List.of() : parsed.parts();
    }

    boolean findsOnlyFallbacks() {
        return !parts.isEmpty() && parts.stream().allMatch(TensileLookup::isFallback);
    }

    private static boolean isFallback(String part) {
        return part.contains("_fallback");
    }

    /** The first thing that stops every matrix product. If there is none, the shared files that lack the GPU. */
    List<Obstacle> obstacles() {
        SelectedCode code = SelectedCode.ofAlternatives(index == null ? List.of() : folder.code(), gpu, runtime);
        if (index == null || (code.isAbsent() && parts.isEmpty())) {
            boolean isSubdirectory = !folder.path().equals(directory.top().path());
            return List.of(lacks(new TensileDetails.NoIndex(folder.path(), gpu.processor(), isSubdirectory)));
        }
        if (indexName.contains(".dat") && index.facts().tensileIndex() == null && !index.isUnreadable()) {
            return List.of(lacks(new TensileDetails.IndexNotRead(folder.path(), indexName)));
        }
        List<Node> helpers = parts.isEmpty() ? List.of() : helpers();
        Optional<Obstacle> fatal = missingParts()
                .or(() -> missingHelpers(helpers))
                .or(() -> missingKernels(helpers))
                .or(() -> unloadable(code));
        if (fatal.isPresent()) {
            return List.of(fatal.get());
        }
        List<Obstacle> ofSharedFiles = new ArrayList<>(0);
        if (KernelFiles.opensShared(library, TensileIndex.TRANSFORM)) {
            checkTransform().ifPresent(ofSharedFiles::add);
        }
        if (KernelFiles.opensShared(library, TensileIndex.MAPPING) && !parts.isEmpty()) {
            checkMapping().ifPresent(ofSharedFiles::add);
        }
        if (KernelFiles.opensShared(library, TensileIndex.OPERATIONS)) {
            checkOperations().ifPresent(ofSharedFiles::add);
        }
        return ofSharedFiles;
    }

    private Obstacle lacks(Detail detail) {
        return new Obstacle(library, Cause.SIDECAR_LACKS, detail);
    }

    private Optional<Obstacle> missingParts() {
        List<String> missing = new ArrayList<>();
        for (String part : parts) {
            if (folder.data(part + ".dat").isEmpty()) {
                missing.add(part + ".dat");
            }
            if (codeOf(part).isEmpty()) {
                missing.add(part.endsWith(opened.processor()) ? part + ".co" : withProcessor(part) + ".hsaco");
            }
        }
        return missing.isEmpty()
                ? Optional.empty()
                : Optional.of(lacks(new TensileDetails.PartsMissing(folder.path(), opened.processor(), missing)));
    }

    private String withProcessor(String part) {
        return part.endsWith(opened.processor()) ? part : part + "_" + opened.processor();
    }

    /** A part's assembled kernels are in PART.co, and those compiled from source in PART_GPU.hsaco. */
    private List<Node> codeOf(String part) {
        return codeByPart.computeIfAbsent(part, key -> {
            List<Node> files = usableFiles(part, ".co");
            files.addAll(usableFiles(withProcessor(part), ".hsaco"));
            return files;
        });
    }

    /** The name may carry the GPU's xnack mode before its suffix. */
    private List<Node> usableFiles(String stem, String suffix) {
        List<Node> files = new ArrayList<>(1);
        for (String name : List.of(stem + suffix, stem + TensileDirectory.xnackSuffix(opened) + suffix)) {
            folder.file(name).filter(this::hasKernelsForGpu).ifPresent(files::add);
        }
        return files;
    }

    /** An unreadable file and refused code count here, because they are reported for what they are. */
    private boolean hasKernelsForGpu(Node file) {
        SelectedCode code = select(file);
        return file.isUnreadable()
                || (!code.isAbsent() && (code.chosen() == null || code.chosen().kernels() != 0));
    }

    private SelectedCode select(Node file) {
        return SelectedCode.ofAlternatives(file.facts().code(), opened, runtime);
    }

    /** The files Kernels.so-000-*, which no index names. */
    private List<Node> helpers() {
        List<Node> helpers = usableFiles(TensileIndex.HELPERS + opened.processor(), ".hsaco");
        for (String name : folder.names()) {
            if (name.startsWith(TensileIndex.HELPERS) && name.contains("generic")) {
                folder.file(name).filter(this::hasKernelsForGpu).ifPresent(helpers::add);
            }
        }
        return helpers;
    }

    private Optional<Obstacle> missingHelpers(List<Node> helpers) {
        boolean needed = !parts.isEmpty() && (directory.hasHelpers() || libraryMentions(TensileIndex.HELPERS));
        if (!needed || !helpers.isEmpty()) {
            return Optional.empty();
        }
        String stem = TensileIndex.HELPERS + opened.processor();
        boolean namedByMode = folder.names().stream().anyMatch(other -> other.startsWith(stem + "-xnack"));
        String name = stem + (namedByMode ? TensileDirectory.xnackSuffix(opened) : "") + ".hsaco";
        return Optional.of(lacks(new TensileDetails.HelpersMissing(folder.path(), opened.processor(), name)));
    }

    private boolean libraryMentions(String name) {
        return library.elf().filter(elf -> elf.mentions().contains(name)).isPresent();
    }

    /**
     * The builds for different GPUs each write the fallback parts. Where their directories were copied over one another,
     * a .dat file may name kernels that only another build's code objects have.
     */
    private Optional<Obstacle> missingKernels(List<Node> helpers) {
        List<String> mismatched = new ArrayList<>();
        List<String> files = new ArrayList<>();
        for (String part : parts) {
            TensileIndex data = folder.data(part + ".dat")
                    .map(file -> file.facts().tensileIndex())
                    .orElse(null);
            if (data != null && !holdAll(codeOf(part), helpers, data.kernels())) {
                mismatched.add(part + ".dat");
                codeOf(part).forEach(file -> files.add(file.name()));
            }
        }
        return mismatched.isEmpty()
                ? Optional.empty()
                : Optional.of(lacks(new TensileDetails.KernelsMissing(folder.path(), mismatched.get(0), files)));
    }

    private boolean holdAll(List<Node> partFiles, List<Node> helpers, NameHashes wanted) {
        List<Node> files = Stream.concat(partFiles.stream(), helpers.stream()).toList();
        List<NameHashes> held = new ArrayList<>();
        for (Node file : files) {
            DeviceCode code = select(file).chosen();
            NameHashes names = code == null ? null : code.summary().names();
            if (names == null) {
                // The file is unreadable, damaged or refused by the runtime, and already fails for that reason.
                return true;
            }
            held.add(names);
        }
        for (long kernel : wanted.sorted()) {
            boolean found = false;
            for (int i = 0; i < held.size() && !found; i++) {
                found = held.get(i).contains(kernel);
            }
            if (!found) {
                return false;
            }
        }
        return true;
    }

    private Optional<Obstacle> unloadable(SelectedCode code) {
        for (CodeGroup group : folder.code()) {
            if (GpuFile.processors(group.entries()).contains(opened.processor())) {
                Refusal refusal = runtime.pick(group, gpu).refusal();
                if (refusal != null) {
                    return refused(refusal);
                }
            }
        }
        if (!code.refusals().isEmpty()) {
            return refused(code.refusals().get(0));
        }
        return code.damaged()
                ? Optional.of(new Obstacle(
                        library, Cause.DAMAGED, new TensileDetails.Damaged(folder.path(), gpu.processor())))
                : Optional.empty();
    }

    private Optional<Obstacle> refused(Refusal refusal) {
        return Optional.of(
                new Obstacle(library, Cause.RUNTIME_REFUSES_CODE, new TensileDetails.Refused(folder.path(), refusal)));
    }

    /** Newer builds give each GPU its own copy of a shared file, under a name of its own or in its subdirectory. */
    private @Nullable Node sharedFile(String name, String nameForGpu) {
        return folder.data(nameForGpu)
                .or(() -> folder.data(name))
                .or(() -> directory.top().data(nameForGpu))
                .or(() -> directory.top().data(name))
                .orElse(null);
    }

    private @Nullable Node sharedFile(String name) {
        return sharedFile(name, name.replace(".", "_" + opened.processor() + "."));
    }

    /** An absent file is a fault only if this release of the library has its name among its strings. */
    private Optional<Obstacle> absent(String name, String stringInLibrary) {
        return libraryMentions(stringInLibrary)
                ? sharedLacks(name, SharedFault.ABSENT, folder.path())
                : Optional.empty();
    }

    private Optional<Obstacle> sharedLacks(String name, SharedFault fault, String subject) {
        Detail detail = new TensileDetails.SharedFileLacks(name, fault, subject, opened.processor());
        return Optional.of(new Obstacle(library, Cause.SHARED_FILE_LACKS, detail));
    }

    /** hipBLASLt's matrix transform kernels are in one bundle for all GPUs. */
    private Optional<Obstacle> checkTransform() {
        String name = TensileIndex.TRANSFORM;
        Node file = sharedFile(name);
        if (file == null) {
            return absent(name, name);
        }
        SelectedCode code = select(file);
        if (file.isUnreadable() || (hasKernelsForGpu(file) && code.chosen() != null && !code.damaged())) {
            return Optional.empty();
        }
        if (!code.isAbsent()) {
            return sharedLacks(name, SharedFault.NO_LOADABLE_KERNELS, "");
        }
        Set<GpuTarget> built = GpuFile.targets(GpuFile.withoutHollow(GpuFile.entriesIn(file)));
        return sharedLacks(
                name, built.isEmpty() ? SharedFault.NO_GPU_CODE : SharedFault.OTHER_TARGETS, Words.spaced(built));
    }

    /** hipBLASLt's mapping file must name some of this GPU's parts. Every GPU has the fallbacks, so they prove little. */
    private Optional<Obstacle> checkMapping() {
        String name = TensileIndex.MAPPING + "Mapping.dat";
        Node file = sharedFile(name, TensileIndex.MAPPING + opened.processor() + "_Mapping.dat");
        if (file == null) {
            return absent(name, TensileIndex.MAPPING);
        }
        boolean onlyFallbacks = findsOnlyFallbacks();
        boolean namesOwnPart = parts.stream()
                .filter(part -> onlyFallbacks || !isFallback(part))
                .anyMatch(namedBy(file)::contains);
        return file.isUnreadable() || namesOwnPart ? Optional.empty() : sharedLacks(name, SharedFault.OTHER_PARTS, "");
    }

    /** The index of hipBLASLt's extension operations must name a code object for this GPU. */
    private Optional<Obstacle> checkOperations() {
        String name = TensileIndex.OPERATIONS;
        Node file = sharedFile(name);
        if (file == null) {
            return absent(name, name);
        }
        if (file.isUnreadable()) {
            return Optional.empty();
        }
        for (String named : namedBy(file)) {
            Node code = sharedFile(named, named);
            if (code != null && hasKernelsForGpu(code)) {
                return Optional.empty();
            }
        }
        for (String named : namedBy(file)) {
            if (named.contains(opened.processor())) {
                return sharedLacks(name, SharedFault.NAMES_UNUSABLE_FILE, named);
            }
        }
        return sharedLacks(name, SharedFault.OTHER_KERNELS, "");
    }
}
