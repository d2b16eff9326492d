package org.rocmaudit.internal.model.subject;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.Once;
import org.rocmaudit.internal.model.facts.PackageInfo;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.model.facts.TreeBuilder;

/** One thing to judge: a package, a tree, an image or a single file. */
public final class Subject {
    private final Heading heading;
    private final Surroundings surroundings;
    private final Supplier<List<Node>> allFiles;
    private final Packages packages;
    private final Supplier<List<Subject>> installed;
    private final Supplier<List<Node>> files = new Once<>(this::filesOfNoPackage);

    private record Heading(
            String name,
            @Nullable PackageInfo packageInfo,
            SubjectKind kind,
            ReadState readState,
            Set<String> givenWith) {}

    /** Tells which Debian packages of a whole system become subjects of their own. */
    @FunctionalInterface
    public interface Packages {
        Packages NONE = (files, isWhole) -> Map.of();

        /** Each such package with its share of the files. Unless those are the whole system's, no share is empty. */
        Map<PackageInfo, List<Node>> among(List<Node> files, boolean isWhole);
    }

    private Subject(Heading heading, Surroundings surroundings, Supplier<List<Node>> allFiles, Packages packages) {
        this.heading = heading;
        this.surroundings = surroundings;
        this.allFiles = allFiles;
        this.packages = packages;
        installed = new Once<>(() -> packages.among(allFiles.get(), /* isWhole= */ true).entrySet().stream()
                .map(share -> ofInstalled(share.getKey(), share.getValue()))
                .toList());
    }

    public static Subject withoutFiles(
            String name, SubjectKind kind, @Nullable PackageInfo packageInfo, ReadState readState) {
        Surroundings nothing = new Surroundings(new TreeBuilder(true).tree(), kind);
        return new Subject(new Heading(name, packageInfo, kind, readState, Set.of()), nothing, List::of, Packages.NONE);
    }

    /** A subject with all the files of a tree that are not mere context. */
    public static Subject of(
            String name, @Nullable PackageInfo packageInfo, Surroundings surroundings, Set<String> givenWith) {
        Heading heading = new Heading(name, packageInfo, surroundings.kind(), ReadState.FILES, givenWith);
        Supplier<List<Node>> files =
                new Once<>(() -> ownAmong(surroundings.tree().root().judgedDescendants()));
        return new Subject(heading, surroundings, files, Packages.NONE);
    }

    private static List<Node> ownAmong(List<Node> nodes) {
        return nodes.stream()
                .filter(node -> node.origin().judged() && (node.isFile() || node.isSymlink() || node.isUnreadable()))
                .toList();
    }

    private Subject ofInstalled(PackageInfo info, List<Node> share) {
        Heading installedPackage =
                new Heading(info.name(), info, SubjectKind.INSTALLED_PACKAGE, ReadState.FILES, Set.of(info.name()));
        return new Subject(installedPackage, surroundings, () -> share, Packages.NONE);
    }

    /** The same whole system with its installed packages, or with the failure to read their database. */
    public Subject with(Packages installedPackages, ReadState state) {
        return new Subject(
                new Heading(name(), packageInfo(), kind(), state, givenWith()),
                surroundings,
                allFiles,
                installedPackages);
    }

    /** The same subject with only these files, and only the installed packages that own some of them. */
    public Subject limitedTo(Set<Node> kept) {
        List<Node> keptFiles = ownAmong(kept.stream().sorted(Node.IN_TREE_ORDER).toList());
        return new Subject(heading, surroundings, () -> keptFiles, (some, any) -> packages.among(some, false));
    }

    /** The same subject, and the packages installed in it, in other surroundings. */
    public Subject in(Surroundings other) {
        return new Subject(heading, other, allFiles, packages);
    }

    public String name() {
        return heading.name();
    }

    public SubjectKind kind() {
        return heading.kind();
    }

    /** Null unless it is a package. */
    public @Nullable PackageInfo packageInfo() {
        return heading.packageInfo();
    }

    public ReadState readState() {
        return heading.readState();
    }

    /**
     * The names of all inputs that make one product with it, its own included, such as the packages of a .changes file.
     * Empty for an input that stands alone, such as an image.
     */
    public Set<String> givenWith() {
        return heading.givenWith();
    }

    public Surroundings surroundings() {
        return surroundings;
    }

    /** Its own regular files and links, without those of the {@link #installed} packages. */
    public List<Node> files() {
        return files.get();
    }

    private List<Node> filesOfNoPackage() {
        Set<Node> owned = new HashSet<>();
        installed().forEach(each -> owned.addAll(each.files()));
        return owned.isEmpty()
                ? allFiles.get()
                : allFiles.get().stream().filter(file -> !owned.contains(file)).toList();
    }

    public List<Node> filesWithInstalled() {
        return allFiles.get();
    }

    /** For a whole system, the packages in it that declare targets or have GPU code. */
    public List<Subject> installed() {
        return installed.get();
    }

    public String identity() {
        return kind().identity(name(), architecture());
    }

    /** Empty unless it is a package. */
    public String architecture() {
        PackageInfo info = packageInfo();
        return info == null ? "" : info.architecture();
    }

    public boolean isDevelopmentPackage() {
        PackageInfo info = packageInfo();
        return info != null && info.purpose() == PackageInfo.Purpose.DEVELOPMENT;
    }

    public boolean wasRead() {
        return readState() instanceof ReadState.Files;
    }

    /** What the indexes of an archive say about the package. */
    public Dependencies.Listing listing() {
        return surroundings.dependencies().listing();
    }

    /** The platform tags of a wheel; empty for any other subject. */
    public List<String> wheelPlatforms() {
        return surroundings.wheel() == null ? List.of() : surroundings.wheel().platforms();
    }

    public List<GpuEnvironment.GfxOverride> gfxOverrides() {
        return GpuEnvironment.overridesIn(surroundings.variables());
    }

    public FileTree tree() {
        return surroundings.tree();
    }
}
