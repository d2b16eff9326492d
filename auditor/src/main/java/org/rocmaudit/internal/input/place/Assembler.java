package org.rocmaudit.internal.input.place;

import static java.util.Objects.requireNonNullElse;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.input.Content;
import org.rocmaudit.internal.input.Placement;
import org.rocmaudit.internal.input.Pruned;
import org.rocmaudit.internal.input.conda.CondaPackages;
import org.rocmaudit.internal.input.deb.DebPackage;
import org.rocmaudit.internal.input.deb.DpkgDatabase;
import org.rocmaudit.internal.input.deb.PostinstLinks;
import org.rocmaudit.internal.input.deb.Relation;
import org.rocmaudit.internal.input.deb.Stanza;
import org.rocmaudit.internal.input.image.Image;
import org.rocmaudit.internal.input.image.LayerStack;
import org.rocmaudit.internal.input.python.Clashes;
import org.rocmaudit.internal.input.python.PipPrefix;
import org.rocmaudit.internal.input.python.SitePackages;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.Origin;
import org.rocmaudit.internal.model.facts.PackageInfo;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.model.facts.TreeBuilder;
import org.rocmaudit.internal.model.subject.Dependencies;
import org.rocmaudit.internal.model.subject.HostArchitecture;
import org.rocmaudit.internal.model.subject.ReadState;
import org.rocmaudit.internal.model.subject.Subject;
import org.rocmaudit.internal.model.subject.Surroundings;
import org.rocmaudit.internal.support.BadInputException;

/** Builds each input's tree of facts, together with its context. */
public final class Assembler {
    private static final List<String> MERGED_DIRECTORIES = List.of("bin", "sbin", "lib", "lib32", "lib64", "libx32");

    private final List<Content> context;
    private final List<Content> installed;
    private final Placement placement;

    public Assembler(List<Content> context, Placement placement) {
        this(context, List.of(), placement);
    }

    /** Every input gets all of {@code context}. Of {@code installed}, a package gets only what it depends on. */
    public Assembler(List<Content> context, List<Content> installed, Placement placement) {
        this.context = context;
        this.installed = installed;
        this.placement = placement;
    }

    /**
     * Builds each tree only when the stream gets to it, as each holds a copy of its context. Context that could not be
     * read is a subject too: nothing may pass on a part of what was asked for.
     */
    public Stream<PlacedInput> assemble(List<Content> inputs, List<String> libraryPath) {
        SitePackages site = new SitePackages(inputs, context, placement, libraryPath);
        CondaPackages conda = new CondaPackages(inputs, context);
        Siblings siblings = new Siblings(
                inputs,
                context,
                Siblings.packagesOf(installed),
                content -> installedIn(treeOf(content, placement).tree()));

        Set<String> parts = inputs.stream()
                .flatMap(input -> input instanceof Content.Packaged packaged
                        ? Stream.of(packaged.deb().control().packageName())
                        : Stream.ofNullable(
                                input instanceof Content.Unpackaged files && files.isOneOfSeveral()
                                        ? files.name()
                                        : null))
                .collect(Collectors.toSet());
        Stream<Content> unreadContext = allContext().stream().filter(Content.Failed.class::isInstance);
        return Stream.concat(inputs.stream(), unreadContext).map(input -> {
            if (input instanceof Content.Packaged packaged) {
                return ofPackage(packaged, siblings.supplyFor(packaged.deb()), parts);
            }
            if (input instanceof Content.Conda files) {
                CondaPackages.Beside beside = conda.beside(files);
                return ofFiles(files, beside.contents(), beside.dependencies(), parts);
            }
            return input instanceof Content.Unpackaged files
                    ? ofFiles(files, site.beside(files), Dependencies.NONE, files.isOneOfSeveral() ? parts : Set.of())
                    : ofFailure((Content.Failed) input);
        });
    }

