package org.rocmaudit.internal.cli;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.check.Rules;
import org.rocmaudit.internal.check.triage.Baseline;
import org.rocmaudit.internal.check.triage.OverrideLine;
import org.rocmaudit.internal.check.triage.Triage;
import org.rocmaudit.internal.input.deb.SourcePackage;
import org.rocmaudit.internal.judge.demand.Policy;
import org.rocmaudit.internal.model.subject.HostSystem;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.target.TargetLists;
import org.rocmaudit.internal.model.target.TargetTable;
import org.rocmaudit.internal.model.text.Glob;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.model.text.Words;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that say what is demanded of the inputs, and which findings count. */
final class JudgeOptions implements SelfValidating {

    @Option(
            names = "--expect",
            paramLabel = "TARGETS",
            description =
                    "The GPUs that it must run on: targets such as gfx90a, families such as gfx110X-all, product names, or a file that lists them.")
    List<String> expect = new ArrayList<>();

    @Option(
            names = "--dist",
            paramLabel = "NAME",
            description =
                    "It must run on the GPUs that pkg-rocm-tools lists for this Debian or Ubuntu suite. This only supplies that list, and no packages.")
    @Nullable
    String distribution;

    @Option(
            names = "--field",
            paramLabel = "NAME",
            description = "Check this control field instead, against all vendors' targets.")
    @Nullable
    String field;

    @Option(
            names = "--overrides",
            paramLabel = "FILE",
            description = "Accept the findings that this file lists, in lintian's syntax.")
    List<String> overrideFiles = new ArrayList<>();

    @Option(names = "--suppress", paramLabel = "RULE", split = ",", description = "Leave out these rules.")
    List<String> suppressed = new ArrayList<>();

    @Option(names = "--only", paramLabel = "RULE", split = ",", description = "Report only these rules.")
    List<String> only = new ArrayList<>();

    @Option(
            names = "--baseline",
            paramLabel = "OLD.json",
            description = "Accept the findings of this earlier JSON report, so that only new ones fail.")
    @Nullable
    String baseline;

    @Option(
            names = "--max-glibc",
            paramLabel = "VERSION",
            description = "Fail if it needs a newer glibc than this, such as 2.28.")
    @Nullable
    String maxGlibc;

    @Mixin
    BudgetOption budget = new BudgetOption();

    @Override
    public void validate(Terminal terminal, TargetTable table) {
        policy(terminal, table, HostSystem.USUAL);
        triage(terminal, List.of());
    }

    Policy policy(Terminal terminal, TargetTable table, HostSystem host) {
        if (maxGlibc != null && !maxGlibc.matches("2\\.[0-9]{1,3}(\\.[0-9]{1,3})?")) {
            throw new UsageException("--max-glibc needs a release such as 2.28, found '" + maxGlibc + "'");
        }
        return new Policy(table, expected(terminal, table), field, host.withGlibc(maxGlibc), budget.bytes());
    }

    private List<GpuTarget> expected(Terminal terminal, TargetTable table) {
        SortedSet<GpuTarget> targets = new TreeSet<>();
        for (String value : expect) {
            // A file that happens to be named like a target, such as gfx90a, does not take that target's place.
            boolean isFile = Files.isRegularFile(terminal.resolve(value))
                    && GpuTarget.parse(value).isEmpty();
            if (isFile || value.contains("/")) {
                targets.addAll(TargetLists.parse(value, terminal.readText(value), table));
            } else if (Words.split(value, ",;").isEmpty()) {
                throw new UsageException("--expect names no target");
            } else {
                targets.addAll(table.select(value));
            }
        }
        if (distribution != null) {
            targets.addAll(listOf(distribution, terminal, table));
        }
        return List.copyOf(targets);
    }

    private static List<GpuTarget> listOf(String suite, Terminal terminal, TargetTable table) {
        String installed = SourcePackage.TARGET_LISTS + suite;
        if (Files.isRegularFile(Path.of(installed))) {
            return TargetLists.parse(installed, terminal.readText(installed), table);
        }
        return TargetLists.isSuiteWithoutList(suite)
                ? listOf(TargetLists.fallBack(suite, terminal::say), terminal, table)
                : TargetLists.ofDistribution(suite);
    }

    Triage triage(Terminal terminal, List<OverrideLine> fromSourcePackage) {
        List<OverrideLine> overrides = new ArrayList<>(fromSourcePackage);
        overrideFiles.forEach(file -> overrides.addAll(OverrideLine.parse(file, terminal.readText(file))));
        return new Triage(
                overrides,
                ids(only),
                ids(suppressed),
                baseline == null
                        ? new Baseline()
                        : Report.parse(baseline, terminal.readText(baseline)).asBaseline());
    }

    /** Null without --baseline. {@code leftOut} are the patterns of --exclude and --without. */
    @Nullable
    BaselineRenewal renewal(Policy policy, List<Glob> leftOut) {
        if (baseline == null) {
            return null;
        }
        Set<String> kept = ids(only);
        Set<String> dropped = ids(suppressed);
        return new BaselineRenewal(
                baseline, policy, rule -> (kept.isEmpty() || kept.contains(rule)) && !dropped.contains(rule), leftOut);
    }

    private static Set<String> ids(List<String> names) {
        return names.stream().map(name -> Rules.named(name.strip()).id()).collect(Collectors.toSet());
    }
}
