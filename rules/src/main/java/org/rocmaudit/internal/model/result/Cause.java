package org.rocmaudit.internal.model.result;

import java.util.List;
import org.rocmaudit.internal.model.finding.RuleIds;

/**
 * A reason why something is not shown to run. Each constant states all that it means, and every command takes that from
 * here. A new one needs its constant, the code that raises an {@link Obstacle} with it, and its row in docs/verdict.md.
 */
@SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
public enum Cause {
    FOREIGN_ARCHITECTURE(
            Answer.NO,
            Scope.NOT_LOADABLE_CODE,
            Sign.BROKEN,
            "build it for the input's own architecture",
            "install the build of FILE for this machine's CPU",
            RuleIds.EXPECTED_TARGET_MISSING),
    UNINSTALLABLE(
            Answer.NO,
            Scope.PROCESS_START,
            Sign.BROKEN,
            "rebuild it, or get its dependencies into the suite",
            "wait until it is rebuilt, or take it from another suite",
            RuleIds.DEPENDENCY_UNINSTALLABLE),
    CANNOT_START(
            Answer.NO,
            Scope.PROCESS_START,
            Sign.BROKEN,
            "correct the image's command, or its user's permissions",
            "start the image with another command or user",
            "cannot-start"),
    /** The application loads none of the GPU code in the input. */
    GPU_CODE_NOT_REACHED(
            Answer.NO,
            Scope.GPU_ACCESS,
            Sign.BROKEN,
            "install its GPU backend; name a plug-in that it does open with --opens, or another program with --entry",
            "install its ROCm backend",
            RuleIds.EXPECTED_TARGET_MISSING),
    /** The application's framework is built for the CPU or another vendor, and nothing else of it uses an AMD GPU. */
    FRAMEWORK_LACKS_ROCM(
            Answer.NO,
            Scope.GPU_ACCESS,
            Sign.BROKEN,
            "install the framework's build for ROCm",
            "install the framework's build for ROCm",
            "framework-lacks-rocm"),
    /** A package has a library for each of several releases of ROCm, and none for the one that is installed. */
    VARIANT_ABSENT(
            Answer.NO,
            Scope.GPU_ACCESS,
            Sign.BROKEN,
            "install a release of the package that has one for this ROCm, or build it from source",
            "upgrade FILE to a release that supports this ROCm",
            RuleIds.EXPECTED_TARGET_MISSING),
    /** The subject as a whole has nothing that could run on a GPU. */
    NO_GPU_CODE(
            Answer.NO,
            Scope.GPU_ACCESS,
            Sign.BROKEN,
            "check that the build enabled HIP, and that the libraries with the kernels are there",
            "install a build for ROCm of the software that you want to run",
            RuleIds.EXPECTED_TARGET_MISSING,
            "field-without-gpu-code",
            "field-unfilled"),
    DOES_NOT_LOAD(
            Answer.NO,
            Scope.PROCESS_START,
            Sign.BROKEN,
            "ship the libraries that it was built against, where ld.so finds them",
            "install a build of FILE that matches the libraries here",
            RuleIds.LIBRARY_NOT_FOUND,
            "symbol-version-missing",
            "symbol-undefined",
            "binary-unloadable",
            "program-not-executable"),
    /** HIP or hipRTC cannot open comgr, and so finds no GPU or compiles nothing. */
    RUNTIME_INCOMPLETE(
            Answer.NO,
            Scope.GPU_ACCESS,
            Sign.BROKEN,
            "ship comgr where HIP and hipRTC find it",
            "install comgr from the same release of ROCm as HIP",
            "runtime-cannot-load"),
    /** One process would hold two major releases of HIP. */
    RUNTIME_CONFLICT(
            Answer.NO,
            Scope.PROCESS_START,
            Sign.BROKEN,
            "build everything in the process against one HIP",
            "install all GPU packages for the same release of ROCm",
            "runtime-conflict"),
    OVERRIDE_MALFORMED(
            Answer.NO,
            Scope.GPU_ACCESS,
            Sign.BROKEN,
            "write it as MAJOR.MINOR.STEP, such as 10.3.0, or unset it; an empty value is not unset",
            "unset the variable",
            "gfx-override-malformed"),
    /** A variable hides the GPU, or makes the runtime treat it as one whose code it cannot run. */
    ENVIRONMENT(
            Answer.NO,
            Scope.GPU_ACCESS,
            Sign.BROKEN,
            "drop or correct the variable in the image",
            "unset the variable",
            RuleIds.EXPECTED_TARGET_MISSING),
    RUNTIME_REFUSES_GPU(
            Answer.NO,
            Scope.UNSUPPORTED_GPU,
            Sign.LIBRARY,
            "use a ROCm release that supports these GPUs",
            "install a release of ROCm that supports TARGET",
            RuleIds.EXPECTED_TARGET_MISSING),
    RUNTIME_REFUSES_CODE(
            Answer.NO,
            Scope.REFUSED_CODE,
            Sign.LIBRARY,
            "build native code that this runtime reads, or use a newer one",
            "install the release of ROCm that FILE was built for",
            RuleIds.EXPECTED_TARGET_MISSING),
    RUNTIME_REFUSES_SOME_BUNDLES(
            Answer.PARTLY,
            Scope.REFUSED_CODE,
            Sign.PARTLY,
            "build native code that this runtime reads, or use a newer one",
            "install the release of ROCm that FILE was built for",
            RuleIds.EXPECTED_TARGET_MISSING),
    /** A library's Tensile directory or kpack archives are not there at all. */
    SIDECAR_ABSENT(
            Answer.NO,
            Scope.BROKEN_KERNELS,
            Sign.OWN,
            "ship the kernel files of FILE for these targets",
            "install FILE again, with its kernel files",
            "tensile-library-missing",
            "kpack-missing"),
    NO_CODE(
            Answer.NO,
            Scope.TARGET_IN_BINARY,
            Sign.OWN,
            "rebuild IT with the full target list",
            "install a build of FILE that has code for TARGET",
            RuleIds.EXPECTED_TARGET_MISSING),
    SOME_BUNDLES_LACK(
            Answer.PARTLY,
            Scope.TARGET_IN_BINARY,
            Sign.PARTLY,
            "rebuild IT with the full target list",
            "install a build of FILE that has code for TARGET",
            RuleIds.EXPECTED_TARGET_MISSING),
    /** A library's Tensile directory lacks this GPU's index, or something that the index names. */
    SIDECAR_LACKS(
            Answer.NO,
            Scope.TARGET_IN_TENSILE,
            Sign.OWN,
            "ship the kernel files of FILE for these targets",
            "install a build of FILE that has code for TARGET",
            RuleIds.EXPECTED_TARGET_MISSING),
    /** A file that the library opens on every GPU has nothing for this one, so some of its functions fail. */
    SHARED_FILE_LACKS(
            Answer.PARTLY,
            Scope.TARGET_IN_TENSILE,
            Sign.PARTLY,
            "ship the kernel files of FILE for these targets",
            "install a build of FILE that has code for TARGET",
            RuleIds.EXPECTED_TARGET_MISSING),
    DAMAGED(
            Answer.NO,
            Scope.BROKEN_KERNELS,
            Sign.BROKEN,
            "ship the code objects as the compiler made them",
            "install FILE again",
            RuleIds.EXPECTED_TARGET_MISSING),
    UNLINKED(
            Answer.NO,
            Scope.NOT_LOADABLE_CODE,
            Sign.OWN,
            "link it; bitcode cannot be loaded",
            "install a finished build of FILE",
            RuleIds.EXPECTED_TARGET_MISSING),
    /** The only kernels that the binary would run are in something that was not supplied. */
    KERNELS_NOT_SUPPLIED(
            Answer.UNKNOWN,
            Scope.NOT_SEEN,
            Sign.UNKNOWN,
            "name the package or file that has the kernels, or installed:/ if it is installed here",
            "install the kernels of FILE for TARGET",
            RuleIds.EXPECTED_TARGET_UNPROVED),
    /** A library with kernels was not supplied, but the input has kernels of its own to be judged by. */
    DEPENDENCY_NOT_SUPPLIED(
            Answer.UNKNOWN,
            Scope.DEPENDENCY_NOT_SEEN,
            Sign.UNKNOWN,
            "supply the library with --with",
            "install the library"),
    /** The application is a script, which may or may not use the GPU code that is there. */
    COMMAND_NOT_FOLLOWED(
            Answer.UNKNOWN,
            Scope.NOT_SEEN,
            Sign.UNKNOWN,
            "name the programs that it starts, or the directory of its Python environment, with --entry",
            "name the environment or the program that it uses",
            RuleIds.EXPECTED_TARGET_UNPROVED),
    /** There is no model of the binary's loader, as for musl. */
    NOT_CHECKED(
            Answer.UNKNOWN,
            Scope.NOT_SEEN,
            Sign.UNKNOWN,
            "if it is not meant to run here, leave it out with --exclude",
            "use a build of FILE for glibc",
            RuleIds.BINARY_NOT_CHECKED);