    private List<Content> allContext() {
        return Stream.concat(context.stream(), installed.stream()).toList();
    }

    public PlacedInput ofPackage(Content.Packaged packaged, SuppliedPackages supply, Set<String> fellows) {
        DebPackage deb = packaged.deb();
        String name = deb.control().packageName();
        Set<DebPackage> identities = Collections.newSetFromMap(new IdentityHashMap<>());
        TreeBuilder builder = new TreeBuilder(true);
        mergeUsr(builder);
        installContext(
                Stream.concat(
                                Siblings.packagesOf(context).stream()
                                        .filter(each ->
                                                !each.control().packageName().equals(name)),
                                supply.packages().stream())
                        .filter(identities::add)
                        .toList(),
                builder);
        context.forEach(each -> addContext(each, builder, packaged));
        install(deb, builder, Origin.subject(name));
        Pruned pruned = prune(builder);
        Surroundings surroundings = new Surroundings(
                builder.tree(),
                SubjectKind.PACKAGE,
                supply.dependencies(),
                HostArchitecture.named(deb.control().architecture()),
                runtimePackages(
                        Stream.concat(Stream.of(deb), supply.packages().stream())
                                .toList(),
                        builder.tree()),
                Map.of(),
                null,
                null);
        return new PlacedInput(
                Subject.of(name, deb.control().info(), surroundings, fellows),
                pruned,
                packaged,
                List.of(new Image.Layer(null, deb.entries())));
    }

    private static void mergeUsr(TreeBuilder builder) {
        MERGED_DIRECTORIES.forEach(
                name -> builder.install(Entry.symlink("/" + name, "usr/" + name), Origin.context("merged /usr")));
    }

    private static void installContext(List<DebPackage> packages, TreeBuilder builder) {
        Set<String> names =
                packages.stream().map(deb -> deb.control().packageName()).collect(Collectors.toSet());
        for (DebPackage deb : packages) {
            boolean whole = Relation.dependenciesOf(deb.control()).stream()
                    .allMatch(alternatives ->
                            alternatives.stream().map(Relation::name).anyMatch(names::contains));
            install(
                    deb,
                    builder,
                    new Origin(deb.control().packageName(), deb.control().version(), null, standing(whole), false));
        }
    }

    private static Origin.Standing standing(boolean whole) {
        return whole ? Origin.Standing.WHOLE_CONTEXT : Origin.Standing.PARTIAL_CONTEXT;
    }

    private static void install(DebPackage deb, TreeBuilder builder, Origin origin) {
        deb.entries().forEach(entry -> builder.install(entry, origin));
        PostinstLinks.of(deb.postinst()).links().forEach(link -> builder.install(link, Origin.context(origin.name())));
    }

    public static PlacedInput ofFailure(Content.Failed failed) {
        return new PlacedInput(
                Subject.withoutFiles(
                        failed.name(),
                        failed.kind(),
                        failed.control() == null ? null : failed.control().info(),
                        new ReadState.Failed(failed.failure())),
                null);
    }

    private PlacedInput ofFiles(
            Content.Unpackaged input, List<Content> beside, Dependencies dependencies, Set<String> fellows) {
        List<Image.Layer> layers = placed(input, placement);
        TreeBuilder builder = treeOf(input, layers, placement);
        List<Content> around = allContext();
        if (!input.kind().isWholeSystem() && !around.isEmpty() && builder.tree().isAnchored()) {
            mergeUsr(builder);
        }
        installContext(Siblings.packagesOf(around), builder);
        boolean wheel = input instanceof Content.Wheel;
        List<Content> others = Stream.concat(beside.stream(), context.stream()).toList();
        if (wheel) {
            Clashes.among(others, placement).forEach(clash -> builder.install(clash, Origin.context("site-packages")));
        }
        others.forEach(each -> addContext(each, builder, input));
        Pruned pruned = prune(builder);
        Surroundings surroundings = new Surroundings(
                builder.tree(),
                input.kind(),
                dependencies,
                HostArchitecture.named(input.architecture()),
                Stream.concat(
                                runtimePackages(Siblings.packagesOf(around), builder.tree()).stream(),
                                CondaPackages.records(Stream.concat(Stream.of(input), others.stream())))
                        .toList(),
                input.environment(),
                input instanceof Content.Layered layered ? layered.image().launch() : null,
                wheel ? new Surroundings.WheelTags(input.platformTags()) : null);
        Subject subject = Subject.of(input.name(), null, surroundings, fellows);
        return new PlacedInput(
                subject.kind().isWholeSystem() ? InstalledPackages.splitOff(subject) : subject, pruned, input, layers);
    }

