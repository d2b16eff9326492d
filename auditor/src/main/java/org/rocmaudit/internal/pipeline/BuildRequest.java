package org.rocmaudit.internal.pipeline;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.facts.LibraryRole;
import org.rocmaudit.internal.facts.RocmField;
import org.rocmaudit.internal.facts.Stanza;
import org.rocmaudit.internal.facts.SubjectKind;
import org.rocmaudit.internal.io.Failures;
import org.rocmaudit.internal.io.Tool;
import org.rocmaudit.internal.isa.GpuTarget;
import org.rocmaudit.internal.isa.TargetLists;
import org.rocmaudit.internal.isa.TargetTable;
import org.rocmaudit.internal.judge.demand.DeclaredField;
import org.rocmaudit.internal.judge.demand.Policy;
import org.rocmaudit.internal.place.Subject;
import org.rocmaudit.internal.read.deb.Relation;
import org.rocmaudit.internal.read.deb.SourcePackage;
import org.rocmaudit.internal.text.UsageException;
import org.rocmaudit.internal.text.Words;

/** What a source package asked of its build. Only the packages that were built from it are held against that. */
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

    /** The policy for one subject. Targets that the user named take the place of those that the source asked for. */
    Policy applyTo(Subject subject, Policy policy, boolean limitedToEntries) {
        Stanza built = subject.control();
        if (built == null || subject.kind() != SubjectKind.PACKAGE || built.isDebugSymbols()) {
            return policy;
        }
        if (!source.made(built)) {
            if (built.sourceName().equals(source.name())) {
                say("version " + built.sourceVersion()
                        + " is not the one in debian/changelog, so it is not held against what this source asks for");
            }
            return policy;
        }
        try {
            return applyTo(subject, built, source.control(), policy, limitedToEntries);
        } catch (IOException e) {
            throw new UsageException(Failures.describe(e));
        }
    }

    private Policy applyTo(Subject subject, Stanza built, List<Stanza> control, Policy policy, boolean limitedToEntries)
            throws IOException {
        boolean usesGpu = usesGpu(subject);
        boolean usesList = Relation.names(control.get(0).text("build-depends") + ","
                        + control.get(0).text("build-depends-arch"))
                .contains(SourcePackage.TARGET_SOURCE);
        if (usesList && !needsListHere(control.get(0), built)) {
            // The source leaves ROCm out on this architecture, or under this profile.
            return usesGpu ? policy : policy.with(policy.packaging(), List.of());
        }
        Optional<Field> field = control.stream()
                .filter(each -> each.packageName().equals(built.packageName()))
                .findFirst()
                .flatMap(Field::in)
                .or(() -> Field.inSource(control.get(0)).filter(any -> usesGpu || mayBeTheOne(subject, built)));
        List<Field> fieldsOfPackages = control.stream()
                .skip(1)
                .flatMap(each -> Field.in(each).stream())
                .toList();
        boolean isCompiled = !built.architecture().equals("all");
        boolean isForAGpu = field.isPresent() || usesGpu;
        // Manuals, data and CPU tools may be audited alone, with the same options as the GPU code.
        boolean mayLackGpuCode = !isForAGpu && (!isCompiled || !fieldsOfPackages.isEmpty());
        Policy.AskedField asked =
                field.filter(Field::mayGetLost).map(Field::asked).orElse(null);
        Policy asGiven = policy.with(new Policy.Packaging(asked, null, mayLackGpuCode), policy.expected());
        if (!policy.expected().isEmpty()) {
            return asGiven;
        }
        if (field.isPresent() && asked == null) {
            // A spelled-out field has rules of its own, but those are off under --entry.
            return limitedToEntries
                    ? asGiven.with(
                            asGiven.packaging(),
                            DeclaredField.of(built, policy)
                                    .map(DeclaredField::targets)
                                    .orElse(List.of()))
                    : asGiven;
        }
        if (!usesList) {
            if (isForAGpu) {
                say("nothing says which targets this build asked for, so a missing one may go unnoticed;"
                        + " build-depend on " + SourcePackage.TARGET_SOURCE + ", or give --expect");
            }
            return asGiven;
        }
        // A CPU tool may load a sibling whose spelled-out field has fewer targets than the list, on purpose.
        boolean concerned = mayLackGpuCode
                ? isCompiled && fieldsOfPackages.stream().allMatch(Field::mayGetLost)
                : isForAGpu || (mayBeTheOne(subject, built) && !calls().isEmpty());
        return concerned
                ? policy.with(
                        new Policy.Packaging(asked, Words.spaced(command()), mayLackGpuCode), targets(policy.table()))
                : asGiven;
    }

    private boolean needsListHere(Stanza sourceStanza, Stanza built) {
        List<String> profiles = Words.split(environment.getOrDefault("DEB_BUILD_PROFILES", ""));
        return built.architecture().equals("all")
                || Relation.names(Relation.buildDependenciesOf(sourceStanza, built.architecture(), profiles))
                        .contains(SourcePackage.TARGET_SOURCE);
    }

    private static boolean usesGpu(Subject subject) {
        return subject.files().stream()
                .anyMatch(file -> !file.facts().code().isEmpty()
                        || file.elf().stream()
                                .flatMap(elf -> elf.linkage().needed().stream())
                                .anyMatch(LibraryRole.COMPUTE::includes));
    }

    /** Where no package of a build has GPU code, and nothing says which should, any compiled one may have lost it. */
    private static boolean mayBeTheOne(Subject subject, Stanza built) {
        return !subject.accompanied() && !built.architecture().equals("all") && !built.isDevelopment();
    }

    /** The arguments of each call in debian/rules. */
    private List<String> calls() throws IOException {
        return source.rules().stream()
                .flatMap(line -> CALL.matcher(line).results())
                .map(call -> call.group(1))
                .toList();
    }

    /** The tool with those options of debian/rules that change its answer. */
    private List<String> command() throws IOException {
        List<String> command = new ArrayList<>(List.of(TOOL));
        String arguments = Words.spaced(calls());
        Matcher distribution = DISTRIBUTION.matcher(arguments);
        if (distribution.find()) {
            command.addAll(List.of("--dist", distribution.group(1)));
        }
        if (arguments.contains("--reduce")) {
            command.add("--reduce");
        }
        return command;
    }

    private List<GpuTarget> targets(TargetTable table) throws IOException {
        if (targets == null) {
            targets = ask(table);
        }
        return targets;
    }

    private List<GpuTarget> ask(TargetTable table) throws IOException {
        List<String> command = command();
        String shown = Words.spaced(command);
        Optional<Path> tool = Tool.find(TOOL, environment);
        if (tool.isEmpty()) {
            return withoutTool(command, table);
        }
        command.set(0, tool.get().toString());
        Tool.Result answer = Tool.run(command, source.top(), environment);
        if (answer.status() != 0) {
            throw new UsageException("'" + shown + "' failed with status " + answer.status()
                    + "; run it to see why, or name the targets with --expect");
        }
        return TargetLists.parse(shown, answer.output(), table);
    }

    /** A CI job that only audits may lack the tool. The bundled lists then stand in, as far as they can. */
    private List<GpuTarget> withoutTool(List<String> command, TargetTable table) {
        String fixed = environment.getOrDefault(FIXED, "");
        if (!fixed.isBlank()) {
            return TargetLists.parse(FIXED, fixed, table);
        }
        if (command.contains("--reduce")) {
            say(TOOL + " is not installed, so the packages are not held against the targets that --reduce leaves;"
                    + " install the build dependencies, or give --expect");
            return List.of();
        }
        String suite = command.contains("--dist") ? command.get(command.indexOf("--dist") + 1) : source.suite();
        String known = TargetLists.find(suite).isPresent() ? suite : "unstable";
        say(TOOL + " is not installed, so rocm-audit's own copy of the list for " + known + " stands in for it");
        return TargetLists.ofDistribution(known);
    }

    private void say(String notice) {
        if (said.add(notice)) {
            notices.accept(notice);
        }
    }

    /** The target field in a stanza of debian/control, where its name has a prefix such as XB-. */
    private record Field(Policy.AskedField asked, String value) {
        static Optional<Field> in(Stanza stanza) {
            return among(stanza, key -> true);
        }

        /** There, XS- and XC- send a field to the .dsc and the .changes on purpose. */
        static Optional<Field> inSource(Stanza stanza) {
            return among(stanza, key -> !key.matches("x[sc]+-.*"));
        }

        private static Optional<Field> among(Stanza stanza, Predicate<String> keys) {
            return RocmField.NAMES.stream()
                    .flatMap(name -> stanza.fields().entrySet().stream()
                            .filter(field -> keys.test(field.getKey()))
                            .filter(field ->
                                    field.getKey().replaceFirst("^x[sbc]+-", "").equalsIgnoreCase(name))
                            .map(field -> new Field(
                                    new Policy.AskedField(name, field.getKey().matches("x[sc]*b[sc]*-.*")),
                                    field.getValue())))
                    .max(Comparator.comparing(field -> field.asked().hasPrefix()));
        }

        /** dpkg drops a field whose substvar is empty, and one that lacks the prefix. */
        boolean mayGetLost() {
            return value.contains("${") || !asked.hasPrefix();
        }
    }
}
