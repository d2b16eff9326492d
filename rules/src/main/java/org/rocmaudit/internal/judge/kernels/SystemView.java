package org.rocmaudit.internal.judge.kernels;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.rocmaudit.internal.judge.application.Frameworks;
import org.rocmaudit.internal.judge.application.Variants;
import org.rocmaudit.internal.judge.kernels.runtime.Identification;
import org.rocmaudit.internal.judge.kernels.runtime.Runtimes;
import org.rocmaudit.internal.judge.load.Architectures;
import org.rocmaudit.internal.judge.load.EntryPoint;
import org.rocmaudit.internal.judge.load.KernelFiles;
import org.rocmaudit.internal.judge.load.LoadJudge;
import org.rocmaudit.internal.judge.load.loader.Attempt;
import org.rocmaudit.internal.judge.load.loader.Closure;
import org.rocmaudit.internal.judge.load.loader.LoadedObject;
import org.rocmaudit.internal.judge.load.loader.Loader;
import org.rocmaudit.internal.judge.load.loader.Via;
import org.rocmaudit.internal.model.facts.CodeGroup;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.KpackReference;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.subject.Assumptions;
import org.rocmaudit.internal.model.subject.GpuEnvironment;
import org.rocmaudit.internal.model.subject.HostSystem;
import org.rocmaudit.internal.model.subject.Owners;
import org.rocmaudit.internal.model.subject.Surroundings;
import org.rocmaudit.internal.model.target.TargetTable;

/** One tree as ld.so and the GPU runtimes see it. The subjects in an image share it. */
public final class SystemView {
    private final Surroundings surroundings;
    private final TargetTable table;
    private final Assumptions assumptions;
    private final Loader loader;
    private final LoadJudge loading;

    private final Map<Node, KpackLink> kpackLinks = new HashMap<>();
    private final Map<LoadedFrom, Optional<Kernels>> kernels = new HashMap<>();
    private final Map<String, Optional<TensileDirectory>> tensileDirectories = new HashMap<>();
    private final Map<Node, KernelImages> images = new HashMap<>();
    private final Owners owners;
    private final Frameworks frameworks;
    private final Variants variants;
    private final Runtimes runtimes;
    private final GpuEnvironment environment;

    private record LoadedFrom(Node binary, Node directory) {}

    public SystemView(Surroundings surroundings, TargetTable table, HostSystem host, List<EntryPoint> entries) {
        this.surroundings = surroundings;
        this.table = table;
        this.assumptions = new Assumptions(surroundings, host);
        this.loader = new Loader(surroundings, assumptions, host);

        this.owners = new Owners(surroundings.tree());
        this.frameworks = new Frameworks(loader, owners, surroundings.tree());
        this.variants = new Variants(loader, owners, frameworks, new Identification(surroundings, table));
        this.loading = new LoadJudge(
                surroundings,
                loader,
                assumptions,
                new Architectures(surroundings, assumptions, loader, entries),
                owners,
                entries,
                variants::isNeverOpened);
        this.environment = new GpuEnvironment(surroundings.variables(), table);
        this.runtimes = new Runtimes(surroundings, loader, loading, environment.forcesSpirv(), table);
    }

    public Owners owners() {
        return owners;
    }

    public Frameworks frameworks() {
        return frameworks;
    }

    public Variants variants() {
        return variants;
    }

    public Surroundings surroundings() {
        return surroundings;
    }

    public FileTree tree() {
        return surroundings.tree();
    }

    public TargetTable table() {
        return table;
    }

    public Assumptions assumptions() {
        return assumptions;
    }

    public Loader loader() {
        return loader;
    }

    public LoadJudge loading() {
        return loading;
    }

    /** Whether the user has named entry points, so that only those are judged. */
    public boolean hasEntryPoints() {
        return !loading.entries().isEmpty();
    }

    public Runtimes runtimes() {
        return runtimes;
    }

    public GpuEnvironment environment() {
        return environment;
    }

    public Optional<KpackLink> kpack(Node file) {
        KpackReference reference = file.facts().kpack();
        if (reference == null) {
            return Optional.empty();
        }
        return Optional.of(kpackLinks.computeIfAbsent(file, key -> KpackLink.resolve(file, reference, tree(), table)));
    }

    public Optional<GpuFile> gpuFile(Node file) {
        List<CodeGroup> groups = file.facts().code();
        KpackLink link = kpack(file).orElse(null);
        if (link != null && !link.code().isEmpty()) {
            groups = Stream.concat(groups.stream(), link.groups().stream()).toList();
        }
        return groups.isEmpty() ? Optional.empty() : Optional.of(new GpuFile(file, groups));
    }

    String tensilePlace(Node library, Node loadedFrom) {
        return KernelFiles.tensileDirectory(library, loadedFrom, tree(), surroundings.variables());
    }

