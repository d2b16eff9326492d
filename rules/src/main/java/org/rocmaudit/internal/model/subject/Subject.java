package org.rocmaudit.internal.model.subject;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PackageInfo;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.model.facts.TreeBuilder;

/**
 * One thing to judge: a package, a tree, an image or a single file.
 *
 * @param packageInfo null unless it is a package
 * @param files its own regular files and links
 * @param givenWith the names of all inputs that make one product with it, its own included, such as the packages of a
 *     .changes file; empty for an input that stands alone, such as an image
 * @param installed for a whole system, the packages in it that declare targets or have GPU code
 */
public record Subject(
        String name,
        SubjectKind kind,
        @Nullable PackageInfo packageInfo,
        List<Node> files,
        Surroundings surroundings,
        ReadState readState,
        Set<String> givenWith,
        List<Subject> installed) {

    public static Subject withoutFiles(
            String name, SubjectKind kind, @Nullable PackageInfo packageInfo, ReadState readState) {
        Surroundings nothing = new Surroundings(new TreeBuilder(true).tree(), kind);
        return new Subject(name, kind, packageInfo, List.of(), nothing, readState, Set.of(), List.of());
    }

    /** A subject with all the files of a tree that are not mere context. */
    public static Subject of(
            String name, @Nullable PackageInfo packageInfo, Surroundings surroundings, Set<String> givenWith) {
        List<Node> files = surroundings.tree().root().descendants().stream()
                .filter(node -> node.origin().judged() && (node.isFile() || node.isSymlink()))
                .toList();
        return new Subject(
                name, surroundings.kind(), packageInfo, files, surroundings, ReadState.FILES, givenWith, List.of());
    }

    public String identity() {
        return kind.identity(name, architecture());
    }

    /** Empty unless it is a package. */
    public String architecture() {
        return packageInfo == null ? "" : packageInfo.architecture();
    }

    public boolean isDevelopmentPackage() {
        return packageInfo != null && packageInfo.purpose() == PackageInfo.Purpose.DEVELOPMENT;
    }

    public boolean wasRead() {
        return readState instanceof ReadState.Files;
    }

    public List<Node> filesWithInstalled() {
        if (installed.isEmpty()) {
            return files;
        }
        Set<Node> all = new LinkedHashSet<>(files);
        installed.forEach(each -> all.addAll(each.files));
        return List.copyOf(all);
    }

    /** The same subject with only these files, and only the installed packages that own some of them. */
    public Subject limitedTo(Set<Node> kept) {
        List<Subject> packages = installed.stream()
                .map(each -> each.limitedTo(kept))
                .filter(each -> !each.files.isEmpty())
                .toList();
        List<Node> keptFiles = files.stream().filter(kept::contains).toList();
        return new Subject(name, kind, packageInfo, keptFiles, surroundings, readState, givenWith, packages);
    }

    /** The same subject, and the packages installed in it, in other surroundings. */
    public Subject in(Surroundings other) {
        List<Subject> packages = installed.stream().map(each -> each.in(other)).toList();
        return new Subject(name, kind, packageInfo, files, other, readState, givenWith, packages);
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
