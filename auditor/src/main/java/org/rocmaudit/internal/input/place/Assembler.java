package org.rocmaudit.internal.input.place;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.input.Content;
import org.rocmaudit.internal.input.Placement;
import org.rocmaudit.internal.input.Pruned;
import org.rocmaudit.internal.input.conda.CondaPackages;
import org.rocmaudit.internal.input.deb.DebPackage;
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
import org.rocmaudit.internal.model.facts.Origin;
import org.rocmaudit.internal.model.facts.Origin.Standing;
import org.rocmaudit.internal.model.facts.PackageInfo;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.model.facts.TreeBuilder;
import org.rocmaudit.internal.model.subject.Dependencies;
import org.rocmaudit.internal.model.subject.HostArchitecture;
import org.rocmaudit.internal.model.subject.ReadState;
import org.rocmaudit.internal.model.subject.Subject;
import org.rocmaudit.internal.model.subject.Surroundings;

/**
 * Turns what was read into subjects. For each input it builds the file tree that installing the input would give, and
 * adds the context to that tree.
 */
public final class Assembler {
    private static final List<String> MERGED_DIRECTORIES = List.of("bin", "sbin", "lib", "lib32", "lib64", "libx32");

    private final List<Content> context;
    private final List<Content> installed;
    private final List<Content> allContext;
    private final Placement placement;
    private final LoaderVariables variables;

    public Assembler(List<Content> context, Placement placement) {
        this(context, List.of(), placement, LoaderVariables.NONE);
    }

    /**
     * Every input gets all of {@code context}. {@code installed} holds the packages of {@code --with installed:ROOT},
     * among which {@link Siblings} chooses for each Debian package.
     */
    public Assembler(List<Content> context, List<Content> installed, Placement placement, LoaderVariables variables) {
        this.context = context;
        this.installed = installed;
        this.allContext = Stream.concat(context.stream(), installed.stream()).toList();
        this.placement = placement;
        this.variables = variables;
    }

    /**
     * The stream is lazy, because each tree holds a copy of its context. Context that could not be read becomes a
     * failed subject, so that a run cannot pass without it.
     */
    public Stream<PlacedInput> assemble(List<Content> inputs, List<String> libraryPath) {
        SitePackages wheels = new SitePackages(inputs, context, placement, variables.libraryPathAfter(libraryPath));
        CondaPackages condaPackages = new CondaPackages(inputs, context);
        Siblings debs = new Siblings(inputs, context, installed, files -> treeOf(files, placement));
        Set<String> parts = namesOfParts(inputs);
        Stream<Content> unreadContext = allContext.stream().filter(Content.Failed.class::isInstance);
        return Stream.concat(inputs.stream(), unreadContext).map(input -> {
            if (input instanceof Content.Packaged packaged) {
                SuppliedPackages supply = debs.supplyFor(packaged.deb());
                return ofPackage(packaged, supply, eachOnce(supply.packages()), parts);
            }
            if (input instanceof Content.Conda conda) {
                CondaPackages.Supply supply = condaPackages.supplyFor(conda);
                return ofFiles(conda, supply.packages(), supply.dependencies(), parts, null);
            }
            if (input instanceof Content.Unpackaged files) {
                Set<String> givenWith = files.isOneOfSeveral() ? parts : Set.of();
                return ofFiles(files, wheels.neighboursOf(files), Dependencies.NONE, givenWith, wheels.infoOf(files));
            }
            return ofFailure((Content.Failed) input);
        });
    }

    /** The inputs that make one product together, such as the packages of an upload. See {@link Subject#givenWith}. */
    private static Set<String> namesOfParts(List<Content> inputs) {
        Set<String> names = new HashSet<>();
        for (Content input : inputs) {
            if (input instanceof Content.Packaged packaged) {
                names.add(packaged.deb().name());
            } else if (input instanceof Content.Unpackaged files && files.isOneOfSeveral()) {
                names.add(files.name());
            }
        }
        return names;
    }

    /** For a package of an archive. It gets the packages of the context, less any other build of itself, before its supply. */
    public PlacedInput ofPackage(Content.Packaged packaged, SuppliedPackages supply, Set<String> givenWith) {
        List<DebPackage> around = Content.debsAmong(context);
        around.removeIf(each -> each.name().equals(packaged.deb().name()));
        around.addAll(supply.packages());
        return ofPackage(packaged, supply, eachOnce(around), givenWith);
    }

