package org.rocmaudit.internal.judge.load;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.judge.load.loader.Closure;
import org.rocmaudit.internal.judge.load.loader.Link;
import org.rocmaudit.internal.judge.load.loader.LoadedObject;
import org.rocmaudit.internal.judge.load.loader.Need;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.facts.Linkage;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.Symbols;
import org.rocmaudit.internal.model.subject.Assumptions;
import org.rocmaudit.internal.model.subject.HostArchitecture;

/**
 * One file with the libraries that its direct dependencies resolve to, and all that follows from them alone: missing
 * libraries and versions, unbound symbols, and links to ROCm. Every process in which the file gets the same libraries
 * shares one instance, so this work is done once.
 */
final class ResolvedDependencies {
    private final Node file;

    private final @Nullable Node[] answers;
    private final List<LoadFault> faults = new ArrayList<>(0);
    private final List<String> notSupplied = new ArrayList<>(0);
    private final List<Node> unreadable = new ArrayList<>(0);
    private final List<Link> runtimes = new ArrayList<>(0);
    private final List<Symbols.Reference> unbound;
    private final List<String> unlinkedVersionSources;
    private final boolean concernsGpu;
    private final boolean unremarkable;
    private final List<Node> optional = new ArrayList<>(0);
    private final List<String> absentKernels = new ArrayList<>(0);
    private boolean reviewed;

    ResolvedDependencies(Node file, List<Need> needs, MissingLibraries missingLibraries) {
        this.file = file;

        answers = new Node[needs.size()];
        concernsGpu = GpuLinks.mayUseKernels(file);
        for (int i = 0; i < needs.size(); i++) {
            Need need = needs.get(i);

            answers[i] = need.endFile();
            checkLibrary(need, missingLibraries);
            if (concernsGpu && KernelFiles.isOptional(need)) {
                Node library = need.file();
                if (library != null) {
                    optional.add(library);
                }
            } else if (need.isMissing() && LibraryRole.COMPUTE.includes(need.name())) {
                absentKernels.add(need.name());
            }
            if (GpuLinks.isRuntime(need.name())) {
                runtimes.add(need.link());
            }
        }
        ElfFacts elf = file.elf().orElseThrow();
        Linkage linkage = elf.linkage();
        String defect = HostArchitecture.isKnown(elf) ? linkage.mapping().defect() : null;
        if (defect != null) {
            faults.add(new LoadFault.Unloadable(file, defect));
        }
        unbound = unbound(linkage.symbols(), needs);
        unlinkedVersionSources = new ArrayList<>(linkage.versionsNeeded().keySet());
        unlinkedVersionSources.removeAll(linkage.needed());
        unremarkable = !concernsGpu
                && Stream.of(faults, notSupplied, runtimes, unbound, unlinkedVersionSources)
                        .allMatch(List::isEmpty);
    }

    /** Leaves out the symbols of a missing library or version, since that miss is judged once for all of them. */
    private static List<Symbols.Reference> unbound(Symbols symbols, List<Need> needs) {
        List<Symbols> libraries = new ArrayList<>();
        Map<String, Need> byName = new HashMap<>();
        for (Need need : needs) {
            byName.put(need.name(), need);
            if (need.provider() != null && need.provider() != need.requester()) {
                libraries.add(need.provider().elf().linkage().symbols());
            }
        }
        List<Symbols.Reference> undefined = symbols.undefinedAmong(libraries);
        undefined.removeIf(symbol -> {
            Symbols.Version version = symbol.version();
            Need source = version == null ? null : byName.get(version.library());
            return version != null
                    && source != null
                    && (source.isMissing() || source.missingVersions().contains(version.name()));
        });
        return List.copyOf(undefined);
    }

    private void checkLibrary(Need need, MissingLibraries missingLibraries) {
        Node library = need.file();
        if (library != null) {
            List<String> versions = need.missingVersions();
            if (!versions.isEmpty()) {
                faults.add(new LoadFault.VersionsMissing(file, library, versions));
            }
            return;
        }
        Assumptions.Absence absence = missingLibraries.absence(need);
        if (absence == Assumptions.Absence.FAULT) {
            faults.add(new LoadFault.LibraryMissing(file, need.name()));
        } else if (absence == Assumptions.Absence.NOT_SUPPLIED) {
            notSupplied.add(need.name());
            missingLibraries.unreadableFor(need).ifPresent(unreadable::add);
        }
    }

    /** Whether the object, which must be this file in the same directory, gets the same libraries in this closure. */
    boolean matches(Closure closure, LoadedObject object) {
        return closure.resolvesTo(object, answers);
    }

    /** Whether callers can skip this file: it has no fault, assumption or unbound symbol, and no link to a GPU. */
    boolean isUnremarkable() {
        return unremarkable;
    }

    /** True on the first call only, so that a shared instance is reviewed once. */
    boolean claimForReview() {
        boolean first = !reviewed;
        reviewed = true;
        return first;
    }

    Node file() {
        return file;
    }

    List<LoadFault> faults() {
        return faults;
    }

    List<String> notSupplied() {
        return notSupplied;
    }

    List<Node> unreadable() {
        return unreadable;
    }

    /** The symbols that the file needs and that its direct dependencies do not define. */
    List<Symbols.Reference> unbound() {
        return unbound;
    }

    /** The libraries from which the file needs symbol versions, but which are not in its DT_NEEDED. */
    List<String> unlinkedVersionSources() {
        return unlinkedVersionSources;
    }

    /** The file's requests for HIP, ROCr, comgr and LLVM. */
    List<Link> runtimes() {
        return runtimes;
    }

    boolean concernsGpu() {
        return concernsGpu;
    }

    /** See {@link GpuLinks#optional}. */
    List<Node> optional() {
        return optional;
    }

    /** See {@link GpuLinks#absent}. */
    List<String> absentKernels() {
        return absentKernels;
    }
}
