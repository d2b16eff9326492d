package org.rocmaudit.internal.judge.kernels.runtime;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.judge.load.LoadJudge;
import org.rocmaudit.internal.judge.load.Loading;
import org.rocmaudit.internal.judge.load.loader.Link;
import org.rocmaudit.internal.judge.load.loader.Loader;
import org.rocmaudit.internal.judge.load.loader.Opened;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.ElfKind;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.subject.Surroundings;
import org.rocmaudit.internal.model.target.RuntimePart;
import org.rocmaudit.internal.model.target.RuntimeRelease;
import org.rocmaudit.internal.model.target.TargetTable;
import org.rocmaudit.internal.model.text.Glob;

/** Finds the runtime that each binary of a system would load. */
public final class Runtimes {
    private final FileTree tree;
    private final Loader loader;
    private final LoadJudge loading;
    private final Map<Node, List<String>> rivalHips = new HashMap<>();
    private final TargetTable table;
    private final boolean spirvIsForced;
    private final Identification identification;
    private final Map<RuntimePart, List<Node>> files = new EnumMap<>(RuntimePart.class);
    private final Map<Parts, GpuRuntime> byParts = new HashMap<>();
    private final GpuRuntime ideal;

    private @Nullable GpuRuntime ofSystem;

    /** {@code absentHip} is the SONAME that is asked for where no HIP is found, and otherwise empty. */
    private record Parts(
            @Nullable Node hip, String absentHip, @Nullable Node rocr) {}

    public Runtimes(
            Surroundings surroundings, Loader loader, LoadJudge loading, boolean spirvIsForced, TargetTable table) {
        this.spirvIsForced = spirvIsForced;
        this.loader = loader;
        this.loading = loading;
        this.tree = surroundings.tree();
        this.table = table;
        this.identification = new Identification(surroundings, table);
        RuntimeComponent any = new RuntimeComponent(
                RuntimePart.HIP, null, null, RuntimeRelease.UNLIMITED, RuntimeComponent.Basis.NEWEST, "any runtime");
        ideal = new GpuRuntime(any, any, false, false, table);
    }

    /** A runtime without any release's limits, for asking what code was built for. */
    public GpuRuntime ideal() {
        return ideal;
    }

    /** Every copy of a part, context included. */
    public List<Node> files(RuntimePart part) {
        return files.computeIfAbsent(part, key -> loader.binariesNamed(name -> LibraryRole.is(part, name)));
    }

    public Optional<String> version(RuntimePart part, Node file) {
        return identification.version(part, file);
    }

    /** For code that names no runtime, such as a loose object: the newest HIP in the system. */
    public GpuRuntime ofSystem() {
        if (ofSystem == null) {
            ofSystem = files(RuntimePart.HIP).stream()
                    .max(Comparator.comparingInt(Identification::sonameMajor).thenComparing(Node::name))
                    .map(hip -> ofClosure(hip, loader.closure(hip).links()))
                    .orElseGet(() -> create(new Parts(null, "", null)));
        }
        return ofSystem;
    }

    /** A binary that uses only ROCr, as OpenMP's do, is not limited by any HIP. Empty if it loads neither. */
    public Optional<GpuRuntime> of(Node binary, List<Link> links) {
        boolean usesRuntime = Stream.of(RuntimePart.HIP, RuntimePart.ROCR)
                .anyMatch(part -> LibraryRole.is(part, binary.name())
                        || request(part, links).isPresent());
        return usesRuntime ? Optional.of(ofClosure(binary, links)) : Optional.empty();
    }

    /** The SONAMEs of HIP in a binary's process, if they are of several major releases. Otherwise empty. */
    public List<String> rivalHips(Loading start) {
        return rivalHips.computeIfAbsent(start.binary(), binary -> ofSeveralReleases(runtimesInProcess(start)));
    }

