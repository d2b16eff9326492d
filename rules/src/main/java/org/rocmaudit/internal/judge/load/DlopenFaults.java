package org.rocmaudit.internal.judge.load;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.judge.load.loader.Attempt;
import org.rocmaudit.internal.judge.load.loader.Closure;
import org.rocmaudit.internal.judge.load.loader.LoadedObject;
import org.rocmaudit.internal.judge.load.loader.Loader;
import org.rocmaudit.internal.model.facts.Abi;
import org.rocmaudit.internal.model.facts.ElfKind;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.subject.HostArchitecture;
import org.rocmaudit.internal.model.text.Words;

/** Finds what stops dlopen, but would not stop the same libraries if a program linked them. */
final class DlopenFaults {
    /** After this release, dlopen does not make the stack executable. */
    private static final LibcVersions LAST_LENIENT_GLIBC = LibcVersions.ofGlibc("2.40");

    private final Loader loader;
    private @Nullable Set<String> linkedNames;

    DlopenFaults(Loader loader) {
        this.loader = loader;
    }

    /** Empty unless the closure's root is certain to be opened with dlopen. */
    List<LoadFault> of(Closure closure, boolean isOpenClDriver) {
        Node root = closure.root().node();
        if (closure.root().elf().kind() != ElfKind.LIBRARY) {
            return List.of();
        }
        boolean isModule = PythonHost.isModule(root);
        if (!isModule && !isOpenClDriver && !isPrivateGpuLibrary(root)) {
            return List.of();
        }
        List<LoadFault> faults = new ArrayList<>(0);
        for (LoadedObject object : closure.objects()) {
            if (object.elf().linkage().noDlopen()) {
                faults.add(new LoadFault.Unloadable(
                        object.node(),
                        "it is linked with -z nodlopen, so dlopen refuses it",
                        "link it without that flag"));
            }
            if (HostArchitecture.needsExecutableStack(object.elf())
                    && hasStrictGlibc(object.elf().abi())) {
                faults.add(new LoadFault.Unloadable(
                        object.node(),
                        "it asks for an executable stack, which this system's dlopen refuses",
                        "link it with -z noexecstack, or run patchelf --clear-execstack on it"));
            }
        }
        List<String> absent = isModule ? loader.preloads().initOf(root).absent() : List.of();
        if (!absent.isEmpty()) {
            faults.add(new LoadFault.Unloadable(
                    root,
                    "its package's _rocm_init.py opens " + Words.firstFew(absent)
                            + ", which no wheel of ROCm beside it has",
                    "install rocm[libraries] from the index that this package came from"));
        }
        // A private library for a GPU that nothing links can only be meant for dlopen.
        return faults.isEmpty() || isModule || isOpenClDriver || !isLinkedByAny(root) ? faults : List.of();
    }

    /** A library with a version in its name is made to be linked, if only by programs that are not here. */
    private boolean isPrivateGpuLibrary(Node library) {
        return library.name().endsWith(".so") && GpuLinks.isForAGpu(library) && !loader.isOnSearchPath(library);
    }

    private boolean isLinkedByAny(Node library) {
        if (linkedNames == null) {
            linkedNames = loader.binaries().stream()
                    .flatMap(binary -> binary.elf().orElseThrow().linkage().needed().stream())
                    .map(LibraryRole::stem)
                    .collect(Collectors.toSet());
        }
        return linkedNames.contains(LibraryRole.stem(library.name()));
    }

    private boolean hasStrictGlibc(Abi abi) {
        Attempt libc = loader.findForDlopen("libc.so.6", abi);
        if (libc == null || libc.outcome() != Attempt.Outcome.FOUND) {
            return false;
        }
        List<String> versions = libc.file().elf().orElseThrow().linkage().versionsDefined();
        return !LibcVersions.needing(versions).beyond(LAST_LENIENT_GLIBC).isEmpty();
    }
}
