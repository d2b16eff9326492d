package org.rocmaudit.internal.model.result;

import java.util.List;
import org.rocmaudit.internal.model.finding.RuleIds;

/**
 * A reason why something is not shown to run. Each constant states all that it means, and every command takes that from
 * here. A new one needs its constant, and the code that raises an {@link Obstacle} with it.
 */
@SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
public enum Cause {
    FOREIGN_ARCHITECTURE(
            "The binary is for another CPU than its image, package or wheel. A directory counts as being for the CPUs of the programs in it",
            Answer.NO,
            Scope.NOT_LOADABLE_CODE,
            Sign.BROKEN,
            "build it for the input's own architecture",
            "install the build of FILE for this machine's CPU",
            RuleIds.EXPECTED_TARGET_MISSING),
    UNINSTALLABLE(
            "A dependency of its package cannot be satisfied",
            Answer.NO,
            Scope.PROCESS_START,
            Sign.BROKEN,
            "rebuild it, or get its dependencies into the suite",
            "wait until it is rebuilt, or take it from another suite",
            RuleIds.DEPENDENCY_UNINSTALLABLE),
    CANNOT_START(
            "The image's command does not start",
            Answer.NO,
            Scope.PROCESS_START,
            Sign.BROKEN,
            "correct the image's command, or its user's permissions",
            "start the image with another command or user",
            "cannot-start"),
    GPU_CODE_NOT_REACHED(
            "The application loads none of the GPU code in the input",
            Answer.NO,
            Scope.GPU_ACCESS,
            Sign.BROKEN,
            "install its backend for AMD GPUs; if it has one as a plug-in, declare that with --opens; to ask about another program, use --entry",
            "install its ROCm backend",
            RuleIds.EXPECTED_TARGET_MISSING),
    FRAMEWORK_LACKS_ROCM(
            "A framework is built for the CPU or another vendor, and nothing but ROCm itself uses an AMD GPU",
            Answer.NO,
            Scope.GPU_ACCESS,
            Sign.BROKEN,
            "install the framework's build for ROCm",
            "install the framework's build for ROCm",
            "framework-lacks-rocm"),
    VARIANT_ABSENT(
            "A package has a library for each of several releases of ROCm, and none for the installed one",
            Answer.NO,
            Scope.GPU_ACCESS,
            Sign.BROKEN,
            "install a release of the package that has one for this ROCm, or build it from source",
            "upgrade FILE to a release that supports this ROCm",
            RuleIds.EXPECTED_TARGET_MISSING),
    NO_GPU_CODE(
            "The input as a whole has no GPU code, and uses none",
            Answer.NO,
            Scope.GPU_ACCESS,
            Sign.BROKEN,
            "check that the build enabled HIP, and that the libraries with the kernels are there",
            "install a build for ROCm of the software that you want to run",
            RuleIds.EXPECTED_TARGET_MISSING,
            "field-without-gpu-code",
            "field-unfilled"),
    DOES_NOT_LOAD(
            "A library, symbol or symbol version is not found, the ELF headers are broken, or an execute bit is missing",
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
    STALE_LD_CACHE(
            "A library is installed, but `ldconfig` has yet to add it to `ld.so.cache` or to make the link for its SONAME",
            Answer.NO,
            Scope.PROCESS_START,
            Sign.BROKEN,
            "run ldconfig after installing the libraries",
            "run ldconfig as root",
            RuleIds.EXPECTED_TARGET_MISSING),
    RUNTIME_INCOMPLETE(
            "HIP or hipRTC cannot open the library comgr, and so finds no GPU or compiles nothing",
            Answer.NO,
            Scope.GPU_ACCESS,
            Sign.BROKEN,
            "ship comgr where HIP and hipRTC find it",
            "install comgr from the same release of ROCm as HIP",
            "runtime-cannot-load"),
    RUNTIME_CONFLICT(
            "One process would load two major releases of HIP",
            Answer.NO,
            Scope.PROCESS_START,
            Sign.BROKEN,
            "build everything in the process against one HIP",
            "install all GPU packages for the same release of ROCm",
            "runtime-conflict"),
    OVERRIDE_MALFORMED(
            "The runtime cannot parse `HSA_OVERRIDE_GFX_VERSION`",
            Answer.NO,
            Scope.GPU_ACCESS,
            Sign.BROKEN,
            "write it as MAJOR.MINOR.STEP, such as 10.3.0, or unset it; an empty value is not unset",
            "write it with three numbers, such as 10.3.0, or unset it",
            "gfx-override-malformed"),
    ENVIRONMENT(
            "A variable hides the GPU, or makes the runtime treat it as a GPU whose code it cannot run",
            Answer.NO,
            Scope.GPU_ACCESS,
            Sign.BROKEN,
            "unset or correct the variable",
            "unset the variable",
            RuleIds.EXPECTED_TARGET_MISSING),
    RUNTIME_REFUSES_GPU(
            "The runtime does not support the GPU",
            Answer.NO,
            Scope.UNSUPPORTED_GPU,
            Sign.LIBRARY,
            "use a ROCm release that supports these GPUs",
            "install a release of ROCm that supports TARGET",
            RuleIds.EXPECTED_TARGET_MISSING),
    RUNTIME_REFUSES_CODE(
            "The binary has code for the GPU, but the runtime cannot load that code",
            Answer.NO,
            Scope.REFUSED_CODE,
            Sign.LIBRARY,
            "use a newer ROCm, or rebuild it with this ROCm's compiler and for the GPU's own target",
            "install the release of ROCm that FILE was built for",
            RuleIds.EXPECTED_TARGET_MISSING),
    RUNTIME_REFUSES_SOME_BUNDLES(
            "The runtime cannot load some of the binary's bundles",
            Answer.PARTLY,
            Scope.REFUSED_CODE,
            Sign.PARTLY,
            "use a newer ROCm, or rebuild it with this ROCm's compiler and for the GPU's own target",
            "install the release of ROCm that FILE was built for",
            RuleIds.EXPECTED_TARGET_MISSING),
    SIDECAR_ABSENT(
            "The library's Tensile directory or kpack archives are missing",
            Answer.NO,
            Scope.BROKEN_KERNELS,
            Sign.OWN,
            "ship the kernel files of FILE for these targets",
            "install FILE again, with its kernel files",
            "tensile-library-missing",
            "kpack-missing"),
    NO_CODE(
            "The binary has no code for the GPU: none for its own target, no generic code and no SPIR-V",
            Answer.NO,
            Scope.TARGET_IN_BINARY,
            Sign.OWN,
            "rebuild IT with the missing GPUs: add them to --offload-arch, or to CMake's GPU_TARGETS or CMAKE_HIP_ARCHITECTURES",
            "install a build of FILE that has code for TARGET",
            RuleIds.EXPECTED_TARGET_MISSING),
    SOME_BUNDLES_LACK(
            "Only some of the binary's bundles with kernels have code for the GPU",
            Answer.PARTLY,
            Scope.TARGET_IN_BINARY,
            Sign.PARTLY,
            "rebuild IT with the missing GPUs: add them to --offload-arch, or to CMake's GPU_TARGETS or CMAKE_HIP_ARCHITECTURES",
            "install a build of FILE that has code for TARGET",
            RuleIds.EXPECTED_TARGET_MISSING),
    SIDECAR_LACKS(
            "The library's Tensile directory lacks the GPU's index, or a file that the index names",
            Answer.NO,
            Scope.TARGET_IN_TENSILE,
            Sign.OWN,
            "ship the kernel files of FILE for these targets",
            "install a build of FILE that has code for TARGET",
            RuleIds.EXPECTED_TARGET_MISSING),
    SHARED_FILE_LACKS(
            "A file that the library opens on every GPU, such as hipBLASLt's transform kernels, has no code for this one",
            Answer.PARTLY,
            Scope.TARGET_IN_TENSILE,
            Sign.PARTLY,
            "take that file and the other kernel files from one build of FILE that includes the missing GPUs",
            "install a build of FILE that has code for TARGET",
            RuleIds.EXPECTED_TARGET_MISSING),
    DAMAGED(
            "The code for the GPU lacks tables that the runtime reads, is labelled with another target, or is a link to nothing",
            Answer.NO,
            Scope.BROKEN_KERNELS,
            Sign.BROKEN,
            "ship the code objects as the compiler made them",
            "install FILE again",
            RuleIds.EXPECTED_TARGET_MISSING),
    UNLINKED(
            "The code is LLVM bitcode that has not been linked yet. In a -dev package, such bitcode is expected and counts as code",
            Answer.NO,
            Scope.NOT_LOADABLE_CODE,
            Sign.OWN,
            "link it; bitcode cannot be loaded",
            "install a finished build of FILE",
            RuleIds.EXPECTED_TARGET_MISSING),
    KERNELS_NOT_SUPPLIED(
            "The binary gets all its kernels from a library or from files that were not supplied",
            Answer.UNKNOWN,
            Scope.NOT_SEEN,
            Sign.UNKNOWN,
            "give --with the package or file that has the kernels, or use --with installed:/ if it is installed here; for 'archive', name the suite that has it with --base-suite",
            "install the kernels of FILE for TARGET",
            RuleIds.EXPECTED_TARGET_UNPROVED),
    DEPENDENCY_NOT_SUPPLIED(
            "A library with kernels was not supplied. The input has kernels of its own, and `check` goes by those",
            Answer.UNKNOWN,
            Scope.DEPENDENCY_NOT_SEEN,
            Sign.UNKNOWN,
            "give --with the package or file of that library",
            "install the library"),
    COMMAND_NOT_FOLLOWED(
            "The application is a script or an interpreter, and nothing shows that it uses an AMD GPU",
            Answer.UNKNOWN,
            Scope.NOT_SEEN,
            Sign.UNKNOWN,
            "name the programs that it starts, or the directory of its Python environment, with --entry",
            "name the program or the environment that it uses, and give each variable that it sets with --env NAME=VALUE",
            RuleIds.EXPECTED_TARGET_UNPROVED),
    GPU_VARIABLE_NOT_KNOWN(
            "Lines of a start script that cannot be followed may set `HSA_OVERRIDE_GFX_VERSION`, or hide every GPU",
            Answer.UNKNOWN,
            Scope.NOT_SEEN,
            Sign.UNKNOWN,
            "set it with ENV or on the first lines of a short script, and nowhere else; or ask 'supports' about the program, with --entry and --env",
            "name the program, and give the variable with --env",
            RuleIds.EXPECTED_TARGET_UNPROVED),

    LD_CACHE_MAY_BE_STALE(
            "A library is not in `ld.so.cache`, and the image starts a script that does not begin by running `ldconfig`",
            Answer.UNKNOWN,
            Scope.NOT_SEEN,
            Sign.UNKNOWN,
            "run ldconfig in the image's build, after installing the libraries",
            "run ldconfig as root",
            RuleIds.EXPECTED_TARGET_UNPROVED),

    NOT_CHECKED(
            "The binary is built for musl libc",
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

    private final String meaning;
    private final Answer answer;
    private final Scope scope;
    private final Sign sign;
    private final String remedy;
    private final String userRemedy;
    private final List<String> rules;

    /**
     * Declares a cause.
     *
     * @param meaning for the manual's table of causes
     * @param sign its cell in the runs-on matrix, where the binary itself has the fault
     * @param remedy what a packager should ship. FILE stands for the name of the file that has the fault; so does IT, unless
     *     that is the binary itself
     * @param userRemedy what a user should install. FILE stands for the file or its package, and TARGET for the GPU
     * @param rules those that report it when the GPU is expected
     */
    Cause(String meaning, Answer answer, Scope scope, Sign sign, String remedy, String userRemedy, String... rules) {
        this.meaning = meaning;
        this.answer = answer;
        this.scope = scope;
        this.sign = sign;
        this.remedy = remedy;
        this.userRemedy = userRemedy;
        this.rules = List.of(rules);
    }

    public String meaning() {
        return meaning;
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

    /** The remedy for a fault in this file, which it may call "it" if the reader has just seen the name. */
    public String remedyFor(String fileName, boolean isFileNamed) {
        return remedy.contains("FILE")
                ? remedy.replace("FILE", fileName)
                : remedy.replace("IT ", (isFileNamed ? "it" : fileName) + " ");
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
