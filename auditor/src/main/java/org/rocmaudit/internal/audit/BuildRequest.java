package org.rocmaudit.internal.audit;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.input.deb.Relation;
import org.rocmaudit.internal.input.deb.SourcePackage;
import org.rocmaudit.internal.input.deb.Stanza;
import org.rocmaudit.internal.judge.demand.SourceBuildSpec;
import org.rocmaudit.internal.model.facts.PackageInfo;
import org.rocmaudit.internal.model.facts.RocmField;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.target.TargetLists;
import org.rocmaudit.internal.model.target.TargetTable;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.support.Failures;
import org.rocmaudit.internal.support.process.Tool;

/** Reads what a source package asked of its build, and asks its distribution for the list of targets. */
public final class BuildRequest {
    private static final String TOOL = "rocm-target-arch";
    private static final String FIXED = "ROCM_TARGET_ARCH_FIXED";
    private static final Pattern CALL = Pattern.compile(TOOL + "([^)`|]*)");
    private static final Pattern DISTRIBUTION = Pattern.compile("--dist[= ]+[\"']?([a-z][a-z0-9-]*)");

    private final SourcePackage source;
    private final Map<String, String> environment;
    private final Consumer<String> notices;
    private final Set<String> said = new HashSet<>();
    private @Nullable List<GpuTarget> targets;

    public BuildRequest(SourcePackage source, Map<String, String> environment, Consumer<String> notices) {
        this.source = source;
        this.environment = environment;
        this.notices = notices;
    }

    /** Empty for a package that was not built from this source. */
    Optional<SourceBuildSpec> buildSpecFor(PackageInfo info, TargetTable table) {
        Stanza built = Stanza.of(info);
        if (!source.made(built)) {
            if (built.sourceName().equals(source.name())) {
                say("version " + built.sourceVersion()
                        + " is not the one in debian/changelog, so it is not held against what this source asks for");
            }
            return Optional.empty();
        }
        try {
            List<Stanza> control = source.control();
            boolean usesList = Relation.names(control.get(0).text("build-depends") + ","
                            + control.get(0).text("build-depends-arch"))
                    .contains(SourcePackage.TARGET_SOURCE);
            SourceBuildSpec.Field ofSource = targetField(control.get(0)).orElse(null);
            Map<String, SourceBuildSpec.Field> ofPackages = new HashMap<>();
            for (Stanza binary : control.subList(1, control.size())) {
                targetField(binary).ifPresent(field -> ofPackages.putIfAbsent(binary.packageName(), field));
            }
            if (!usesList || !needsListHere(control.get(0), built)) {
                return Optional.of(new SourceBuildSpec(
                        info,
                        ofSource,
                        ofPackages,
                        usesList ? SourceBuildSpec.ListUse.LEFT_OUT : SourceBuildSpec.ListUse.NOT_ASKED,
                        TOOL,
                        this::noList));
            }
            List<String> calls = calls();
            List<String> command = command(calls);
            return Optional.of(new SourceBuildSpec(
                    info,
                    ofSource,
                    ofPackages,
                    calls.isEmpty() ? SourceBuildSpec.ListUse.NOT_ASKED : SourceBuildSpec.ListUse.ASKED,
                    Words.spaced(command),
                    () -> targets(command, table)));
        } catch (IOException e) {
            throw new UsageException(Failures.describe(e));
        }
    }

    /** Of several spellings in one stanza, the first that reaches the package counts. */
    private static Optional<SourceBuildSpec.Field> targetField(Stanza stanza) {
        List<SourceBuildSpec.Field> found = new ArrayList<>();
        for (String name : RocmField.NAMES) {
            for (String key : new TreeSet<>(stanza.fields().keySet())) {
                if (key.replaceFirst("^x[sbc]+-", "").equalsIgnoreCase(name)) {
                    String prefix = key.substring(0, key.length() - name.length());
                    found.add(new SourceBuildSpec.Field(name, prefix, stanza.text(key)));
                }
            }
        }
        return found.stream().max(Comparator.comparing(SourceBuildSpec.Field::reachesPackage));
    }