    private PlacedInput ofPackage(
            Content.Packaged packaged, SuppliedPackages supply, List<DebPackage> around, Set<String> givenWith) {
        DebPackage deb = packaged.deb();
        TreeBuilder builder = new TreeBuilder(/* anchored= */ true);
        mergeUsr(builder);
        installAsContext(around, deb.control()::isOfSameBuild, builder);
        context.forEach(each -> addUnpackagedContext(each, packaged, builder));
        install(deb, Origin.subject(deb.name()), builder);
        Pruned pruned = prune(builder);
        List<DebPackage> packages = new ArrayList<>(supply.packages());
        packages.add(0, deb);
        Surroundings surroundings = new Surroundings(
                builder.tree(),
                SubjectKind.PACKAGE,
                supply.dependencies(),
                HostArchitecture.named(deb.control().architecture()),
                runtimePackages(packages, new InstalledPackages(builder.tree())),
                variables.outsideImages(),
                null,
                null);
        Subject subject = Subject.of(deb.name(), deb.control().info(), surroundings, givenWith);
        return new PlacedInput(subject, pruned, packaged, List.of(new Image.Layer(deb.entries())));
    }

    /** By identity, as equals() would compare every file. */
    private static List<DebPackage> eachOnce(List<DebPackage> packages) {
        Set<DebPackage> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        List<DebPackage> once = new ArrayList<>(packages);
        once.removeIf(each -> !seen.add(each));
        return once;
    }

    private static void mergeUsr(TreeBuilder builder) {
        for (String name : MERGED_DIRECTORIES) {
            builder.install(Entry.symlink("/" + name, "usr/" + name), Origin.context("merged /usr"));
        }
    }

    private static void installAsContext(List<DebPackage> packages, Predicate<Stanza> isSibling, TreeBuilder builder) {
        Set<String> names = packages.stream().map(DebPackage::name).collect(Collectors.toSet());
        for (DebPackage deb : packages) {
            boolean hasAllDependencies = Relation.dependenciesOf(deb.control()).stream()
                    .allMatch(alternatives -> alternatives.stream().anyMatch(each -> names.contains(each.name())));
            Standing standing = hasAllDependencies ? Standing.WHOLE_CONTEXT : Standing.PARTIAL_CONTEXT;
            PackageInfo sibling = isSibling.test(deb.control()) ? deb.control().info() : null;
            install(deb, new Origin(deb.name(), deb.control().version(), null, standing, false, sibling), builder);
        }
    }

    private static void install(DebPackage deb, Origin origin, TreeBuilder builder) {
        deb.entries().forEach(entry -> builder.install(entry, origin));
        PostinstLinks.of(deb.postinst())
                .links()
                .forEach(link -> builder.install(link, Origin.ofPostinst(origin.name())));
    }

    public static PlacedInput ofFailure(Content.Failed failed) {
        PackageInfo info = failed.control() == null ? null : failed.control().info();
        ReadState state = new ReadState.Failed(failed.failure());
        return new PlacedInput(Subject.withoutFiles(failed.name(), failed.kind(), info, state), null);
    }

    /** {@code neighbours} are the wheels or conda packages that would be installed in the same place as the input. */
    private PlacedInput ofFiles(
            Content.Unpackaged input,
            List<Content> neighbours,
            Dependencies dependencies,
            Set<String> givenWith,
            Surroundings.@Nullable WheelInfo wheel) {
        List<Image.Layer> layers = placedLayers(input, placement);
        TreeBuilder builder = unpack(input, layers, placement);
        linkOwnPrefix(input, builder);
        if (!input.kind().isWholeSystem()
                && !allContext.isEmpty()
                && builder.tree().isAnchored()) {
            mergeUsr(builder);
        }
        List<DebPackage> debs = Content.debsAmong(allContext);
        installAsContext(debs, any -> false, builder);
        List<Content> others = new ArrayList<>(neighbours);
        others.addAll(context);
        if (wheel != null) {
            // Context never replaces a file, so the clashes go in before the files that they stand for.
            Clashes.among(others, placement).forEach(clash -> builder.install(clash, Origin.context("site-packages")));
        }
        others.forEach(each -> addUnpackagedContext(each, input, builder));
        Pruned pruned = prune(builder);
        InstalledPackages inTree = new InstalledPackages(builder.tree());
        List<PackageInfo> runtimePackages = runtimePackages(debs, inTree);
        runtimePackages.addAll(CondaPackages.infoOf(List.of(input)));
        runtimePackages.addAll(CondaPackages.infoOf(others));
        Surroundings surroundings = new Surroundings(
                builder.tree(),
                input.kind(),
                dependencies,
                HostArchitecture.named(input.architecture()),
                runtimePackages,
                variables.of(input, placement),
                input instanceof Content.Layered layered ? layered.image().launch() : null,
                wheel);
        Subject subject = Subject.of(input.name(), null, surroundings, givenWith);
        return new PlacedInput(
                subject.kind().isWholeSystem() ? inTree.splitOff(subject) : subject, pruned, input, layers);
    }

