package org.rocmaudit.internal.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.rocmaudit.internal.check.Rules;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.EntryPoints;
import org.rocmaudit.internal.judge.Judge;
import org.rocmaudit.internal.judge.demand.Demand;
import org.rocmaudit.internal.judge.demand.Policy;
import org.rocmaudit.internal.judge.demand.SourceBuildSpec;
import org.rocmaudit.internal.model.facts.Abi;
import org.rocmaudit.internal.model.facts.CodeForm;
import org.rocmaudit.internal.model.facts.CodeGroup;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.ElfKind;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.model.facts.KpackReference;
import org.rocmaudit.internal.model.facts.Linkage;
import org.rocmaudit.internal.model.facts.Mapping;
import org.rocmaudit.internal.model.facts.Origin;
import org.rocmaudit.internal.model.facts.PackageInfo;
import org.rocmaudit.internal.model.facts.Packing;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.facts.RunTimeNeed;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.model.facts.Symbols;
import org.rocmaudit.internal.model.facts.TreeBuilder;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.result.GpuUse;
import org.rocmaudit.internal.model.subject.Dependencies;
import org.rocmaudit.internal.model.subject.HostArchitecture;
import org.rocmaudit.internal.model.subject.HostSystem;
import org.rocmaudit.internal.model.subject.Subject;
import org.rocmaudit.internal.model.subject.Surroundings;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.target.TargetTable;
import org.rocmaudit.internal.model.text.Words;

/** Builds a subject's facts in memory, with no file and no reader. */
public final class Facts {
    public static final TargetTable TABLE = TargetTable.bundled();

    private final TreeBuilder tree = new TreeBuilder(true);
    private final SubjectKind kind;
    private Origin origin = Origin.subject("demo");
    private PackageInfo control;
    private Set<Abi> architecture = Set.of();
    private final Map<String, String> variables = new TreeMap<>();
    private List<GpuTarget> expected = List.of();
    private GpuUse company;
    private Function<PackageInfo, Optional<SourceBuildSpec>> source;

    /** One host binary. */
    public static final class Binary {
        private final ElfKind kind;
        private final List<String> needed = new ArrayList<>();
        private final List<CodeGroup> code = new ArrayList<>();
        private final List<String> mentions = new ArrayList<>();
        private String architecture = "amd64";
        private String runpath;
        private String soname;
        private KpackReference kpack;
        private Symbols symbols = Symbols.NONE;

        private Binary(ElfKind kind) {
            this.kind = kind;
        }

        public Binary needs(String names) {
            needed.addAll(Words.split(names));
            return this;
        }

        public Binary bundle(String targets) {
            return bundle(code(targets));
        }

        public Binary bundle(List<DeviceCode> entries) {
            code.add(new CodeGroup(Packing.BUNDLE, entries));
            return this;
        }

        public Binary mentions(String text) {
            mentions.add(text);
            return this;
        }

        public Binary calls(String symbol) {
            symbols = new Symbols(List.of(), new long[0], ("\0\0" + symbol + "\0").getBytes(UTF_8));
            return this;
        }

        /** Its code is in kpack archives beside its directory. */
        public Binary split() {
            kpack = new KpackReference(List.of("k#0"), List.of("../.kpack/k_@GFXARCH@.kpack"));
            return this;
        }

        public Binary soname(String name) {
            soname = name;
            return this;
        }

        public Binary runpath(String path) {
            runpath = path;
            return this;
        }

        public Binary on(String name) {
            architecture = name;
            return this;
        }

        private FileFacts facts(String name) {
            Linkage linkage = new Linkage(
                    kind == ElfKind.LIBRARY ? requireNonNullElse(soname, name) : null,
                    needed,
                    List.of(),
                    null,
                    runpath,
                    false,
                    false,
                    Map.of(),
                    List.of(),
                    symbols,
                    Mapping.SOUND);
            Abi abi = HostArchitecture.named(architecture).iterator().next();
            return FileFacts.ofBinary(
                    new ElfFacts(
                            kind,
                            abi,
                            0,
                            null,
                            linkage,
                            mentions.stream()
                                    .filter(each -> !each.contains(".so"))
                                    .toList(),
                            mentions.stream()
                                    .filter(each -> each.contains(".so"))
                                    .map(each -> new RunTimeNeed(each, RunTimeNeed.Strength.NAMED, List.of(each)))
                                    .toList(),
                            List.of()),
                    code,
                    kpack);
        }
    }

