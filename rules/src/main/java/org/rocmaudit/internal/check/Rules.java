package org.rocmaudit.internal.check;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.text.Spelling;

/** Every rule, in the order of the report. */
public final class Rules {
    public static final String UNREADABLE_FILE = "unreadable-file";

    public static final String EXPECTED_TARGET_MISSING = "expected-target-missing";

    public static final String SIZE_OVER_BUDGET = "size-over-budget";

    private static final List<Rule> ALL = List.of(
            new UnreadableFile(),
            new DeclaredTargetMissing(),
            new DeclaredTargetIndirect(),
            new BuiltTargetUndeclared(),
            new TargetIncomplete(),
            new FileLacksTarget(),
            new FieldMissing(),
            new FieldUnfilled(),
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
            new DependencyLacksTarget(),
            new RuntimeCannotLoad(),
            new GfxOverrideMalformed(),
            new GfxOverrideUnserved(),
            new BundleLabelMismatch(),
            new CodeObjectDamaged(),
            new TensileLibraryMissing(),
            new KernelImagesMissing(),
            new KpackMissing(),
            new KpackShadowed(),
            new KpackExternal(),
            new DependencyUninstallable(),
            new LibraryNotFound(),
            new SymbolVersionMissing(),
            new SymbolUndefined(),
            new BinaryUnloadable(),
            new ProgramNotExecutable(),
            new ExecutableStack(),
            new PlatformTooNew(),
            new DanglingSymlink(),
            new WheelSymlink(),
            new RpathUnsafe(),
            new RpathNotRelocatable(),
            new RpathDeadEntry(),
            new PluginNeedsHost(),
            new DlopenLibraryMissing(),
            new DuplicateSoname(),
            new RuntimeConflict(),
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
        return find(id).orElseThrow(() ->
                Spelling.unknown("rule", id, ALL.stream().map(Rule::id).toList()));
    }

    /** One finding for each fault and place, however many ways lead a rule to it. */
    public static List<Finding> check(Audit audit) {
        Map<String, Finding> findings = new LinkedHashMap<>();
        boolean complete = audit.isComplete();
        for (Rule rule : ALL) {
            if (complete || !rule.needsEveryFile()) {
                rule.check(audit, finding -> findings.putIfAbsent(finding.rule() + " " + finding.context(), finding));
            }
        }
        return List.copyOf(findings.values());
    }

    /** Only what could not be read, for the commands that show no findings. */
    public static List<Finding> unread(Audit audit) {
        return of(UNREADABLE_FILE, audit);
    }

    public static List<Finding> of(String rule, Audit audit) {
        List<Finding> findings = new ArrayList<>();
        named(rule).check(audit, findings::add);
        return findings;
    }
}
