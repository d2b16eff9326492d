package org.rocmaudit.internal.check;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.check.field.BuiltTargetUndeclared;
import org.rocmaudit.internal.check.field.DeclaredTargetIndirect;
import org.rocmaudit.internal.check.field.DeclaredTargetMissing;
import org.rocmaudit.internal.check.field.EmbeddedCodeOnly;
import org.rocmaudit.internal.check.field.FieldConflict;
import org.rocmaudit.internal.check.field.FieldInherited;
import org.rocmaudit.internal.check.field.FieldMalformed;
import org.rocmaudit.internal.check.field.FieldMisplaced;
import org.rocmaudit.internal.check.field.FieldMissing;
import org.rocmaudit.internal.check.field.FieldOnDevPackage;
import org.rocmaudit.internal.check.field.FieldRuntimeCompiled;
import org.rocmaudit.internal.check.field.FieldStyle;
import org.rocmaudit.internal.check.field.FieldUnfilled;
import org.rocmaudit.internal.check.field.FieldWithoutGpuCode;
import org.rocmaudit.internal.check.field.FileLacksTarget;
import org.rocmaudit.internal.check.field.GenericVersionMismatch;
import org.rocmaudit.internal.check.kernels.BundleLabelMismatch;
import org.rocmaudit.internal.check.kernels.CodeObjectDamaged;
import org.rocmaudit.internal.check.kernels.GpuCodeUnoptimised;
import org.rocmaudit.internal.check.kernels.GpuDebugInfo;
import org.rocmaudit.internal.check.kernels.KernelImagesMissing;
import org.rocmaudit.internal.check.kernels.KernelMissing;
import org.rocmaudit.internal.check.kernels.KernelsAreStubs;
import org.rocmaudit.internal.check.kernels.KpackExternal;
import org.rocmaudit.internal.check.kernels.KpackMissing;
import org.rocmaudit.internal.check.kernels.KpackShadowed;
import org.rocmaudit.internal.check.kernels.OwnKernelsMissing;
import org.rocmaudit.internal.check.kernels.TensileLibraryMissing;
import org.rocmaudit.internal.check.loading.BinaryNotChecked;
import org.rocmaudit.internal.check.loading.BinaryUnloadable;
import org.rocmaudit.internal.check.loading.CannotStart;
import org.rocmaudit.internal.check.loading.DanglingSymlink;
import org.rocmaudit.internal.check.loading.DlopenLibraryMissing;
import org.rocmaudit.internal.check.loading.DuplicateSoname;
import org.rocmaudit.internal.check.loading.ExecutableStack;
import org.rocmaudit.internal.check.loading.LibraryNotFound;
import org.rocmaudit.internal.check.loading.OpenedFileMissing;
import org.rocmaudit.internal.check.loading.PlatformTooNew;
import org.rocmaudit.internal.check.loading.PluginNeedsHost;
import org.rocmaudit.internal.check.loading.PrefixUnregistered;
import org.rocmaudit.internal.check.loading.ProgramNotExecutable;
import org.rocmaudit.internal.check.loading.RocmReleasesMixed;
import org.rocmaudit.internal.check.loading.RpathDeadEntry;
import org.rocmaudit.internal.check.loading.RpathNotRelocatable;
import org.rocmaudit.internal.check.loading.RpathUnsafe;
import org.rocmaudit.internal.check.loading.RuntimeConflict;
import org.rocmaudit.internal.check.loading.StaleLdCache;
import org.rocmaudit.internal.check.loading.SymbolUndefined;
import org.rocmaudit.internal.check.loading.SymbolVersionMissing;
import org.rocmaudit.internal.check.packaging.DependencyUninstallable;
import org.rocmaudit.internal.check.packaging.DependsMissing;
import org.rocmaudit.internal.check.packaging.NoLongerBuilt;
import org.rocmaudit.internal.check.packaging.OverrideRule;
import org.rocmaudit.internal.check.packaging.SizeOverBudget;
import org.rocmaudit.internal.check.packaging.UnreadableFile;
import org.rocmaudit.internal.check.packaging.WheelLibraryOutsidePolicy;
import org.rocmaudit.internal.check.packaging.WheelSymlink;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.check.targets.DependencyLacksTarget;
import org.rocmaudit.internal.check.targets.ExpectedTargetMissing;
import org.rocmaudit.internal.check.targets.ExpectedTargetUnproved;
import org.rocmaudit.internal.check.targets.FeatureOneSided;
import org.rocmaudit.internal.check.targets.FrameworkLacksRocm;
import org.rocmaudit.internal.check.targets.GfxOverrideMalformed;
import org.rocmaudit.internal.check.targets.GfxOverrideUnserved;
import org.rocmaudit.internal.check.targets.RuntimeCannotLoad;
import org.rocmaudit.internal.check.targets.TargetIncomplete;
import org.rocmaudit.internal.check.targets.UnknownTarget;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.gaps.RequirementSource;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.finding.Evidence;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.finding.RuleIds;
import org.rocmaudit.internal.model.finding.Severity;
import org.rocmaudit.internal.model.text.Spelling;
import org.rocmaudit.internal.model.text.UsageException;

/** Lists every rule in the order of the report, and runs the rules on an audit. */
public final class Rules {