    private boolean needsListHere(Stanza sourceStanza, Stanza built) {
        List<String> profiles = Words.split(environment.getOrDefault("DEB_BUILD_PROFILES", ""));
        return built.architecture().equals("all")
                || Relation.names(Relation.buildDependenciesOf(sourceStanza, built.architecture(), profiles))
                        .contains(SourcePackage.TARGET_SOURCE);
    }

    private List<GpuTarget> noList() {
        say("nothing says which targets this build asked for, so a missing one may go unnoticed; build-depend on "
                + SourcePackage.TARGET_SOURCE + ", or give --expect");
        return List.of();
    }

    /** The arguments of each call in debian/rules. */
    private List<String> calls() throws IOException {
        return source.rules().stream()
                .flatMap(line -> CALL.matcher(line).results())
                .map(call -> call.group(1))
                .toList();
    }

    /** The tool with those options of debian/rules that change its answer. */
    private static List<String> command(List<String> calls) {
        List<String> command = new ArrayList<>(List.of(TOOL));
        String arguments = Words.spaced(calls);
        Matcher distribution = DISTRIBUTION.matcher(arguments);
        if (distribution.find()) {
            command.addAll(List.of("--dist", distribution.group(1)));
        }
        if (arguments.contains("--reduce")) {
            command.add("--reduce");
        }
        return command;
    }

    private List<GpuTarget> targets(List<String> command, TargetTable table) {
        if (targets == null) {
            targets = ask(command, environment, table);
            if (isFixed()) {
                sayDropped(targets, command, table);
            }
        }
        return targets;
    }

    /** A variable that was left set would otherwise narrow an upload in silence. */
    private void sayDropped(List<GpuTarget> kept, List<String> command, TargetTable table) {
        Map<String, String> without = new HashMap<>(environment);
        without.remove(FIXED);
        List<GpuTarget> dropped = new ArrayList<>();
        try {
            dropped.addAll(ask(command, without, table));
        } catch (UsageException noList) {
            // A suite that the tool does not know is a reason to set the variable.
            dropped.addAll(TargetLists.find(source.suite()).orElse(List.of()));
        }
        dropped.removeIf(target -> table.gpusOf(target).stream()
                .allMatch(gpu -> kept.stream()
                        .flatMap(each -> table.gpusOf(each).stream())
                        .anyMatch(gpu::matches)));
        if (!dropped.isEmpty()) {
            say(FIXED + " drops " + Words.spaced(dropped) + " from the suite's list");
        }
    }

    private List<GpuTarget> ask(List<String> command, Map<String, String> variables, TargetTable table) {
        String shown = Words.spaced(command);
        Optional<Path> tool = Tool.find(TOOL, variables);
        if (tool.isEmpty()) {
            String fixed = variables.getOrDefault(FIXED, "");
            return fixed.isBlank() ? withoutTool(command) : TargetLists.parse(FIXED, fixed, table);
        }
        try {
            Tool.Result answer = Tool.run(
                    Stream.concat(
                                    Stream.of(tool.get().toString()),
                                    command.stream().skip(1))
                            .toList(),
                    source.top(),
                    variables);
            if (answer.status() != 0) {
                throw new UsageException("'" + shown + "' failed with status " + answer.status()
                        + "; run it to see why, or name the targets with --expect");
            }
            return TargetLists.parse(shown, answer.output(), table);
        } catch (IOException e) {
            throw new UsageException(Failures.describe(e));
        }
    }

    /** A CI job that only audits may lack the tool. The bundled lists then stand in, as far as they can. */
    private List<GpuTarget> withoutTool(List<String> command) {

        if (command.contains("--reduce") && !isFixed()) {
            say(TOOL + " is not installed, so the packages are not held against the targets that --reduce leaves;"
                    + " install the build dependencies, or give --expect");
            return List.of();
        }
        String suite = command.contains("--dist") ? command.get(command.indexOf("--dist") + 1) : source.suite();
        String known = TargetLists.find(suite).isPresent() ? suite : "unstable";
        say(TOOL + " is not installed, so rocm-audit's own copy of the list for " + known + " stands in for it");
        return TargetLists.ofDistribution(known);
    }

    private boolean isFixed() {
        return !environment.getOrDefault(FIXED, "").isBlank();
    }

    private void say(String notice) {
        if (said.add(notice)) {
            notices.accept(notice);
        }
    }
}