    /** Where the trouble lies, in the order in which a program would meet it. */
    public enum Scope {
        /** The process does not start. That counts even for a unit that is meant for another GPU. */
        PROCESS_START,
        /** The process starts, but gets to no GPU. */
        GPU_ACCESS,
        /** The runtime does not support the GPU. */
        UNSUPPORTED_GPU,
        /** There is code for the GPU, and this runtime does not load it. */
        REFUSED_CODE,
        /** The file is not meant to be loaded on this machine, so an optional unit is passed over. */
        NOT_LOADABLE_CODE,
        /** A binary or its kpack archives were not built for the GPU. */
        TARGET_IN_BINARY,
        /** A Tensile directory was not built for the GPU, or was pruned. */
        TARGET_IN_TENSILE,
        /** The kernels were built, and then lost or damaged. */
        BROKEN_KERNELS,
        /** The answer depends on something that the audit did not see. */
        NOT_SEEN,
        /** Likewise, but the answer for the input's own code does not depend on it. */
        DEPENDENCY_NOT_SEEN
    }

    private final Answer answer;
    private final Scope scope;
    private final Sign sign;
    private final String remedy;
    private final String userRemedy;
    private final List<String> rules;

    /**
     * Declares a cause.
     *
     * @param sign its cell in the runs-on matrix, where the binary itself has the fault
     * @param remedy what a packager should ship. FILE stands for the name of the file that has the fault; so does IT, unless
     *     that is the binary itself
     * @param userRemedy what a user should install. FILE stands for the file or its package, and TARGET for the GPU
     * @param rules those that report it when the GPU is expected
     */
    Cause(Answer answer, Scope scope, Sign sign, String remedy, String userRemedy, String... rules) {
        this.answer = answer;
        this.scope = scope;
        this.sign = sign;
        this.remedy = remedy;
        this.userRemedy = userRemedy;
        this.rules = List.of(rules);
    }

    public Answer answer() {
        return answer;
    }

    public Scope scope() {
        return scope;
    }

    public Sign sign() {
        return sign;
    }

    public String remedy() {
        return remedy;
    }

    public String userRemedy() {
        return userRemedy;
    }

    /** The remedy for a fault in this file, which is either the binary in question or one of its libraries. */
    public String remedyFor(String fileName, boolean isTheBinaryItself) {
        return remedy.contains("FILE")
                ? remedy.replace("FILE", fileName)
                : remedy.replace("IT ", (isTheBinaryItself ? "it" : fileName) + " ");
    }

    public List<String> rules() {
        return rules;
    }

    public boolean stopsLoading() {
        return scope == Scope.PROCESS_START;
    }

    /** Whether building for the GPU would remove it. */
    public boolean isMissingTarget() {
        return scope == Scope.TARGET_IN_BINARY || scope == Scope.TARGET_IN_TENSILE;
    }

    /** Whether kernels are missing or damaged. */
    public boolean concernsKernels() {
        return isMissingTarget() || scope == Scope.BROKEN_KERNELS;
    }
}
