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
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.input.deb.Relation;
import org.rocmaudit.internal.input.deb.SourcePackage;
import org.rocmaudit.internal.input.deb.Stanza;
import org.rocmaudit.internal.judge.demand.SourceBuildSpec;
import org.rocmaudit.internal.judge.demand.SourceBuildSpec.ListUse;
import org.rocmaudit.internal.model.facts.PackageInfo;
import org.rocmaudit.internal.model.facts.RocmField;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.target.TargetLists;
import org.rocmaudit.internal.model.target.TargetTable;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.support.Failures;
import org.rocmaudit.internal.support.process.Tool;

/**
 * Finds out what a source package asked of its build: debian/control says which packages must have GPU code, and
 * rocm-target-arch, called as debian/rules calls it, says for which targets.
 */
public final class BuildRequest {
    private static final String TOOL = "rocm-target-arch";

    /** A list of targets in this variable wins over the suite's, in the tool and here. */
    private static final String FIXED = "ROCM_TARGET_ARCH_FIXED";

    /** A call of the tool in a makefile. Its arguments end where $(shell ...), backquotes or a pipe end them. */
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
            return Optional.of(readBuildSpec(info, built.architecture(), table));
        } catch (IOException e) {
            throw new UsageException(Failures.describe(e));
        }
    }

    private SourceBuildSpec readBuildSpec(PackageInfo info, String architecture, TargetTable table) throws IOException {
        List<Stanza> control = source.control();
        Stanza sourceStanza = control.get(0);
        SourceBuildSpec.Field ofSource = targetField(sourceStanza).orElse(null);
        Map<String, SourceBuildSpec.Field> ofPackages = new HashMap<>();
        for (Stanza binary : control.subList(1, control.size())) {
            targetField(binary).ifPresent(field -> ofPackages.putIfAbsent(binary.packageName(), field));
        }
        if (!namesTool(sourceStanza.text("build-depends") + "," + sourceStanza.text("build-depends-arch"))) {
            return new SourceBuildSpec(info, ofSource, ofPackages, ListUse.NOT_ASKED, TOOL, this::noList);
        }
        if (!needsToolOn(architecture, sourceStanza)) {
            return new SourceBuildSpec(info, ofSource, ofPackages, ListUse.LEFT_OUT, TOOL, this::noList);
        }
        List<String> calls = callsInRules();
        List<String> command = command(calls);
        ListUse use = calls.isEmpty() ? ListUse.NOT_ASKED : ListUse.ASKED;
        return new SourceBuildSpec(
                info, ofSource, ofPackages, use, Words.spaced(command), () -> targets(command, table));
    }

    /** A stanza may have the field with several prefixes. The first that dpkg copies into the package counts. */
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

    /** The build dependency may be limited, as in "pkg-rocm-tools [amd64] <!nohip>". */
    private boolean needsToolOn(String architecture, Stanza sourceStanza) {
        List<String> profiles = Words.split(environment.getOrDefault("DEB_BUILD_PROFILES", ""));
        return architecture.equals("all")
                || namesTool(Relation.buildDependenciesOf(sourceStanza, architecture, profiles));
    }

    private static boolean namesTool(String dependencies) {
        return Relation.names(dependencies).contains(SourcePackage.TARGET_SOURCE);
    }

    private List<GpuTarget> noList() {
        say("nothing says which targets this build asked for, so a missing one may go unnoticed; build-depend on "
                + SourcePackage.TARGET_SOURCE + ", or give --expect");
        return List.of();
    }

    /** The arguments of each call in debian/rules. */
    private List<String> callsInRules() throws IOException {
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

    /** Names the targets that ROCM_TARGET_ARCH_FIXED drops. If it was left set by mistake, an upload would lack them. */
    private void sayDropped(List<GpuTarget> kept, List<String> command, TargetTable table) {
        Map<String, String> withoutFixed = new HashMap<>(environment);
        withoutFixed.remove(FIXED);
        List<GpuTarget> dropped = new ArrayList<>();
        try {
            dropped.addAll(ask(command, withoutFixed, table));
        } catch (UsageException noList) {
            // A suite that the tool does not know is a reason to set the variable.
            dropped.addAll(TargetLists.find(source.suite()).orElse(List.of()));
        }
        List<GpuTarget> keptGpus =
                kept.stream().flatMap(target -> table.gpusOf(target).stream()).toList();
        dropped.removeIf(target ->
                table.gpusOf(target).stream().allMatch(gpu -> keptGpus.stream().anyMatch(gpu::matches)));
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
        List<String> withPath = new ArrayList<>(command);
        withPath.set(0, tool.get().toString());
        try {
            Tool.Result answer = Tool.run(withPath, source.top(), variables);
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

    /** Each notice is given once, however many packages it applies to. */
    private void say(String notice) {
        if (said.add(notice)) {
            notices.accept(notice);
        }
    }
}
