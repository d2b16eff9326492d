package org.rocmaudit.internal.judge.load;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.rocmaudit.internal.judge.load.loader.Attempt;
import org.rocmaudit.internal.judge.load.loader.Closure;
import org.rocmaudit.internal.judge.load.loader.Link;
import org.rocmaudit.internal.judge.load.loader.LoadedObject;
import org.rocmaudit.internal.judge.load.loader.Need;
import org.rocmaudit.internal.judge.load.loader.OpensTable;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.target.RuntimePart;

/**
 * What a process loads that bears on a GPU.
 *
 * @param libraries those that it relies on and that have kernels, look for some, or compile them
 * @param optional those that another library uses only where it can, as rocBLAS does hipBLASLt
 * @param absent the libraries with kernels that it relies on and does not get
 * @param runtimes its requests for HIP, ROCr, comgr and LLVM
 */
public record GpuLinks(List<Attempt> libraries, List<Node> optional, List<String> absent, List<Link> runtimes) {
    static final GpuLinks NONE = new GpuLinks(List.of(), List.of(), List.of(), List.of());

    public static boolean concernsGpu(Node file) {
        ElfFacts elf = file.elf().orElseThrow();
        return !file.facts().code().isEmpty()
                || file.facts().kpack() != null
                || !elf.mentions().isEmpty()
                || KernelFiles.usesTensile(file)
                || OpensTable.compilesKernels(elf);
    }

    /** Whether it has code for an AMD GPU, or is, links or calls a part of ROCm. */
    public static boolean isForAGpu(Node file) {
        return file.facts().code().stream()
                        .flatMap(group -> group.entries().stream())
                        .anyMatch(code -> code.target().isAmd())
                || file.facts().kpack() != null
                || file.elf()
                        .filter(elf -> LibraryRole.isRocm(file.name())
                                || elf.linkage().needed().stream().anyMatch(LibraryRole::isRocm)
                                || OpensTable.compilesKernels(elf))
                        .isPresent();
    }

    static boolean isRuntime(String name) {
        return singleton(name).isPresent();
    }

    /** What to call a library of which a process must have only one. */
    public static Optional<String> singleton(String name) {
        for (RuntimePart part : RuntimePart.values()) {
            if (LibraryRole.is(part, name)) {
                return Optional.of(part.title());
            }
        }
        boolean llvm = name.contains("libLLVM") && LibraryRole.stem(name).matches("libLLVM(-[0-9][^-]*)?");
        return llvm ? Optional.of("LLVM") : Optional.empty();
    }

    /** There is one wiring for each object of the closure. */
    static GpuLinks of(Closure closure, List<ResolvedDependencies> wirings) {
        List<LoadedObject> libraries = new ArrayList<>();
        Map<String, Link> runtimes = new LinkedHashMap<>();
        List<Node> optional = new ArrayList<>();
        Set<String> absent = new TreeSet<>();
        for (int i = 0; i < wirings.size(); i++) {
            ResolvedDependencies wiring = wirings.get(i);
            if (wiring.isPlain()) {
                continue;
            }
            if (i > 0 && wiring.concernsGpu()) {
                libraries.add(closure.objects().get(i));
            }
            for (int j = 0; j < wiring.runtimes().size(); j++) {
                runtimes.putIfAbsent(
                        wiring.runtimes().get(j).name(), wiring.runtimes().get(j));
            }
            optional.addAll(wiring.optional());
            absent.addAll(wiring.absentKernels());
        }
        if (!optional.isEmpty()) {
            libraries.retainAll(reliedOn(closure));
        }
        return libraries.isEmpty() && runtimes.isEmpty() && optional.isEmpty() && absent.isEmpty()
                ? NONE
                : new GpuLinks(
                        libraries.stream().map(LoadedObject::found).toList(),
                        optional,
                        List.copyOf(absent),
                        List.copyOf(runtimes.values()));
    }

    private static Set<LoadedObject> reliedOn(Closure closure) {
        Set<LoadedObject> reached = new HashSet<>(List.of(closure.root()));
        Deque<LoadedObject> open = new ArrayDeque<>(reached);
        while (!open.isEmpty()) {
            for (Need need : closure.linkedBy(open.remove())) {
                LoadedObject provider = need.provider();
                if (provider != null && !KernelFiles.isOptional(need) && reached.add(provider)) {
                    open.add(provider);
                }
            }
        }
        return reached;
    }
}
