package org.rocmaudit.internal.audit.describe;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.check.triage.Triage;
import org.rocmaudit.internal.input.place.PlacedInput;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.Judge;
import org.rocmaudit.internal.judge.demand.DeclaredField;
import org.rocmaudit.internal.judge.load.ClosureReview;
import org.rocmaudit.internal.judge.load.loader.Need;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PackageInfo;
import org.rocmaudit.internal.model.facts.Unopened;
import org.rocmaudit.internal.model.result.Result;
import org.rocmaudit.internal.model.subject.Subject;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Glob;

/** Describes one subject, given its verdicts and its triaged findings. */
public final class SubjectDescription {
    private final Audit audit;
    private final Result result;
    private final Subject subject;

    /** How much a report says about each file: for an inventory, its bundles and the kernels that were asked for. */
    public record Detail(boolean isInventory, List<Glob> kernels) {
        public static final Detail FILES = new Detail(false, List.of());
    }

    /** The input as it was placed, the --entry paths, what --exclude left out, and what an archive's index says of the package. */
    public record Setting(
            PlacedInput input,
            List<String> entries,
            List<Node> excluded,
            Collection<String> sourcesNeeded,
            SubjectReport.@Nullable Build build) {}

    public SubjectDescription(Judge judge) {
        this.audit = judge.audit();
        this.result = judge.onKnownGpus();
        this.subject = audit.subject();
    }

    public SubjectReport with(Triage.Sorted findings, Detail detail, Setting setting) {
        PackageInfo info = subject.packageInfo();
        // The system's report has the closure, the release and the options for the packages installed in it.
        boolean installed = !subject.kind().startsItsOwnProcesses();
        return new SubjectReport(
                new SubjectReport.Heading(
                        subject.name(), info == null ? null : info.version(), subject.kind(), audit.isComplete()),
                code(detail),
                RunsOnSummary.of(result, subject),
                new SubjectReport.Triaged(
                        FindingGroups.of(findings.standing()),
                        FindingGroups.ofOverridden(findings.overridden()),
                        FindingGroups.of(findings.known())),
                extent(installed ? new PlacedInput(subject, null) : setting.input(), setting),
                DebianDescription.of(subject, setting),
                installed || !subject.wasRead() ? null : libraries(audit.closures()),
                installed ? new SubjectReport.Release(null, Map.of(), null) : RocmRelease.of(audit));
    }

    private SubjectReport.Code code(Detail detail) {
        return new SubjectReport.Code(
                DeclaredField.of(subject, audit.policy())
                        .map(field -> strings(field.targets()))
                        .orElse(null),
                audit.inventory().builtProcessors().stream()
                        .filter(name -> GpuTarget.of(name).isAmd())
                        .toList(),
                audit.inventory().gpuFiles().stream()
                        .map(file -> CodeDescription.file(file, detail))
                        .toList(),
                subject.wasRead() ? audit.inventory().kernelSource() : null,
                audit.gaps().coverage().cells(),
                strings(audit.gaps().targetsARebuildAdds()));
    }

    private SubjectReport.Extent extent(PlacedInput input, Setting setting) {
        List<Node> read = subject.filesWithInstalled().stream()
                .filter(file -> file.isFile()
                        && file.entry()
                                .whyUnopened()
                                .map(Unopened::hidesContent)
                                .orElse(true))
                .toList();
        Set<Node> files = new LinkedHashSet<>(subject.files());
        if (subject.kind().startsItsOwnProcesses()) {
            files.addAll(setting.excluded());
        }
        List<SubjectReport.NotOpened> notOpened = files.stream()
                .flatMap(file -> file.entry().whyUnopened().stream()
                        .map(why -> new SubjectReport.NotOpened(file.path(), why.description())))
                .toList();
        return new SubjectReport.Extent(
                read.size(),
                read.stream().mapToLong(file -> file.entry().size()).sum(),
                input.pruned(),
                setting.entries(),
                notOpened,
                input.manifestDigest());
    }

    private static SubjectReport.Libraries libraries(ClosureReview review) {
        Map<String, String> platform = new LinkedHashMap<>();
        review.oldestPlatform().versions().forEach((family, version) -> {
            if (family.describesPlatform()) {
                platform.put(family.name(), version);
            }
        });
        return new SubjectReport.Libraries(
                review.binaries().size(),
                List.copyOf(review.resolved()),
                List.copyOf(review.external()),
                review.notFound().map(Need::name).distinct().sorted().toList(),
                review.skipped().stream()
                        .map(each -> each.binary() + " ("
                                + requireNonNull(each.skip()).reason() + ")")
                        .toList(),
                platform);
    }

    private static List<String> strings(List<GpuTarget> targets) {
        return targets.stream().map(GpuTarget::toString).toList();
    }
}