    /** An environment is used where it lies, unless --at says otherwise. A link keeps the paths of its files short. */
    private void linkOwnPrefix(Content.Unpackaged input, TreeBuilder builder) {
        if (placement.at() != null) {
            return;
        }
        for (String top : input.pathsOnDisk()) {
            for (String prefix : input.environmentPrefixes()) {
                builder.install(Entry.symlink(PosixPath.clean(top + prefix), prefix), Origin.OWN_PREFIX);
            }
        }
    }

    /** Moves a tree or a file below the directory of {@code --at}. Systems and their layers stay at the root. */
    private static List<Image.Layer> placedLayers(Content.Unpackaged input, Placement placement) {
        if (!input.kind().isMovable()) {
            return input.layers();
        }
        return input.layers().stream()
                .map(layer -> layer.with(placement.place(layer.entries())))
                .toList();
    }

    private static FileTree treeOf(Content.Unpackaged input, Placement placement) {
        return unpack(input, placedLayers(input, placement), placement).tree();
    }

    private static TreeBuilder unpack(Content.Unpackaged input, List<Image.Layer> layers, Placement placement) {
        boolean placeIsKnown = !input.kind().isMovable() || placement.at() != null;
        TreeBuilder builder = new TreeBuilder(placeIsKnown);
        if (input instanceof Content.OnDemand files) {
            String place = input.kind().isMovable() ? requireNonNullElse(placement.at(), "/") : "/";
            builder.readsOnDemand(files.directory()::readAll);
            builder.overlay(files.directory().top(), place, Origin.subject(input.name()));
        }
        for (Image.Layer layer : layers) {
            List<Entry> entries = layer.entries();
            Origin origin = new Origin(input.name(), null, layer.description(), Standing.JUDGED, false, null);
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

    /** Adds {@code content} to the tree of {@code subject}, unless it is a Debian package or could not be read. */
    private void addUnpackagedContext(Content content, Content subject, TreeBuilder builder) {
        if (!(content instanceof Content.Unpackaged files)) {
            return;
        }
        // The place of a wheel is known only beside another wheel, and likewise for conda.
        boolean sameInstaller = (files instanceof Content.Wheel && subject instanceof Content.Wheel)
                || (files instanceof Content.Conda && subject instanceof Content.Conda);
        boolean placeless = files.kind().isMovable() && !sameInstaller;
        FileTree tree = treeOf(files, Placement.AS_IS);
        // A tree that is laid out like a system stays at the root; any other shares the subject's place.
        if (placement.at() != null && !(placeless && isLaidOutLikeASystem(tree))) {
            tree = treeOf(files, placement);
        }
        boolean whole = files.kind().isWholeSystem() || files.kind() == SubjectKind.TREE;
        Standing standing = whole ? Standing.WHOLE_CONTEXT : Standing.PARTIAL_CONTEXT;
        Origin origin = new Origin(sameInstaller ? files.name() : "--with", null, null, standing, placeless, null);
        if (files instanceof Content.OnDemand onDemand) {
            builder.readsOnDemand(onDemand.directory()::readAll);
        }
        builder.overlay(tree.root(), "/", origin);
    }

    private static boolean isLaidOutLikeASystem(FileTree tree) {
        return Stream.of("usr", "opt", "etc")
                .flatMap(name -> tree.root().child(name).stream())
                .anyMatch(directory -> !directory.children().isEmpty());
    }

    /** The packages of HIP, ROCr and comgr, among those given and those that dpkg's database in the tree lists. */
    private static List<PackageInfo> runtimePackages(List<DebPackage> given, InstalledPackages inTree) {
        return Stream.concat(given.stream().map(DebPackage::control), inTree.listed().stream())
                .filter(Assembler::isRuntimePackage)
                .map(Stanza::info)
                .collect(Collectors.toCollection(ArrayList::new));
    }

    private static boolean isRuntimePackage(Stanza control) {
        Set<LibraryRole> roles = LibraryRole.ofPackage(control.packageName());
        return roles.contains(LibraryRole.RUNTIME) || roles.contains(LibraryRole.COMPILER);
    }

    private @Nullable Pruned prune(TreeBuilder builder) {
        return placement.without().isEmpty() ? null : placement.prune(builder);
    }
}