    public Optional<TensileDirectory> tensile(String path) {
        return tensileDirectories.computeIfAbsent(path, key -> TensileDirectory.at(path, tree()));
    }

    /** Empty for a host binary that has no precompiled kernels and looks for none. */
    public Optional<Kernels> kernels(Node binary) {
        return kernels(binary, usualDirectory(binary));
    }

    /** A library looks for its kernels from the path by which it was loaded, with links unresolved. */
    public Optional<Kernels> kernels(Attempt found) {
        Node library = found.file();
        boolean placeMatters =
                KernelFiles.usesTensile(library) && (found.via() != Via.ROOT || loading.isNamed(library));
        return placeMatters && found.via() != Via.SUPPLIED
                ? kernels(library, tree().find(found.origin()).orElse(library.parent()))
                : kernels(library);
    }

    /** Where a library is assumed to be loaded from: its own directory, or that of a link with kernels beside it. */
    private Node usualDirectory(Node library) {
        ElfFacts elf = library.facts().elf();
        if (elf == null || !KernelFiles.usesTensile(library)) {
            return library.parent();
        }
        Predicate<Node> hasKernels =
                directory -> tensile(tensilePlace(library, directory)).isPresent();
        if (hasKernels.test(library.parent())) {
            return library.parent();
        }
        return loader.librariesNamed(library.sonameOrName(), elf.abi()).stream()
                .filter(link -> library.equals(tree().find(link.path()).orElse(null)))
                .map(Node::parent)
                .filter(hasKernels)
                .findFirst()
                .orElse(library.parent());
    }

    private Optional<Kernels> kernels(Node binary, Node loadedFrom) {
        return kernels.computeIfAbsent(new LoadedFrom(binary, loadedFrom), key -> {
            List<CodeGroup> bundles = gpuFile(binary).map(GpuFile::kernelGroups).orElse(List.of());
            Sidecars sidecars = Sidecars.of(binary, loadedFrom, this);
            return bundles.isEmpty() && sidecars.isEmpty()
                    ? Optional.empty()
                    : Optional.of(Kernels.ofBinary(binary, bundles, sidecars));
        });
    }

    public List<Node> sidecarFiles(Attempt found) {
        return kernels(found).map(each -> each.sidecars().files()).orElse(List.of());
    }

    /** The files and links that starting these entry points would touch. */
    public Set<Node> touchedBy(Collection<EntryPoint> entries) {
        Set<Node> touched = new LinkedHashSet<>();
        Set<String> openedPaths = new LinkedHashSet<>();
        Loader.SharedWalk walk = loader.new SharedWalk();
        for (EntryPoint entry : entries) {
            touched.add(entry.file());
            touched.addAll(tree().resolve(entry.path()).links());
            if (entry.file().isLoadable()) {
                Closure closure = walk.closureAtRunTime(entry.file(), entry.path());
                for (LoadedObject object : closure.objects()) {
                    touched.add(object.node());
                    touched.addAll(object.found().lookup().links());
                    touched.addAll(sidecarFiles(object.found()));
                }
                closure.misses().forEach(miss -> loader.unreadableFor(miss).ifPresent(touched::add));
                closure.opened().forEach(opened -> openedPaths.addAll(opened.paths()));
            }
        }
        openedPaths.stream()
                .filter(path -> !path.endsWith("/"))
                .flatMap(path -> tree().find(path).stream())
                .forEach(place -> touched.addAll(place.isDirectory() ? place.descendants() : List.of(place)));
        tree().readAhead(List.copyOf(touched));
        return touched;
    }

    /** The paths of the files and directories that a library opens, as it spells them. */
    public List<String> sidecarPaths(Attempt library) {
        Node file = library.file();
        List<String> paths = new ArrayList<>();
        Sidecars sidecars = kernels(library).map(Kernels::sidecars).orElse(Sidecars.NONE);
        if (sidecars.tensile() != null) {
            // The directory is known by its real path, so the links that may lead there are looked for again.
            for (Node from : List.of(tree().find(library.origin()).orElse(file.parent()), usualDirectory(file))) {
                KernelFiles.tensileAsSpelled(file, from, tree(), surroundings.variables())
                        .ifPresent(paths::add);
            }
        }
        if (sidecars.kpack() != null) {
            paths.addAll(sidecars.kpack().spelledPaths());
        }
        KernelFiles.imageDirectory(file, file.parent()).ifPresent(paths::add);
        return paths;
    }

    /** Where a library such as aotriton looks for its kernel images. */
    public Optional<KernelImages> images(Node library) {
        return library.elf()
                .filter(elf -> elf.mentions().contains(ElfFacts.KERNEL_IMAGES))
                .flatMap(elf -> KernelFiles.imageDirectory(library, library.parent()))
                .map(path -> images.computeIfAbsent(library, key -> new KernelImages(library, path, tree())));
    }
}
