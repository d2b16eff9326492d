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
 * The libraries in a binary's closure that matter for running on a GPU.
 *
 * @param libraries the libraries that the binary relies on and that hold, open or compile kernels
 * @param optional the libraries that another one uses only on the GPUs that they support, as rocBLAS uses hipBLASLt
 * @param absent the names of the required libraries with kernels that are not found
 * @param runtimes the closure's requests for HIP, ROCr, comgr and LLVM
 */
public record GpuLinks(List<Attempt> libraries, List<Node> optional, List<String> absent, List<Link> runtimes) {
    static final GpuLinks NONE = new GpuLinks(List.of(), List.of(), List.of(), List.of());

    /** Whether the binary may hold, open or compile kernels, for any vendor's GPU. */
    public static boolean mayUseKernels(Node file) {
        ElfFacts elf = file.elf().orElseThrow();
        return !file.facts().code().isEmpty()
                || file.facts().kpack() != null
                || !elf.mentions().isEmpty()
                || KernelFiles.usesTensile(file)
                || OpensTable.compilesKernels(elf);
    }

    /** Whether the file has code for an AMD GPU, or is, links or calls a part of ROCm. */
    public static boolean isForAGpu(Node file) {
        boolean hasAmdCode = file.facts().code().stream()
                .flatMap(group -> group.entries().stream())
                .anyMatch(code -> code.target().isAmd());
        if (hasAmdCode || file.facts().kpack() != null) {
            return true;
        }
        ElfFacts elf = file.facts().elf();
        return elf != null
                && (LibraryRole.isRocm(file.name())
                        || elf.linkage().needed().stream().anyMatch(LibraryRole::isRocm)
                        || OpensTable.compilesKernels(elf));
    }

    static boolean isRuntime(String name) {
        return singletonTitle(name).isPresent();
    }

    /** The title, such as "HIP" or "LLVM", of a library that a process must load only once. Empty for any other. */
    public static Optional<String> singletonTitle(String name) {
        for (RuntimePart part : RuntimePart.values()) {
            if (LibraryRole.is(part, name)) {
                return Optional.of(part.title());
            }
        }
        boolean llvm = name.contains("libLLVM") && LibraryRole.stem(name).matches("libLLVM(-[0-9][^-]*)?");
        return llvm ? Optional.of("LLVM") : Optional.empty();
    }

    /** {@code dependencies} has one element for each object of the closure, in the same order. */
    static GpuLinks of(Closure closure, List<ResolvedDependencies> dependencies) {
        List<LoadedObject> libraries = new ArrayList<>();
        Map<String, Link> runtimes = new LinkedHashMap<>();
        List<Node> optional = new ArrayList<>();
        Set<String> absent = new TreeSet<>();
        for (int i = 0; i < dependencies.size(); i++) {
            ResolvedDependencies resolved = dependencies.get(i);
            if (resolved.isUnremarkable()) {
                continue;
            }
            boolean isRoot = i == 0;
            if (!isRoot && resolved.concernsGpu()) {
                libraries.add(closure.objects().get(i));
            }
            for (int j = 0; j < resolved.runtimes().size(); j++) {
                Link runtime = resolved.runtimes().get(j);
                runtimes.putIfAbsent(runtime.name(), runtime);
            }
            optional.addAll(resolved.optional());
            absent.addAll(resolved.absentKernels());
        }
        if (!optional.isEmpty()) {
            libraries.retainAll(reliedOn(closure));
        }
        if (libraries.isEmpty() && runtimes.isEmpty() && optional.isEmpty() && absent.isEmpty()) {
            return NONE;
        }
        List<Attempt> found = libraries.stream().map(LoadedObject::found).toList();
        return new GpuLinks(found, optional, List.copyOf(absent), List.copyOf(runtimes.values()));
    }

    /** The objects that the root reaches without passing through an optional library. */
    private static Set<LoadedObject> reliedOn(Closure closure) {
        Set<LoadedObject> reached = new HashSet<>(List.of(closure.root()));
        Deque<LoadedObject> pending = new ArrayDeque<>(reached);
        while (!pending.isEmpty()) {
            for (Need need : closure.linkedBy(pending.remove())) {
                LoadedObject provider = need.provider();
                if (provider != null && !KernelFiles.isOptional(need) && reached.add(provider)) {
                    pending.add(provider);
                }
            }
        }
        return reached;
    }
}
