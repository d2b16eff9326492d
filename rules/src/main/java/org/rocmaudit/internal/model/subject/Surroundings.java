package org.rocmaudit.internal.model.subject;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.Abi;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Launch;
import org.rocmaudit.internal.model.facts.PackageInfo;
import org.rocmaudit.internal.model.facts.SubjectKind;

/**
 * The system that a subject's binaries would load in.
 *
 * @param tree the subject's files together with all context
 * @param architecture what the package or image says that it is for; empty where it does not say
 * @param runtimePackages the packages of HIP, ROCr and comgr that are in the tree
 * @param variables the environment of an image
 * @param launch null unless the subject is an image
 * @param wheel null unless the subject is a wheel, and the tree a site-packages directory
 */
public record Surroundings(
        FileTree tree,
        SubjectKind kind,
        Dependencies dependencies,
        Set<Abi> architecture,
        List<PackageInfo> runtimePackages,
        Map<String, String> variables,
        @Nullable Launch launch,
        @Nullable WheelInfo wheel) {

    /**
     * What is known of a wheel.
     *
     * @param platforms those that it says it is for, such as manylinux_2_28_x86_64
     * @param isBesideGpuWheel whether it has no AMD kernels, and was given together with a wheel that has some
     */
    public record WheelInfo(List<String> platforms, boolean isBesideGpuWheel) {}

    /** Whether the subject is one Debian package, wheel or conda package, as opposed to a place where some are installed. */
    public boolean isOnePackage() {
        return kind == SubjectKind.PACKAGE
                || wheel != null
                || dependencies.supplied() != Dependencies.Supplied.NONE_DECLARED;
    }

    public Surroundings with(FileTree otherTree, SubjectKind otherKind) {
        return new Surroundings(
                otherTree,
                otherKind,
                dependencies,
                architecture,
                runtimePackages,
                variables,
                otherKind == SubjectKind.IMAGE ? launch : null,
                wheel);
    }

    public Surroundings with(Map<String, String> otherVariables) {
        return new Surroundings(tree, kind, dependencies, architecture, runtimePackages, otherVariables, launch, wheel);
    }

    /** The same system for a process that has other variables, or another working directory. */
    public Surroundings startedWith(Map<String, String> otherVariables, Launch otherLaunch) {
        return new Surroundings(
                tree, kind, dependencies, architecture, runtimePackages, otherVariables, otherLaunch, wheel);
    }

    public Surroundings(FileTree tree, SubjectKind kind) {
        this(tree, kind, Dependencies.NONE, Set.of(), List.of(), Map.of(), null, null);
    }
}
