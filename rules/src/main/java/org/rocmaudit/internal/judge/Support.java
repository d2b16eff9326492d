package org.rocmaudit.internal.judge;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.facts.DeviceCode;
import org.rocmaudit.internal.facts.ElfFacts;
import org.rocmaudit.internal.facts.Node;
import org.rocmaudit.internal.facts.Packing;
import org.rocmaudit.internal.facts.PosixPath;
import org.rocmaudit.internal.isa.GpuTarget;
import org.rocmaudit.internal.judge.loader.Closure;
import org.rocmaudit.internal.judge.loader.LoadedObject;
import org.rocmaudit.internal.judge.loader.Need;
import org.rocmaudit.internal.place.LibraryRole;
import org.rocmaudit.internal.place.SubjectKind;
import org.rocmaudit.internal.text.Words;

/** Answers "will it run on this GPU?" for each binary of a subject, its precompiled dependencies included. */
public final class Support {
    private final Audit audit;
    private final List<Candidate> binaries = new ArrayList<>();
    private final SortedMap<String, List<DeviceCode>> looseCode = new TreeMap<>();

    private record Candidate(Node node, @Nullable GpuFile own, List<GpuFile> dependencies, List<String> absent) {}

    public Support(Audit audit) {
        this.audit = audit;
        List<Node> files = audit.filesWithInstalled();
        Set<Node> claimed = new HashSet<>();
        for (Node file : files) {
            audit.system().kpack(file).ifPresent(link -> claimed.addAll(link.archives()));
            if (file.elf().isPresent() && !file.facts().code().isEmpty()) {
                audit.system().tensile(file).ifPresent(directory -> claimed.addAll(directory.files()));
            }
        }
        for (Node file : files) {
            GpuFile own = audit.system().gpuFile(file).orElse(null);
            if (file.elf().isPresent() || (own != null && own.isHostBinary())) {
                binaries.add(new Candidate(file, own, audit.system().precompiledDependencies(file), absent(file)));
            } else if (own != null && !claimed.contains(file)) {
                addLoose(own);
            }
        }
    }

    /** Objects in one directory, or in its per-target subdirectories, are alternatives. Databases are caches. */
    private void addLoose(GpuFile file) {
        List<DeviceCode> code = GpuFile.entries(
                file.kernelGroups().stream().filter(group -> group.packing() != Packing.KERNEL_DATABASE));
        if (!code.isEmpty()) {
            String directory = file.node().parent().path();
            int perTarget = directory.indexOf("gfx");
            String key = perTarget < 0 ? directory : PosixPath.parent(directory.substring(0, perTarget));
            looseCode
                    .computeIfAbsent(
                            audit.subject().kind() == SubjectKind.FILE ? file.path() : key, k -> new ArrayList<>())
                    .addAll(code);
        }
    }

    private List<String> absent(Node binary) {
        if (binary.elf().filter(ElfFacts::isLoadable).isEmpty()) {
            return List.of();
        }
        Closure closure = audit.system().loader().closure(binary);
        Set<String> absent = new TreeSet<>();
        closure.misses().stream()
                .map(Need::name)
                .filter(name -> !LibraryRole.SYSTEM.includes(name))
                .forEach(absent::add);
        for (LoadedObject object : closure.objects()) {
            if (audit.system()
                    .kpack(object.node())
                    .filter(link -> link.code().isEmpty())
                    .isPresent()) {
                absent.add(object.node().name() + " (its kpack archives)");
            }
        }
        return List.copyOf(absent);
    }

    public List<Verdict> answers(GpuTarget gpu) {
        GpuTarget device = gpu.inDefaultMode();
        Map<Node, Verdict> ownAnswers = new HashMap<>();
        Function<GpuFile, Verdict> own =
                file -> ownAnswers.computeIfAbsent(file.node(), key -> OwnSupport.ofBinary(file, device, audit));
        // Of per-target variants of one library, only the fitting one is ever opened.
        SortedMap<String, Verdict> best = new TreeMap<>();
        for (Candidate binary : binaries) {
            String key = Optional.ofNullable(binary.own())
                    .flatMap(GpuFile::variantPattern)
                    .orElse(binary.node().path());
            answer(binary, device, own)
                    .ifPresent(answer ->
                            best.merge(key, answer, (a, b) -> a.verdict().isWorseThan(b.verdict()) ? b : a));
        }
        looseCode.forEach((path, code) -> best.put(path, OwnSupport.ofAlternatives(path, code, device, audit.table())));
        return List.copyOf(best.values());
    }

    private Optional<Verdict> answer(Candidate binary, GpuTarget device, Function<GpuFile, Verdict> own) {
        Verdict base = withoutDependencies(binary, device, own).orElse(null);
        if (base == null) {
            return Optional.empty();
        }
        List<Verdict> limits = binary.dependencies().stream()
                .map(own)
                .filter(each -> !each.verdict().runs())
                .toList();
        List<String> names =
                limits.stream().map(each -> PosixPath.name(each.path())).toList();
        if (limits.isEmpty() || !Verdict.overall(limits).isWorseThan(base.verdict())) {
            return Optional.of(new Verdict(base.path(), base.verdict(), base.reason(), names, binary.absent()));
        }
        String reason = "limited by "
                + limits.stream()
                        .map(each -> PosixPath.name(each.path()) + " (" + each.reason() + ")")
                        .collect(joining(", "));
        return Optional.of(new Verdict(base.path(), Verdict.overall(limits), reason, names, binary.absent()));
    }

    private Optional<Verdict> withoutDependencies(Candidate binary, GpuTarget device, Function<GpuFile, Verdict> own) {
        String path = binary.node().path();
        GpuFile file = binary.own();
        if (file != null && !file.kernelGroups().isEmpty()) {
            return Optional.of(own.apply(file));
        }
        List<String> undecided = binary.absent().stream()
                .filter(name -> LibraryRole.COMPUTE.includes(name) || name.endsWith("archives)"))
                .toList();
        if (binary.node().facts().kpack() == null
                && binary.node().elf().filter(KernelSource::compilesAtRunTime).isPresent()) {
            return Optional.of(new Verdict(path, Outcome.RUN_TIME, "compiled at run time"));
        }
        if (!undecided.isEmpty()) {
            return Optional.of(new Verdict(path, Outcome.UNKNOWN, "its kernels are in " + Words.firstFew(undecided)));
        }
        if (!binary.dependencies().isEmpty()) {
            List<String> names = binary.dependencies().stream()
                    .map(each -> each.node().name())
                    .toList();
            return Optional.of(new Verdict(path, Outcome.INHERITED, "through " + Words.firstFew(names)));
        }
        if (file != null && !file.codeIn(Packing.EMBEDDED).isEmpty()) {
            return Optional.of(OwnSupport.ofAlternatives(path, file.codeIn(Packing.EMBEDDED), device, audit.table()));
        }
        return compilingDependency(binary.node())
                .map(name -> new Verdict(path, Outcome.RUN_TIME, "compiled at run time by " + name));
    }

    private Optional<String> compilingDependency(Node binary) {
        if (binary.elf().filter(ElfFacts::isLoadable).isEmpty()) {
            return Optional.empty();
        }
        return audit.system().loader().closure(binary).dependencies().stream()
                .filter(object -> LibraryRole.COMPUTE.includes(object.node().name())
                        && KernelSource.compilesAtRunTime(object.elf()))
                .map(object -> object.node().name())
                .findFirst();
    }
}