    private static final List<Rule> ALL = List.of(
            new UnreadableFile(),
            new BinaryNotChecked(),
            new DeclaredTargetMissing(),
            new DeclaredTargetIndirect(),
            new BuiltTargetUndeclared(),
            new TargetIncomplete(),
            new FileLacksTarget(),
            new FieldMissing(),
            new FieldUnfilled(),
            new FieldMisplaced(),
            new FieldWithoutGpuCode(),
            new FieldInherited(),
            new FieldRuntimeCompiled(),
            new FieldOnDevPackage(),
            new EmbeddedCodeOnly(),
            new FieldMalformed(),
            new FieldStyle(),
            new FieldConflict(),
            new UnknownTarget(),
            new GenericVersionMismatch(),
            new FeatureOneSided(),
            new ExpectedTargetMissing(),
            new ExpectedTargetUnproved(),
            new FrameworkLacksRocm(),
            new DependencyLacksTarget(),
            new RuntimeCannotLoad(),
            new GfxOverrideMalformed(),
            new GfxOverrideUnserved(),
            new BundleLabelMismatch(),
            new CodeObjectDamaged(),
            new OwnKernelsMissing(),
            new KernelMissing(),
            new KernelsAreStubs(),
            new GpuCodeUnoptimised(),
            new GpuDebugInfo(),
            new TensileLibraryMissing(),
            new KernelImagesMissing(),
            new KpackMissing(),
            new KpackShadowed(),
            new KpackExternal(),
            new DependencyUninstallable(),
            new NoLongerBuilt(),
            new DependsMissing(),
            new CannotStart(),
            new LibraryNotFound(),
            new SymbolVersionMissing(),
            new SymbolUndefined(),
            new BinaryUnloadable(),
            new ProgramNotExecutable(),
            new ExecutableStack(),
            new PlatformTooNew(),
            new DanglingSymlink(),
            new WheelSymlink(),
            new WheelLibraryOutsidePolicy(),
            new RpathUnsafe(),
            new RpathNotRelocatable(),
            new RpathDeadEntry(),
            new PluginNeedsHost(),
            new DlopenLibraryMissing(),
            new OpenedFileMissing(),
            new DuplicateSoname(),
            new RuntimeConflict(),
            new RocmReleasesMixed(),
            new StaleLdCache(),
            new PrefixUnregistered(),
            new SizeOverBudget(),
            OverrideRule.MALFORMED,
            OverrideRule.UNUSED);

    private Rules() {}

    public static List<Rule> all() {
        return ALL;
    }

    public static Optional<Rule> find(String id) {
        return ALL.stream().filter(rule -> rule.id().equals(id)).findFirst();
    }

    public static Rule named(String id) {
        return find(id).orElseThrow(() -> unknown(id));
    }

    /** The error for an id that no rule has, with a suggestion. */
    public static UsageException unknown(String id) {
        return Spelling.unknown("rule", id, ALL.stream().map(Rule::id).toList());
    }

    /** Findings that a user could not tell apart are one, as when several programs load one broken library. */
    private record AsShown(String rule, @Nullable String path, Finding.FindingData data, String message) {}

    public static List<Finding> check(Audit audit) {
        Map<AsShown, Finding> distinct = new LinkedHashMap<>();
        for (Rule rule : ALL) {
            if (applies(rule, audit)) {
                rule.check(
                        audit,
                        finding -> distinct.putIfAbsent(
                                new AsShown(finding.rule(), finding.path(), finding.data(), finding.message()),
                                finding));
            }
        }
        List<Finding> findings = new ArrayList<>();
        distinct.values().forEach(finding -> findings.add(withOwner(finding, audit)));
        if (audit.isComplete()
                && !hasError(findings)
                && failsOnARequiredGpu(audit)
                && audit.installed().stream().noneMatch(each -> hasError(check(each)))) {
            // Each cause names the rules that report it. Should those miss one, the run still must not pass.
            new ExpectedTargetMissing().reportEveryFailure(audit, findings::add);
        }
        return findings;
    }

    /** Names the Python or conda package that has the finding's file. A bystander's fault is only a warning. */
    private static Finding withOwner(Finding finding, Audit audit) {
        String path = finding.path();
        Node file = path == null ? null : audit.subject().tree().findEntry(path).orElse(null);
        if (file == null) {
            return finding;
        }
        Finding named = finding.with(
                Evidence.PACKAGE,
                audit.owners()
                        .of(file)
                        .map(owner -> owner.name() + " " + owner.version())
                        .orElse(null));
        boolean isFaultOfFile = finding.targets().isEmpty() && !RuleIds.meansUnproved(finding.rule());
        return isFaultOfFile
                        && finding.severity() == Severity.ERROR
                        && audit.bystanders().includes(file)
                ? named.withSeverity(Severity.WARNING)
                : named;
    }

    private static boolean hasError(List<Finding> findings) {
        return findings.stream().anyMatch(finding -> finding.severity() == Severity.ERROR);
    }

    private static boolean failsOnARequiredGpu(Audit audit) {
        return audit.gaps().of(RequirementSource.RUN).stream()
                .anyMatch(gap -> gap.cause().answer().fails());
    }

    private static boolean applies(Rule rule, Audit audit) {
        if (rule instanceof Rule.AboutTheWholeInput && !audit.subject().kind().startsItsOwnProcesses()) {
            return false;
        }
        return audit.isComplete() || !(rule instanceof Rule.NeedsEveryFile);
    }

    /** Runs a single rule, whether or not {@link #check} would apply it to this audit. */
    public static List<Finding> of(String rule, Audit audit) {
        List<Finding> findings = new ArrayList<>();
        named(rule).check(audit, findings::add);
        return findings;
    }
}
