package org.rocmaudit.internal.judge.application;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.judge.load.GpuLinks;
import org.rocmaudit.internal.judge.load.loader.Loader;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.Once;
import org.rocmaudit.internal.model.facts.PackageInfo;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.result.FrameworkBuild;
import org.rocmaudit.internal.model.subject.Owners;
import org.rocmaudit.internal.model.text.DataLine;
import org.rocmaudit.internal.model.text.Glob;
import org.rocmaudit.internal.model.text.Resources;
import org.rocmaudit.internal.model.text.Words;

/** Finds the known frameworks in a tree, and tells whose build each is. frameworks.txt has their files. */
public final class Frameworks {
    private static final List<DataLine> ROWS = DataLine.parse(Resources.text("frameworks.txt"));
    private static final List<Marker> MARKERS = markers();
    private static final Set<String> CUDA_LIBRARIES = Set.of("libcudart", "libcublas", "libcuda");

    private final Owners owners;
    private final FileTree tree;
    private final Supplier<Map<Installation, Set<FrameworkBuild>>> evidence;

    /** A file by which a framework is known. {@code directory} is empty for any; CPU stands for a file of every build. */
    private record Marker(String framework, FrameworkBuild.Vendor vendor, String directory, Glob name) {
        boolean matches(Node file) {
            return name.matches(file.name())
                    && (directory.isEmpty() || directory.equals(file.parent().name()));
        }
    }

    /** Each environment has its own copy of a framework. */
    private record Installation(String framework, Node environment) {}

    public Frameworks(Loader loader, Owners owners, FileTree tree) {
        this.owners = owners;
        this.tree = tree;
        evidence = new Once<>(() -> evidenceIn(loader.binariesNamed(Frameworks::mayBeAMarker)));
    }

    private static boolean mayBeAMarker(String name) {
        return name.contains(".so")
                && MARKERS.stream().anyMatch(marker -> marker.name().matches(name));
    }

    private Map<Installation, Set<FrameworkBuild>> evidenceIn(List<Node> binaries) {
        Map<Installation, Set<FrameworkBuild>> found = new LinkedHashMap<>();
        for (Node binary : binaries) {
            for (Marker marker : MARKERS) {
                if (marker.matches(binary)) {
                    note(binary, marker, found);
                }
            }
        }
        return found;
    }

    /** A file that is judged counts even if it lies where no search looks. */
    private Installation note(Node binary, Marker marker, Map<Installation, Set<FrameworkBuild>> found) {
        Installation installation = new Installation(
                marker.framework(), owners.environmentOf(binary).orElse(tree.root()));
        found.computeIfAbsent(installation, key -> new LinkedHashSet<>()).add(shownBy(binary, marker));
        return installation;
    }

    /** Null for a file of no known framework. */
    private @Nullable Installation installationOf(Node file) {
        Installation installation = null;
        for (Marker marker : mayBeAMarker(file.name()) ? MARKERS : List.<Marker>of()) {
            if (marker.matches(file) && file.isLoadable()) {
                installation = note(file, marker, evidence.get());
            }
        }
        return installation;
    }

    private static List<Marker> markers() {
        List<Marker> markers = new ArrayList<>();
        for (DataLine row : ROWS) {
            if (Set.of("follows", "nearest", "install", "fix").contains(row.first())) {
                continue;
            }
            FrameworkBuild.Vendor vendor = row.first().equals("core")
                    ? FrameworkBuild.Vendor.CPU
                    : FrameworkBuild.Vendor.valueOf(row.first().toUpperCase(Locale.ROOT));
            for (String pattern : row.from(2)) {
                String directory = pattern.substring(0, Math.max(0, pattern.indexOf('/')));
                markers.add(new Marker(row.words().get(1), vendor, directory, new Glob(PosixPath.name(pattern))));
            }
        }
        return markers;
    }

    private static List<String> row(String kind, String framework) {
        return ROWS.stream()
                .filter(row -> row.first().equals(kind) && row.words().get(1).equals(framework))
                .flatMap(row -> row.from(2).stream())
                .toList();
    }

    /** Whether only AMD's build of the framework has a file of this name. */
    public static boolean isAmdBackend(String framework, String fileName) {
        return row("amd", framework.replace(' ', '_')).stream()
                .anyMatch(pattern -> new Glob(PosixPath.name(pattern)).matches(fileName));
    }

