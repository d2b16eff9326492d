package org.rocmaudit.internal.judge.gaps;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.kernels.GpuFile;
import org.rocmaudit.internal.judge.kernels.Kernels;
import org.rocmaudit.internal.judge.kernels.SystemView;
import org.rocmaudit.internal.judge.kernels.runtime.Selection;
import org.rocmaudit.internal.judge.verdict.UnitFacts;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.model.result.KernelSource;
import org.rocmaudit.internal.model.result.Obstacle;
import org.rocmaudit.internal.model.result.Role;
import org.rocmaudit.internal.model.result.SubjectVerdict;
import org.rocmaudit.internal.model.result.Verdict;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.target.TargetTable;

/** What is asked of a subject, less what its verdicts show. Every finding about a missing target is a view of these. */
public final class Gaps {
    private final Audit audit;
    private final TargetTable table;
    private final SystemView system;
    private final Set<Node> ownFiles;
    private final List<Gap> found = new ArrayList<>();

    private Gaps(Audit audit) {
        this.audit = audit;
        this.table = audit.table();
        this.system = audit.system();
        this.ownFiles = new HashSet<>(audit.subject().files());
    }

    public static List<Gap> of(Audit audit, Gap.RequirementSource asker) {
        Gaps gaps = new Gaps(audit);
        // A system answers for the packages installed in it.
        boolean answers = audit.subject().kind() != SubjectKind.INSTALLED_PACKAGE;
        switch (asker) {
            case RUN ->
                audit.requiredGpus().gpus().stream().filter(any -> answers).forEach(gaps::ofRun);
            case FIELD -> audit.comparableDeclared().forEach(gaps::ofField);
            case ITSELF -> audit.ownKernels().forEach(gaps::ofItself);
            case DEFAULT_MODE -> gaps.ofDefaultModes();
            case CALLER -> audit.units().all().stream().filter(gaps::isOwn).forEach(gaps::ofCaller);
            case OVERRIDE ->
                gaps.system.environment().overrides().stream()
                        .filter(any -> answers)
                        .flatMap(override -> Stream.ofNullable(override.target()))
                        .forEach(target -> gaps.add(target, target, audit.asSeen(target)));
        }
        return gaps.found;
    }

    private boolean isOwn(UnitFacts unit) {
        return ownFiles.contains(unit.place())
                || unit.place().descendants().stream().anyMatch(ownFiles::contains);
    }

    private void add(UnitFacts unit, GpuTarget target, GpuTarget gpu, List<Obstacle> obstacles) {
        obstacles.forEach(obstacle -> found.add(new Gap(unit.place(), unit.label(), target, gpu, obstacle)));
    }

    private void add(GpuTarget target, GpuTarget gpu, SubjectVerdict ruling) {
        ruling.verdicts().forEach(verdict -> add(verdict.unit(), target, gpu, verdict.obstacles()));
    }

    private void addOfSubject(GpuTarget target, GpuTarget gpu) {
        found.add(new Gap(
                null, null, target, gpu, new Obstacle(audit.subject().tree().root(), Obstacle.Cause.NO_CODE, "")));
    }

    /** Other vendors' targets get no verdict, so there it is enough that the code exists. */
    private void ofRun(GpuTarget target) {
        for (GpuTarget gpu : table.gpusOf(target)) {
            if (audit.mustUseGpu()
                    && !(gpu.isAmd()
                            ? audit.units().use().hasCodeToRun()
                            : Selection.serves(audit.builtCode(), gpu, table))) {
                addOfSubject(target, gpu);
            } else if (gpu.isAmd()) {
                add(target, gpu, audit.on(gpu));
            }
        }
    }

    private void ofField(GpuTarget target) {
        if (!Selection.serves(audit.code(), target, table)) {
            addOfSubject(target, target);
        }
        for (GpuTarget gpu : target.isAmd() ? table.gpusOf(target) : List.<GpuTarget>of()) {
            withoutCode(gpu).forEach(verdict -> addOwn(verdict, target));
        }
    }

    /** The units that count, that have kernels, and in which some file has none for this target. */
    private Stream<Verdict> withoutCode(GpuTarget target) {
        return audit.units().builtFor(target).verdicts().stream()
                .filter(verdict -> (verdict.chosen() == null || verdict.place().isDirectory())
                        && verdict.unit().source() == KernelSource.OWN);
    }

    private void addOwn(Verdict verdict, GpuTarget target) {
        add(
                verdict.unit(),
                target,
                verdict.gpu(),
                verdict.obstacles().stream()
                        .filter(each -> verdict.isOwn(each) && each.cause().isGap())
                        .toList());
    }

    private void ofDefaultModes() {
        for (GpuTarget built : GpuFile.targets(audit.builtCode())) {
            GpuTarget usual = table.inDefaultMode(GpuTarget.of(built.processor()));
            if (!built.featuresFit(usual)) {
                withoutCode(usual)
                        .filter(verdict -> isOwn(verdict.unit())
                                && GpuFile.targets(verdict.unit().code()).contains(built))
                        .forEach(verdict -> addOwn(verdict, built));
            }
        }
    }

    private void ofItself(Kernels kernels) {
        Node file = kernels.file();
        for (GpuTarget target : kernels.targets()) {
            offered(kernels, target, Obstacle.Cause.SOME_BUNDLES_LACK)
                    .forEach(each -> found.add(new Gap(file, file.shippedPath(), target, target, each)));
            GpuTarget usual = table.inDefaultMode(GpuTarget.of(target.processor()));
            if (target.featuresFit(usual) || !Selection.serves(kernels.code(), usual, table)) {
                List<GpuTarget> gpus = table.gpusOf(target);
                List<Obstacle> lacks = gpus.stream()
                        .flatMap(gpu -> offered(kernels, gpu, Obstacle.Cause.SIDECAR_LACKS))
                        .toList();
                // A generic target is a range of GPUs, of which a Tensile directory need only have one.
                lacks.stream()
                        .filter(each ->
                                lacks.size() == gpus.size() || !each.parts().isEmpty())
                        .forEach(each -> found.add(new Gap(file, file.shippedPath(), target, target, each)));
                gpus.stream()
                        .flatMap(gpu -> offered(kernels, gpu, Obstacle.Cause.SHARED_FILE_LACKS))
                        .forEach(each -> found.add(new Gap(file, file.shippedPath(), target, target, each)));
            }
        }
    }

    private Stream<Obstacle> offered(Kernels kernels, GpuTarget gpu, Obstacle.Cause cause) {
        return kernels.offer(table.inDefaultMode(gpu), system.runtimes().ideal()).obstacles().stream()
                .filter(each -> each.cause() == cause);
    }

    /** A binary also asks what the field asks of it. In a package with kernels, a wrapper asks nothing. */
    private void ofCaller(UnitFacts unit) {
        boolean own = unit.source() == KernelSource.OWN;
        Stream<GpuTarget> declared = audit.declared().stream()
                .filter(target -> own
                        ? unit.role() == Role.Single.REQUIRED && !Selection.serves(unit.code(), target, table)
                        : audit.kernelSource() != KernelSource.OWN);
        Stream.concat(own ? GpuFile.targets(unit.code()).stream() : Stream.empty(), declared)
                .filter(target -> target.isAmd() && !target.isAmdSpirv())
                .map(GpuTarget::asSpelled)
                .forEach(target -> table.gpusOf(target)
                        .forEach(gpu -> unit.libraries()
                                .forEach(library -> add(
                                        unit,
                                        target,
                                        gpu,
                                        library.offer(table.inDefaultMode(gpu), unit.runtime())
                                                .obstacles()))));
    }
}
