package org.rocmaudit.internal.check;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.rocmaudit.internal.facts.DeviceCode;
import org.rocmaudit.internal.facts.SubjectKind;
import org.rocmaudit.internal.isa.Feature;
import org.rocmaudit.internal.isa.GpuTarget;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.kernels.GpuFile;
import org.rocmaudit.internal.judge.kernels.Kernels;
import org.rocmaudit.internal.judge.kernels.Obstacle;
import org.rocmaudit.internal.judge.kernels.Sidecars;
import org.rocmaudit.internal.judge.kernels.TensileDirectory;
import org.rocmaudit.internal.judge.kernels.runtime.GpuRuntime;
import org.rocmaudit.internal.judge.kernels.runtime.Selection;
import org.rocmaudit.internal.judge.verdict.Unit;
import org.rocmaudit.internal.text.Words;

/** A library with a target that its Tensile directory cannot serve. */
final class TensileLibraryMissing extends AbsenceRule {
    TensileLibraryMissing() {
        super("tensile-library-missing", Severity.ERROR);
    }

    @Override
    public boolean dependsOnExpectedTargets() {
        return true;
    }

    @Override
    void check(Audit audit, Consumer<Finding> report) {
        Set<Kernels> ways = new LinkedHashSet<>();
        if (!audit.isLimited()) {
            audit.binaries().forEach(library -> audit.system().kernels(library).ifPresent(ways::add));
        }
        // A program may load the library by another path, and it then looks for its kernels from there.
        for (Unit unit : audit.subject().kind() == SubjectKind.INSTALLED_PACKAGE ? List.<Unit>of() : audit.units()) {
            unit.kernels().stream()
                    .filter(kernels -> kernels.file().origin().judged())
                    .filter(kernels -> audit.isLimited()
                            || !audit.system().kernels(kernels.file()).equals(Optional.of(kernels)))
                    .forEach(ways::add);
        }
        for (Kernels kernels : ways) {
            TensileDirectory directory = kernels.sidecars().tensile();
            if (directory != null) {
                checkTargets(kernels, directory, audit, report);
            } else if (kernels.sidecars().absent().contains(Sidecars.Kind.TENSILE)) {
                report.accept(
                        finding(kernels.file(), "has no Tensile directory beside it")
                                .with("looks in", kernels.sidecars().lookedIn())
                                .fix(
                                        "ship its kernels there; it looks from the path by which it is loaded, unless a variable names a directory"));
            }
        }
    }

    private void checkTargets(Kernels kernels, TensileDirectory directory, Audit audit, Consumer<Finding> report) {
        List<GpuTarget> missing = new ArrayList<>();
        Set<String> files = new LinkedHashSet<>();
        for (GpuTarget target : targetsOf(kernels, directory, audit)) {
            List<GpuTarget> gpus = audit.table().gpusOf(target);
            List<TensileDirectory.Fault> faults = gpus.stream()
                    .flatMap(gpu ->
                            directory.fault(audit.table().inDefaultMode(gpu), GpuRuntime.ideal(audit.table())).stream())
                    .filter(fault -> fault.cause() == Obstacle.Cause.SIDECAR_LACKS)
                    .toList();
            List<String> named = faults.stream()
                    .flatMap(fault -> fault.missingFiles().stream())
                    .toList();
            // A generic target is a range of GPUs, of which the directory need only have one.
            if (faults.size() == gpus.size() || !named.isEmpty()) {
                missing.add(target.withXnack(Feature.ANY));
                files.addAll(named);
            }
        }
        if (!missing.isEmpty()) {
            Finding finding = finding(kernels.file(), "its Tensile directory cannot serve " + Words.spaced(missing))
                    .with("directory", directory.path())
                    .with("indexes", directory.isMerged() ? "one merged index" : Words.spaced(directory.indexed()))
                    .fix("ship each target's TensileLibrary index, and all that it names, the fallback files included");
            finding = files.isEmpty() ? finding : finding.with("absent", Words.firstFew(files));
            report.accept(
                    missing.stream().allMatch(target -> isPrunedOnPurpose(target, audit)) ? finding.asInfo() : finding);
        }
    }

    /** Each processor once, in the default mode if it has code for that. A library without bundles has its directory's. */
    private static List<GpuTarget> targetsOf(Kernels kernels, TensileDirectory directory, Audit audit) {
        List<DeviceCode> built =
                audit.system().gpuFile(kernels.file()).map(GpuFile::builtCode).orElse(List.of());
        Stream<String> names = built.isEmpty()
                ? Stream.concat(directory.indexed().stream(), GpuFile.processors(kernels.code()).stream())
                : GpuFile.processors(built).stream();
        List<DeviceCode> code = built.isEmpty() ? kernels.code() : built;
        return names.distinct()
                .sorted(GpuTarget.NAME_ORDER)
                .map(GpuTarget::of)
                .filter(target -> target.isAmd() && !target.isAmdSpirv())
                .map(target -> Selection.serves(code, audit.table().inDefaultMode(target), audit.table())
                        ? target
                        : Selection.choose(code, target, audit.table())
                                .map(only -> target.withXnack(only.target().xnack()))
                                .orElse(target))
                .toList();
    }

    /** A package is published for all that it declares, whatever this run expects of it. */
    private static boolean isPrunedOnPurpose(GpuTarget target, Audit audit) {
        boolean promised = audit.subject().kind() == SubjectKind.PACKAGE
                && audit.subject().tree().removals().isEmpty()
                && audit.declared().stream().anyMatch(target::matches);
        return audit.policy().disregards(target) && !promised;
    }
}