    /** What "pip install" takes for AMD's build. GPU in it stands for the processor. */
    public static Optional<String> pipArguments(String framework) {
        return Optional.of(Words.spaced(row("install", framework.replace(' ', '_'))))
                .filter(command -> !command.isEmpty());
    }

    private FrameworkBuild shownBy(Node file, Marker marker) {
        FrameworkBuild.Vendor vendor =
                marker.vendor() == FrameworkBuild.Vendor.CPU ? vendorOfContent(file) : marker.vendor();
        // Another package may bundle the framework, and its version is then not the framework's.
        String firstWord = Words.fields(marker.framework(), '_').get(0).toLowerCase(Locale.ROOT);
        String version = owners.of(file)
                .filter(owner -> owner.name().toLowerCase(Locale.ROOT).contains(firstWord))
                .map(PackageInfo::version)
                .orElse("");
        return new FrameworkBuild(
                marker.framework().replace('_', ' '),
                version,
                vendor,
                file,
                Words.spaced(row("fix", marker.framework())));
    }

    private static FrameworkBuild.Vendor vendorOfContent(Node file) {
        if (GpuLinks.isForAGpu(file)) {
            return FrameworkBuild.Vendor.AMD;
        }
        boolean linksCuda = file.elf().orElseThrow().linkage().needed().stream()
                .map(LibraryRole::stem)
                .anyMatch(CUDA_LIBRARIES::contains);
        return linksCuda || !file.facts().code().isEmpty() ? FrameworkBuild.Vendor.NVIDIA : FrameworkBuild.Vendor.CPU;
    }

    /** The frameworks of which some file is judged. One that follows a framework which cannot use an AMD GPU is left out. */
    public List<FrameworkBuild> builds(List<Node> judged) {
        return judged.stream()
                .map(this::installationOf)
                .filter(Objects::nonNull)
                .distinct()
                .filter(installation -> !isHeldBack(installation))
                .map(this::buildOf)
                .toList();
    }

    private FrameworkBuild buildOf(Installation installation) {
        return Collections.min(
                requireNonNull(evidence.get().get(installation)), Comparator.comparing(FrameworkBuild::vendor));
    }

    /** Whether the file belongs to a framework that is AMD's build, be it the backend or a file of every build. */
    boolean isOfAnAmdBuild(Node file) {
        Installation installation = installationOf(file);
        return installation != null
                && buildOf(installation).vendor() == FrameworkBuild.Vendor.AMD
                && !isHeldBack(installation);
    }

    public boolean includes(Node file) {
        return installationOf(file) != null;
    }

    /** Whether the file's framework goes by another that is not AMD's build, as bitsandbytes goes by torch. */
    boolean isHeldBack(Node file) {
        Installation installation = installationOf(file);
        return installation != null && isHeldBack(installation);
    }

    private boolean isHeldBack(Installation follower) {
        List<FrameworkBuild> leaders = leadersOf(follower);
        return !leaders.isEmpty() && leaders.stream().noneMatch(leader -> leader.vendor() == FrameworkBuild.Vendor.AMD);
    }

    /** The builds of the framework that the file's own goes by. */
    List<FrameworkBuild> leadersOf(Node file) {
        Installation installation = installationOf(file);
        return installation == null ? List.of() : leadersOf(installation);
    }

    /** An environment without a copy of its own may use any other, as a venv uses the system's packages. */
    private List<FrameworkBuild> leadersOf(Installation follower) {
        List<FrameworkBuild> anywhere = new ArrayList<>();
        for (Installation other : evidence.get().keySet()) {
            if (row("follows", follower.framework()).contains(other.framework())) {
                if (other.environment().equals(follower.environment())) {
                    return List.of(buildOf(other));
                }
                anywhere.add(buildOf(other));
            }
        }
        return anywhere;
    }

    /** Whether the file's framework is known to make do with a library for another minor release of ROCm. */
    boolean takesNearestRelease(Node file) {
        Installation installation = installationOf(file);
        String version = owners.of(file).map(PackageInfo::version).orElse("");
        return installation != null
                && row("nearest", installation.framework()).stream()
                        .anyMatch(pattern -> new Glob(pattern).matches(version));
    }
}
