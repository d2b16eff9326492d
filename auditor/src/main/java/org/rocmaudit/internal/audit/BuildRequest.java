package org.rocmaudit.internal.audit;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.rocmaudit.internal.input.deb.Relation;
import org.rocmaudit.internal.input.deb.SourcePackage;
import org.rocmaudit.internal.input.deb.Stanza;
import org.rocmaudit.internal.input.deb.TargetListCalls;
import org.rocmaudit.internal.input.deb.TargetListCalls.Call;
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
 * rocm-target-arch, called as the build called it, says for which targets.
 */
public final class BuildRequest {
    private static final String TOOL = TargetListCalls.TOOL;

    /** A list of targets in this variable wins over the suite's, in the tool and here. */
    private static final String FIXED = "ROCM_TARGET_ARCH_FIXED";

    private final SourcePackage source;
    private final Map<String, String> environment;
    private final Consumer<String> notices;
    private final Set<String> said = new HashSet<>();
    private final Map<Call, List<GpuTarget>> answers = new HashMap<>();

    public BuildRequest(SourcePackage source, Map<String, String> environment, Consumer<String> notices) {
        this.source = source;
        this.environment = new HashMap<>(environment);
        this.environment.put("PATH", withoutSource(environment.getOrDefault("PATH", "")));
        this.notices = notices;
    }

    /** The tool runs in the source, where a relative entry would find the source's programs. Our calls are not noted. */
    private static String withoutSource(String path) {
        return Words.fields(path, ':').stream()
                .filter(directory -> directory.startsWith("/") && !directory.endsWith(TargetListCalls.NOTES))
                .collect(Collectors.joining(":"));
    }

    /** Empty for a package that was not built from this source. */
    Optional<SourceBuildSpec> buildSpecFor(PackageInfo info, TargetTable table) {
        Stanza built = Stanza.of(info);
        if (!source.made(built)) {
            if (built.sourceName().equals(source.name())) {
                say(
                        "version " + built.sourceVersion()
                                + " is not the one in debian/changelog, so it is not checked against the targets that this source asks for");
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
        boolean optimises =
                !Words.split(environment.getOrDefault("DEB_BUILD_OPTIONS", "")).contains("noopt");
        if (!namesTool(sourceStanza.text("build-depends") + "," + sourceStanza.text("build-depends-arch"))) {
            return new SourceBuildSpec(info, ofSource, ofPackages, optimises, ListUse.NOT_ASKED, TOOL, this::noList);
        }
        if (!needsToolOn(architecture, sourceStanza)) {
            return new SourceBuildSpec(info, ofSource, ofPackages, optimises, ListUse.LEFT_OUT, TOOL, this::noList);
        }
        TargetListCalls asked = TargetListCalls.of(source, Stanza.of(info), environment.getOrDefault(FIXED, ""));
        ListUse use = asked.asksForGpuCode() ? ListUse.ASKED : ListUse.NOT_ASKED;
        String commands = asked.calls().stream().map(Call::command).distinct().collect(Collectors.joining(" and "));
        return new SourceBuildSpec(
                info, ofSource, ofPackages, optimises, use, commands, () -> targets(asked, commands, table));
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

    /** Each call that was seen counts. Of those that the rules only may make, any can be the one that was made. */
    private List<GpuTarget> targets(TargetListCalls asked, String commands, TargetTable table) {
        List<List<GpuTarget>> lists = asked.calls().stream()
                .map(call -> answers.computeIfAbsent(call, unasked -> answer(unasked, table)))
                .toList();
        Map<Boolean, List<GpuTarget>> isDemanded = lists.stream()
                .flatMap(List::stream)
                .distinct()
                .collect(Collectors.partitioningBy(
                        target -> asked.wereSeen() || lists.stream().allMatch(list -> list.contains(target))));
        List<GpuTarget> doubtful = isDemanded.getOrDefault(false, List.of());
        if (!doubtful.isEmpty()) {
            say("debian/rules may take its targets from " + commands.replace(" and ", " or ")
                    + ". Not all of these list " + Words.spaced(doubtful)
                    + ", so that is not demanded; to demand it, give --expect");
        }
        return isDemanded.getOrDefault(true, List.of());
    }

    private List<GpuTarget> answer(Call call, TargetTable table) {
        List<GpuTarget> listed = ask(call, table);
        if (!call.fixed().isEmpty()) {
            sayDropped(listed, call, table);
        }
        return listed;
    }

    /** Names the targets that ROCM_TARGET_ARCH_FIXED drops. If it was left set by mistake, an upload would lack them. */
    private void sayDropped(List<GpuTarget> kept, Call call, TargetTable table) {
        List<GpuTarget> dropped = new ArrayList<>();
        try {
            dropped.addAll(ask(call.withoutFixed(), table));
        } catch (UsageException noList) {
            // A call that fails is a reason to set the variable.
            dropped.addAll(TargetLists.find(source.suite()).orElse(List.of()));
        }
        List<GpuTarget> keptGpus =
                kept.stream().flatMap(target -> table.gpusOf(target).stream()).toList();
        dropped.removeIf(target ->
                table.gpusOf(target).stream().allMatch(gpu -> keptGpus.stream().anyMatch(gpu::matches)));
        if (!dropped.isEmpty()) {
            say(FIXED + " drops " + Words.spaced(dropped)
                    + " from the suite's list; unset it for a build that you upload");
        }
    }

    private List<GpuTarget> ask(Call call, TargetTable table) {
        Optional<Path> tool = Tool.find(TOOL, environment);
        if (tool.isEmpty()) {
            return call.fixed().isEmpty() ? withoutTool(call) : TargetLists.parse(FIXED, call.fixed(), table);
        }
        List<String> command = new ArrayList<>(Words.split(call.command()));
        command.set(0, tool.get().toString());
        Map<String, String> variables = new HashMap<>(environment);
        variables.put(FIXED, call.fixed());
        try {
            Tool.Result answer = Tool.run(command, source.top(), variables, line -> say(TOOL + ": " + line));
            if (answer.status() != 0) {
                throw new UsageException("'" + call.command() + "' failed with status " + answer.status()
                        + "; mend that, or name the targets with --expect");
            }
            return TargetLists.parse(call.command(), answer.output(), table);
        } catch (IOException e) {
            throw new UsageException(Failures.describe(e));
        }
    }

    /** A CI job that only audits may lack the tool. The bundled lists then stand in, as far as they can. */
    private List<GpuTarget> withoutTool(Call call) {
        if (call.reduces()) {
            say("debian/rules takes its targets from '" + call.command()
                    + "', which is not installed, so a missing target may go unnoticed;"
                    + " install the build dependencies, or give --expect");
            return List.of();
        }
        String suite = Objects.requireNonNullElse(call.distribution(), source.suite());
        String known = TargetLists.find(suite).isPresent() ? suite : TargetLists.fallBack(suite, this::say);
        say(TOOL + " is not installed, so rocm-audit's own copy of the list for " + known + " is used instead");
        return TargetLists.ofDistribution(known);
    }

    /** Each notice is given once, however many packages it applies to. */
    private void say(String notice) {
        if (said.add(notice)) {
            notices.accept(notice);
        }
    }
}
