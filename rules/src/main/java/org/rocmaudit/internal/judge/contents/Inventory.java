package org.rocmaudit.internal.judge.contents;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import org.rocmaudit.internal.judge.demand.Policy;
import org.rocmaudit.internal.judge.kernels.GpuFile;
import org.rocmaudit.internal.judge.kernels.Kernels;
import org.rocmaudit.internal.judge.kernels.KpackLink;
import org.rocmaudit.internal.judge.kernels.SystemView;
import org.rocmaudit.internal.judge.kernels.runtime.GpuRuntime;
import org.rocmaudit.internal.judge.load.KernelFiles;
import org.rocmaudit.internal.judge.verdict.JudgedUnit;
import org.rocmaudit.internal.judge.verdict.UnitFacts;
import org.rocmaudit.internal.judge.verdict.Units;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.result.GpuUse;
import org.rocmaudit.internal.model.result.KernelSource;
import org.rocmaudit.internal.model.subject.Subject;
import org.rocmaudit.internal.model.target.GpuTarget;

/** The GPU code and the binaries that a subject holds. */
public final class Inventory {
    private final Subject subject;
    private final SystemView system;
    private final Units units;
    private final List<GpuFile> gpuFiles = new ArrayList<>();
    private final List<DeviceCode> code;
    private final List<DeviceCode> builtCode;
    private final KernelSource kernelSource;

    public Inventory(Subject subject, Policy policy, SystemView system, Units units) {
        this.subject = subject;
        this.system = system;
        this.units = units;
        subject.files().forEach(file -> system.gpuFile(file).ifPresent(gpuFiles::add));
        List<DeviceCode> builtWithHollow = covered(GpuFile::builtCode, policy);
        code = GpuFile.withoutHollow(covered(GpuFile::code, policy));
        builtCode = GpuFile.withoutHollow(builtWithHollow);
        kernelSource = findKernelSource(builtWithHollow);
    }

    private List<DeviceCode> covered(Function<GpuFile, List<DeviceCode>> codeOf, Policy policy) {
        return gpuFiles.stream()
                .flatMap(file -> codeOf.apply(file).stream())
                .filter(each -> policy.covers(each.target()))
                .toList();
    }

    private KernelSource findKernelSource(List<DeviceCode> built) {
        if (built.stream().anyMatch(DeviceCode::hasOrShouldHaveKernels)) {
            return KernelSource.OWN;
        }
        if (subject.files().stream().anyMatch(file -> file.facts().kpack() != null)) {
            return KernelSource.SPLIT_OFF;
        }
        Set<Node> ownFiles = new HashSet<>(subject.files());
        Set<KernelSource> ofUnits = EnumSet.noneOf(KernelSource.class);
        for (JudgedUnit each : units.all()) {
            if (ownFiles.contains(each.unit().place())) {
                ofUnits.add(each.unit().source());
            }
        }
        if (ofUnits.contains(KernelSource.RUN_TIME)) {
            return KernelSource.RUN_TIME;
        }
        // The subject has no kernels, so those of a unit are in another package, such as one with a Tensile directory.
        boolean usesOthers = ofUnits.contains(KernelSource.OWN)
                || ofUnits.contains(KernelSource.SPLIT_OFF)
                || ofUnits.contains(KernelSource.INHERITED);
        if (usesOthers || !linked(LibraryRole.COMPUTE).isEmpty()) {
            return KernelSource.INHERITED;
        }
        return code.isEmpty() ? KernelSource.NONE : KernelSource.INCIDENTAL;
    }

    public KernelSource kernelSource() {
        return kernelSource;
    }

    /** Code for another vendor's GPUs counts as kernels only if the audited field is about that vendor. */
    public GpuUse use() {
        return builtCode.stream().allMatch(each -> each.target().isAmd()) ? units.use() : GpuUse.KERNELS;
    }

    public List<GpuFile> gpuFiles() {
        return gpuFiles;
    }

    /** The paths of the files that hold code for such a target. */
    public List<String> filesWith(Predicate<GpuTarget> target) {
        return gpuFiles.stream()
                .filter(file -> file.code().stream().map(DeviceCode::target).anyMatch(target))
                .map(GpuFile::path)
                .toList();
    }

    /** All its code for the vendors that the audited field is about, including objects embedded in plain data. */
    public List<DeviceCode> code() {
        return code;
    }

    /** The same without the embedded objects. */
    public List<DeviceCode> builtCode() {
        return builtCode;
    }

    public List<String> builtProcessors() {
        return GpuFile.processors(builtCode);
    }

    /** Its dynamically linked programs and libraries. */
    public List<Node> binaries() {
        return subject.files().stream().filter(Node::isLoadable).toList();
    }

    /** The names of the libraries of this role that its binaries link directly. */
    public List<String> linked(LibraryRole role) {
        return subject.files().stream()
                .flatMap(file -> file.elf().stream())
                .flatMap(elf -> elf.linkage().needed().stream())
                .filter(role::includes)
                .distinct()
                .sorted()
                .toList();
    }

    /** The file names of the libraries with kernels that its binaries load, directly or not. */
    public SortedSet<String> loadedKernelLibraries() {
        SortedSet<String> names = new TreeSet<>();
        for (JudgedUnit unit : units.all()) {
            unit.facts().libraries().forEach(library -> names.add(library.file().name()));
        }
        return names;
    }

    /**
     * The kernels of each of its binaries. A library looks for its Tensile directory from the path by which it was loaded,
     * so it appears once more for each program that loads it through a link elsewhere.
     */
    public List<Kernels> ownKernels() {
        Set<Node> files = new LinkedHashSet<>(binaries());
        gpuFiles.stream().filter(GpuFile::isHostBinary).forEach(file -> files.add(file.node()));
        Set<Kernels> all = new LinkedHashSet<>();
        files.forEach(file -> byItsOwnPath(file).ifPresent(all::add));
        if (subject.kind().startsItsOwnProcesses()) {
            for (JudgedUnit unit : units.all()) {
                for (Kernels kernels : unit.facts().kernels()) {
                    Node library = kernels.file();
                    if (library.origin().judged()
                            && KernelFiles.usesTensile(library)
                            && byItsOwnPath(library).filter(kernels::equals).isEmpty()) {
                        all.add(kernels);
                    }
                }
            }
        }
        return List.copyOf(all);
    }

    /** With entry points, only the paths by which those load a library with a Tensile directory matter. */
    private Optional<Kernels> byItsOwnPath(Node file) {
        return system.hasEntryPoints() && KernelFiles.usesTensile(file) ? Optional.empty() : system.kernels(file);
    }

    /** One for each library whose code was split off into kpack archives. */
    public List<KpackLink> kpackLinks() {
        return subject.files().stream()
                .flatMap(file -> system.kpack(file).stream())
                .toList();
    }

    public Optional<KpackLink> kpackOf(Node library) {
        return system.kpack(library);
    }

    /** The runtime that would load a file's code. */
    public GpuRuntime runtimeFor(Node file) {
        return units.all().stream()
                .map(JudgedUnit::facts)
                .filter(unit -> unit.place().equals(file))
                .map(UnitFacts::runtime)
                .findFirst()
                .orElseGet(system.runtimes()::ofSystem);
    }
}