    /** For a program that uses HIP, and for an entry point, the plug-ins that it is known to open count too. */
    private List<Link> runtimesInProcess(Loading start) {
        Node binary = start.binary();
        List<Link> links = new ArrayList<>(start.gpu().runtimes());
        boolean isProgramWithHip = binary.elf().orElseThrow().kind() == ElfKind.PROGRAM
                && request(RuntimePart.HIP, links).isPresent();
        links.add(0, new Link(binary.name(), binary));
        if (!isProgramWithHip && !loading.isNamed(binary)) {
            return links;
        }
        List<Node> plugins = loader.opened(binary, start.root().path()).stream()
                .filter(Opened::isCertain)
                .flatMap(opened -> opened.paths().stream())
                .flatMap(path -> tree.find(path).stream())
                .filter(file -> file.elf().filter(ElfFacts::isLoadableLibrary).isPresent())
                .toList();
        for (Node plugin : plugins) {
            links.add(new Link(plugin.name(), plugin));
            links.addAll(loading.of(plugin).gpu().runtimes());
        }
        return links;
    }

    private static List<String> ofSeveralReleases(List<Link> links) {
        SortedMap<Integer, String> byMajor = new TreeMap<>();
        for (Link link : links) {
            if (LibraryRole.is(RuntimePart.HIP, link.name())) {
                String soname = link.file() == null ? link.name() : link.file().sonameOrName();
                Identification.major(soname).ifPresent(major -> byMajor.putIfAbsent(major, soname));
            }
        }
        return byMajor.size() < 2 ? List.of() : List.copyOf(byMajor.values());
    }

    private GpuRuntime ofClosure(Node binary, List<Link> links) {
        Node hip = loaded(RuntimePart.HIP, binary, links);
        Node rocr = loaded(RuntimePart.ROCR, binary, links);
        String name = hip != null
                ? ""
                : request(RuntimePart.HIP, links).map(Link::name).orElse("");
        return byParts.computeIfAbsent(new Parts(hip, name, rocr), this::create);
    }

    private GpuRuntime create(Parts parts) {
        RuntimeComponent hip = parts.hip() == null
                ? identification.ofAbsentHip(parts.absentHip())
                : identification.of(RuntimePart.HIP, parts.hip());
        RuntimeComponent rocr = parts.rocr() == null ? null : identification.of(RuntimePart.ROCR, parts.rocr());
        if (rocr == null || rocr.version() == null) {
            rocr = identification.rocrBeside(hip);
        }
        Optional<Node> comgr = parts.hip() == null
                ? onlyOne(loader.librariesWithinReach(new Glob(RuntimePart.COMGR.library() + "*")))
                : comgrOf(parts.hip()).or(() -> onlyOne(files(RuntimePart.COMGR)));
        boolean lacksSpirv = comgr.flatMap(Node::elf)
                .filter(elf -> elf.mentions().contains(ElfFacts.NO_SPIRV))
                .isPresent();
        return new GpuRuntime(hip, rocr, lacksSpirv, spirvIsForced, table);
    }

    private static Optional<Node> onlyOne(List<Node> copies) {
        return copies.size() == 1 ? Optional.of(copies.get(0)) : Optional.empty();
    }

    private Optional<Node> comgrOf(Node hip) {
        List<Link> links = loader.closureAtRunTime(hip, hip.path()).links();
        return Optional.ofNullable(loaded(RuntimePart.COMGR, hip, links));
    }

    /** The file of this part in the binary's process, which may be the binary itself. */
    private static @Nullable Node loaded(RuntimePart part, Node binary, List<Link> links) {
        return LibraryRole.is(part, binary.name())
                ? binary
                : request(part, links).map(Link::file).orElse(null);
    }

    private static Optional<Link> request(RuntimePart part, List<Link> links) {
        for (Link link : links) {
            if (LibraryRole.is(part, link.name())) {
                return Optional.of(link);
            }
        }
        return Optional.empty();
    }
}
