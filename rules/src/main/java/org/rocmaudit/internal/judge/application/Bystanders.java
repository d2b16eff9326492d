package org.rocmaudit.internal.judge.application;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.judge.load.GpuLinks;
import org.rocmaudit.internal.judge.load.LoadFault;
import org.rocmaudit.internal.judge.load.LoadJudge;
import org.rocmaudit.internal.judge.load.Loading;
import org.rocmaudit.internal.judge.load.loader.Link;
import org.rocmaudit.internal.judge.load.loader.LoadedObject;
import org.rocmaudit.internal.judge.load.loader.Loader;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PackageInfo;
import org.rocmaudit.internal.model.subject.Owners;
import org.rocmaudit.internal.model.subject.Surroundings;

/**
 * Finds the files of a Python or conda environment that have nothing to do with a GPU. An environment holds much that
 * nobody asked for, such as a module whose optional library is absent. Such a file is a bystander if no binary of its
 * package reaches GPU code, and nothing that has to run loads it.
 */
public final class Bystanders {
    private final Surroundings surroundings;
    private final Owners owners;
    private final Frameworks frameworks;
    private final Loader loader;
    private final LoadJudge loading;
    private final Set<Node> started;
    private @Nullable Set<PackageInfo> gpuPackages;
    private @Nullable Set<Node> needed;

    /** {@code started} has the files that an image's command runs or loads. */
    public Bystanders(
            Surroundings surroundings,
            Owners owners,
            Frameworks frameworks,
            Loader loader,
            LoadJudge loading,
            Set<Node> started) {
        this.surroundings = surroundings;
        this.owners = owners;
        this.frameworks = frameworks;
        this.loader = loader;
        this.loading = loading;
        this.started = started;
    }

    public boolean includes(Node file) {
        return isIdle(file) && !needed().contains(file);
    }

    /** Whether the file need not run for its own sake. */
    private boolean isIdle(Node file) {
        return isInEnvironment(file)
                && !loading.isNamed(file)
                && !started.contains(file)
                && !isInterpreter(file)
                && !reachesGpuCode(file)
                && owners.of(file).filter(gpuPackages()::contains).isEmpty();
    }

    /** A package that the user gives is what the audit is about, unless it merely comes along with GPU software. */
    private boolean isInEnvironment(Node file) {
        if (!surroundings.isOnePackage()) {
            return owners.isOneOfSeveralPackages(file);
        }
        Surroundings.WheelInfo wheel = surroundings.wheel();
        return wheel == null ? surroundings.dependencies().servesAnother() : wheel.isBesideGpuWheel();
    }

    private static boolean isInterpreter(Node file) {
        return file.name().startsWith("python") && file.name().matches("python[0-9.]*t?");
    }

    private Set<PackageInfo> gpuPackages() {
        if (gpuPackages == null) {
            gpuPackages = new HashSet<>();
            for (Node file : loading.judgedFiles()) {
                if (loading.isRoot(file) && file.facts().isAuditable() && reachesGpuCode(file)) {
                    owners.of(file).ifPresent(gpuPackages::add);
                }
            }
        }
        return gpuPackages;
    }

    /** A library that is there but out of the file's reach counts too, and so does the backend that a framework opens. */
    private boolean reachesGpuCode(Node file) {
        if (GpuLinks.isForAGpu(file) || frameworks.isOfAnAmdBuild(file)) {
            return true;
        }
        ElfFacts elf = file.facts().elf();
        if (elf == null || !elf.isLoadable()) {
            return false;
        }
        Loading loaded = loading.of(file);
        List<Node> libraries = new ArrayList<>();
        loaded.gpu().libraries().forEach(library -> libraries.add(library.file()));
        for (LoadFault fault : loaded.faults()) {
            if (fault instanceof LoadFault.LibraryMissing missing) {
                for (Node named : loader.librariesNamed(missing.name(), elf.abi())) {
                    surroundings.tree().find(named.path()).ifPresent(libraries::add);
                }
            }
        }
        return libraries.stream().anyMatch(GpuLinks::isForAGpu)
                || !loaded.gpu().absent().isEmpty()
                || loaded.gpu().runtimes().stream().map(Link::name).anyMatch(LibraryRole::isRocm);
    }

    /** All that is loaded by the binaries which have to run, and by the GPU software in the context. */
    private Set<Node> needed() {
        if (needed == null) {
            needed = new HashSet<>();
            for (Node binary : loading.possibleHosts()) {
                if (loading.isRoot(binary) ? !isIdle(binary) : reachesGpuCode(binary)) {
                    for (LoadedObject object : loading.closure(binary).objects()) {
                        needed.add(object.node());
                    }
                    for (LoadFault fault : loading.of(binary).faults()) {
                        needed.add(fault.file());
                    }
                }
            }
        }
        return needed;
    }
}