    private static List<Image.Layer> placed(Content.Unpackaged input, Placement placement) {
        return input.layers().stream()
                .map(layer -> input.kind().isMovable()
                        ? new Image.Layer(layer.description(), placement.place(layer.entries()))
                        : layer)
                .toList();
    }

    private static TreeBuilder treeOf(Content.Unpackaged input, Placement placement) {
        return treeOf(input, placed(input, placement), placement);
    }

    private static TreeBuilder treeOf(Content.Unpackaged input, List<Image.Layer> layers, Placement placement) {
        TreeBuilder builder = new TreeBuilder(!input.kind().isMovable() || placement.at() != null);
        for (Image.Layer layer : layers) {
            List<Entry> entries = layer.entries();
            Origin origin = new Origin(input.name(), null, layer.description(), Origin.Standing.JUDGED, false);
            if (input.kind().hasWhiteouts()) {
                LayerStack.apply(entries, origin, builder);
            } else if (input instanceof Content.Wheel wheel) {
                PipPrefix.install(wheel, entries, requireNonNullElse(placement.at(), "/"), origin, builder);
            } else {
                entries.forEach(entry -> builder.replace(entry, origin));
            }
        }
        return builder;
    }

    /** Adds context that is no package. The place of a wheel or a conda package is known only beside another of its kind. */
    private void addContext(Content content, TreeBuilder builder, Content subject) {
        if (content instanceof Content.Unpackaged files) {
            boolean installedBeside = (files instanceof Content.Wheel || files instanceof Content.Conda)
                    && files.getClass() == subject.getClass();
            boolean placeless = files.kind().isMovable() && !installedBeside;
            // A tree that is laid out like a system stays at the root; any other shares the subject's place.
            boolean systemLike = placeless
                    && files.entries().stream().anyMatch(entry -> entry.path().matches("/(usr|opt|etc)/.*"));
            FileTree tree =
                    treeOf(files, systemLike ? Placement.AS_IS : placement).tree();
            boolean whole = files.kind().isWholeSystem() || files.kind() == SubjectKind.TREE;
            Origin origin =
                    new Origin(installedBeside ? files.name() : "--with", null, null, standing(whole), placeless);
            for (Node node : tree.root().descendants()) {
                builder.install(node.entry().movedTo(node.path()), origin);
            }
        }
    }

    private static List<PackageInfo> runtimePackages(List<DebPackage> given, FileTree tree) {
        return Stream.concat(given.stream().map(DebPackage::control), installedIn(tree).stream())
                .filter(control -> LibraryRole.ofPackage(control.packageName()).stream()
                        .anyMatch(role -> role == LibraryRole.RUNTIME || role == LibraryRole.COMPILER))
                .map(Stanza::info)
                .toList();
    }

    static List<Stanza> installedIn(FileTree tree) {
        try {
            return new DpkgDatabase(tree).installed();
        } catch (BadInputException damaged) {
            // Then its packages count as not supplied, which only makes the closure assume less.
            return List.of();
        }
    }

    private @Nullable Pruned prune(TreeBuilder builder) {
        return placement.without().isEmpty() ? null : placement.prune(builder);
    }
}
