package org.rocmaudit.internal.judge;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.facts.CodeGroup;
import org.rocmaudit.internal.facts.DeviceCode;
import org.rocmaudit.internal.facts.ElfFacts;
import org.rocmaudit.internal.facts.Node;
import org.rocmaudit.internal.facts.Packing;
import org.rocmaudit.internal.facts.Stanza;
import org.rocmaudit.internal.isa.GpuTarget;
import org.rocmaudit.internal.isa.TargetTable;
import org.rocmaudit.internal.place.Assumptions;
import org.rocmaudit.internal.place.LibraryRole;
import org.rocmaudit.internal.place.Subject;

/** One subject with everything that rules and reports derive from it. */
public final class Audit {
    private final Subject subject;
    private final Policy policy;
    private final SystemView system;
    private final List<GpuFile> gpuFiles;
    private final List<Node> binaries;
    private final List<DeviceCode> code;
    private final List<DeviceCode> builtCode;
    private final @Nullable DeclaredField field;
    private final KernelSource kernelSource;
    private @Nullable ClosureReview closures;

    public Audit(Subject subject, Policy policy) {
        this(subject, policy, new SystemView(subject.surroundings(), policy));
    }

    private Audit(Subject subject, Policy policy, SystemView system) {
        this.subject = subject;
        this.policy = policy;
        this.system = system;
        gpuFiles = subject.files().stream()
                .flatMap(file -> system.gpuFile(file).stream())
                .toList();
        binaries = subject.files().stream()
                .filter(file -> file.elf().filter(ElfFacts::isLoadable).isPresent())
                .toList();
        code = covered(gpuFiles.stream().map(GpuFile::code));
        builtCode = covered(gpuFiles.stream().map(GpuFile::builtCode));
        Stanza control = subject.control();
        field = control == null || control.isDebugSymbols()
                ? null
                : DeclaredField.of(control, policy).orElse(null);
        kernelSource = classify();
    }

    private List<DeviceCode> covered(Stream<List<DeviceCode>> lists) {
        return lists.flatMap(List::stream)
                .filter(each -> policy.covers(each.target()))
                .toList();
    }

    private KernelSource classify() {
        if (builtCode.stream().anyMatch(each -> each.kernels() != 0) && !hasOnlyKernelCache()) {
            return KernelSource.OWN;
        }
        if (subject.files().stream().anyMatch(file -> file.facts().kpack() != null)) {
            return KernelSource.SPLIT_OFF;
        }
        if (binaries.stream().flatMap(file -> file.elf().stream()).anyMatch(KernelSource::compilesAtRunTime)) {
            return KernelSource.RUN_TIME;
        }
        List<String> linked = linkedRocmLibraries();
        // Device variables or embedded objects beside a mere runtime are the subject's own affair.
        if (code.isEmpty() ? !linked.isEmpty() : !linked.stream().allMatch(LibraryRole.RUNTIME::includes)) {
            return KernelSource.INHERITED;
        }
        return code.isEmpty() ? KernelSource.NONE : KernelSource.INCIDENTAL;
    }

    /** rocFFT's database is only a cache: what it lacks is compiled on demand. */
    private boolean hasOnlyKernelCache() {
        return gpuFiles.stream()
                .flatMap(file -> file.kernelGroups().stream())
                .map(CodeGroup::packing)
                .collect(Collectors.toSet())
                .equals(Set.of(Packing.KERNEL_DATABASE));
    }

    /** The ROCm libraries that it links, and any other library that was found to hold kernels. */
    public List<String> linkedRocmLibraries() {
        Set<String> names = new TreeSet<>();
        for (Node binary : binaries) {
            binary.elf().orElseThrow().linkage().needed().stream()
                    .filter(LibraryRole::isRocmLibrary)
                    .forEach(names::add);
        }
        if (names.isEmpty() && field != null) {
            binaries.forEach(binary -> system.precompiledDependencies(binary)
                    .forEach(file -> names.add(file.node().name())));
        }
        return List.copyOf(names);
    }

    /** The audits of the packages installed in this system. */
    public List<Audit> installed() {
        return subject.installed().stream()
                .map(each -> new Audit(each, policy, system))
                .toList();
    }

    public List<Audit> withInstalled() {
        return Stream.concat(Stream.of(this), installed().stream()).toList();
    }

    public Subject subject() {
        return subject;
    }

    public Policy policy() {
        return policy;
    }

    public TargetTable table() {
        return policy.table();
    }

    public Assumptions assumptions() {
        return system.assumptions();
    }

    public SystemView system() {
        return system;
    }

    public List<GpuFile> gpuFiles() {
        return gpuFiles;
    }

    /** Its dynamically linked programs and libraries. */
    public List<Node> binaries() {
        return binaries;
    }

    /** Its files together with those of the packages installed in it. */
    public List<Node> filesWithInstalled() {
        return Stream.concat(Stream.of(subject), subject.installed().stream())
                .flatMap(each -> each.files().stream())
                .distinct()
                .toList();
    }

    public List<KpackLink> kpackLinks() {
        return subject.files().stream()
                .flatMap(file -> system.kpack(file).stream())
                .toList();
    }

    /** All its code that the field speaks of, embedded objects included. */
    public List<DeviceCode> code() {
        return code;
    }

    public List<DeviceCode> builtCode() {
        return builtCode;
    }

    public List<String> builtProcessors() {
        return GpuFile.targets(builtCode).stream()
                .map(GpuTarget::processor)
                .distinct()
                .toList();
    }

    /** Debug-symbol packages merely inherit the field, so they have none here. */
    public Optional<DeclaredField> field() {
        return Optional.ofNullable(field);
    }

    public List<GpuTarget> declared() {
        return field == null ? List.of() : field.targets();
    }

    /** The declared targets, where they can be held against the subject's own code. */
    public List<GpuTarget> comparableDeclared() {
        return field != null && field.isComparable() && kernelSource.isComparable() ? field.targets() : List.of();
    }

    public KernelSource kernelSource() {
        return kernelSource;
    }

    public boolean isDevelopmentPackage() {
        return subject.control() != null && subject.control().isDevelopment();
    }

    /** The files that hold code for a target that the test accepts. */
    public List<String> filesWith(Predicate<GpuTarget> test) {
        return gpuFiles.stream()
                .filter(file -> file.code().stream().map(DeviceCode::target).anyMatch(test))
                .map(GpuFile::path)
                .toList();
    }

    public ClosureReview closures() {
        if (closures == null) {
            closures = new ClosureReview(subject, system);
        }
        return closures;
    }
}