    private Facts(SubjectKind kind) {
        this.kind = kind;
    }

    public static Facts tree() {
        return new Facts(SubjectKind.TREE);
    }

    public static Facts image(String architecture) {
        Facts facts = new Facts(SubjectKind.IMAGE);
        facts.architecture = HostArchitecture.named(architecture);
        return facts;
    }

    public static Facts deb(String name, String declared) {
        Facts facts = new Facts(SubjectKind.PACKAGE);
        Map<String, String> fields = new HashMap<>();
        if (declared != null) {
            fields.put("x-rocm-built-for", declared);
        }
        facts.control = new PackageInfo(name, "", "amd64", purposeOf(name), fields);
        return facts;
    }

    private static PackageInfo.Purpose purposeOf(String name) {
        if (name.endsWith("-dbgsym")) {
            return PackageInfo.Purpose.DEBUG_SYMBOLS;
        }
        return name.endsWith("-dev") ? PackageInfo.Purpose.DEVELOPMENT : PackageInfo.Purpose.ORDINARY;
    }

    public static Binary program() {
        return new Binary(ElfKind.PROGRAM);
    }

    public static Binary library() {
        return new Binary(ElfKind.LIBRARY);
    }

    public static List<DeviceCode> code(String targets) {
        return Words.split(targets).stream()
                .map(Facts::gpu)
                .map(target -> new DeviceCode(
                        target, target.isAmdSpirv() ? CodeForm.SPIRV : CodeForm.NATIVE, 5, 1, 100, null, null))
                .toList();
    }

    public static GpuTarget gpu(String id) {
        return GpuTarget.parse(id).orElseThrow();
    }

    public Facts with(String path, Binary binary) {
        return with(path, binary.facts(PosixPath.name(path)));
    }

    public Facts with(String path, FileFacts facts) {
        tree.replace(Entry.file(path, 1, facts), origin);
        return this;
    }

    public Facts object(String path, List<DeviceCode> code) {
        return with(path, FileFacts.ofCode(List.of(new CodeGroup(Packing.CODE_OBJECT, code))));
    }

    /** What is added from here on is context. */
    public Facts context() {
        origin = Origin.context("other");
        return this;
    }

    /** What is added from here on belongs to another input of the same run. */
    public Facts sibling() {
        origin = Origin.context("sibling");
        return this;
    }

    public Facts env(String name, String value) {
        variables.put(name, value);
        return this;
    }

    public Facts expect(String targets) {
        expected = Words.split(targets).stream().map(Facts::gpu).toList();
        return this;
    }

    /** It is one part of a run whose parts have this much to do with a GPU. */
    public Facts among(GpuUse parts) {
        company = parts;
        return this;
    }

    public Facts builtBy(Function<PackageInfo, SourceBuildSpec> order) {
        source = order.andThen(Optional::of);
        return this;
    }

    public List<Finding> check(String... entries) {
        return Rules.check(audit(entries));
    }

    public Audit audit(String... entries) {
        return judge(entries).audit();
    }

    public Judge judge(String... entries) {
        Surroundings surroundings =
                new Surroundings(tree.tree(), kind, Dependencies.NONE, architecture, List.of(), variables, null, null);
        Subject subject = Subject.of(
                control == null ? "demo" : control.name(),
                control,
                surroundings,
                company == null ? Set.of() : Set.of("demo", "sibling"));
        Policy policy = new Policy(
                TABLE,
                new Demand(expected, List.of(), source, requireNonNullElse(company, GpuUse.NONE), false),
                null,
                HostSystem.USUAL,
                Long.MAX_VALUE);
        return entries.length == 0
                ? Judge.of(subject, policy)
                : new EntryPoints(List.of(entries), "", policy)
                        .narrow(List.of(subject))
                        .get(subject);
    }

    public List<String> findings(String... entries) {
        return check(entries).stream()
                .map(finding -> Words.label(finding.severity()) + " " + finding.rule() + " " + finding.context())
                .toList();
    }
}
