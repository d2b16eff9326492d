package org.rocmaudit.internal.slim.extract;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.input.Placement;
import org.rocmaudit.internal.input.place.Ownership;
import org.rocmaudit.internal.judge.Judge;
import org.rocmaudit.internal.judge.kernels.SystemView;
import org.rocmaudit.internal.judge.load.EntryPoint;
import org.rocmaudit.internal.judge.load.Interpreters;
import org.rocmaudit.internal.model.facts.CachedLibrary;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.EntryType;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Lookup;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.Origin;
import org.rocmaudit.internal.model.facts.PackageInfo;
import org.rocmaudit.internal.model.facts.TreeBuilder;
import org.rocmaudit.internal.model.subject.Subject;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.slim.needs.NeededFiles;
import org.rocmaudit.internal.slim.write.Destination;
import org.rocmaudit.internal.support.Names;

/** Chooses the files of an input that {@code extract} takes, and generates the few that it adds. */
final class ChosenFiles {
    private static final String STATUS = "/var/lib/dpkg/status";

    private final Subject subject;
    private final SystemView system;
    private final FileTree tree;
    private final @Nullable Prefix prefix;
    private final List<String> notes;
    private final List<String> faults = new ArrayList<>();
    private final Set<Node> nodes = new HashSet<>();
    private final Map<Node, String> newLinkTargets = new HashMap<>();
    private final SortedMap<String, Generated> generated = new TreeMap<>();

    /** A file that is not copied from the input: the ld.so.cache, or a package's record in status.d. */
    @SuppressWarnings("ArrayRecordComponent")
    record Generated(byte[] content, FileFacts facts) {}

    /** Remarks for the user are added to {@code notes}. */
    ChosenFiles(Subject input, Judge judge, ExtractOptions options, Placement placement, List<String> notes) {
        this.notes = notes;
        subject = judge.audit().subject();
        system = judge.system();
        tree = subject.tree();
        prefix = options.prefix() == null ? null : Prefix.at(options.prefix(), subject);
        NeededFiles needed = new NeededFiles(system, options.gpus()).addEntries();
        if (!system.hasEntryPoints()) {
            nodes.addAll(tree.root().descendants());
            nodes.removeAll(NeededFiles.forOtherTargets(system, options.gpus()));
        }
        for (EntryPoint entry : system.loading().entries()) {
            if (entry.named() && isOutsidePrefix(entry.file()) && !isInterpreter(entry)) {
                throw new UsageException("the entry " + entry.path() + " is not in --prefix " + options.prefix()
                        + "; name a program below that directory, or leave out --prefix");
            }
        }
        if (options.form() == Destination.Form.IMAGE && prefix == null) {
            faults.addAll(new ImageNeeds(input, judge, needed).add(notes));
        }
        nodes.addAll(needed.nodes());
        nodes.removeIf(this::isOutsidePrefix);
        options.kept().forEach(glob -> keep(placement.kept(glob, tree), needed));
        if (prefix != null) {
            newLinkTargets.putAll(prefix.makeSelfContained(nodes, notes));
            addNeedsOfOutsideLibraries();
        } else if (needed.needsCache()) {
            addWithNeeds("/etc/ld.so.conf");
            addWithNeeds("/etc/ld.so.conf.d");
        }
        dropWhatCannotBeCopied();
        if (nodes.stream().allMatch(Node::isDirectory)) {
            throw new UsageException("nothing of " + subject.name() + " is left to extract");
        }
        addProvenance();
        dropWhatCannotBeCopied();
        dropOrphanedLinks();
        for (Node node : List.copyOf(nodes)) {
            Node above = node.parent();
            while (!above.isRoot() && nodes.add(above)) {
                above = above.parent();
            }
        }
        rewriteCache();
    }

    private boolean isOutsidePrefix(Node node) {
        return prefix != null && !prefix.holds(node);
    }

    private boolean isChosen(String path) {
        return tree.find(path).filter(nodes::contains).isPresent();
    }

    private boolean isInterpreter(EntryPoint entry) {
        return system.loading().entries().stream()
                .anyMatch(script ->
                        Interpreters.of(script.file(), subject.surroundings()).contains(entry.path()));
    }

    /** A link may bring in a library from another prefix. What that needs is taken too, unless any system has it. */
    private void addNeedsOfOutsideLibraries() {
        NeededFiles needed = new NeededFiles(system, List.of());
        for (Node node : nodes) {
            if (node.elf().isPresent() && isOutsidePrefix(node)) {
                needed.add(node.path());
            }
        }
        needed.nodes().stream().filter(node -> !isSystemPath(node.path())).forEach(nodes::add);
    }

    private static boolean isSystemPath(String path) {
        return path.matches("(?s)/(usr|etc|lib[^/]*)(/.*)?") && !path.startsWith("/usr/local/");
    }

    /** The matches of --keep are taken whichever GPU they are for, with all that they need. */
    private void keep(List<Node> matches, NeededFiles needed) {
        for (Node node : matches) {
            needed.add(node.path());
            nodes.add(node);
            nodes.addAll(node.descendants());
        }
        needed.nodes().stream().filter(node -> !isOutsidePrefix(node)).forEach(nodes::add);
    }

    private void addWithNeeds(String path) {
        nodes.addAll(new NeededFiles(system, List.of()).add(path).nodes());
    }

    private void dropWhatCannotBeCopied() {

        nodes.removeIf(node -> node.isRoot()
                || !isOwn(node)
                || isSocket(node)
                || node.entry().whyUnopened().filter(why -> !why.hidesContent()).isPresent());
    }

    /** The links that a package's postinst makes count too, since nobody runs that script in the result. */
    private boolean isOwn(Node node) {
        return node.origin().judged()
                || (subject.kind().isPackage() && node.origin().equals(Origin.ofPostinst(subject.name())));
    }

    /** Only the process that listens on a socket can make it. */
    private static boolean isSocket(Node node) {
        return node.entry().type() == EntryType.SPECIAL
                && node.entry().metadata().device() == null;
    }

    /** Adds the package records and licences that tell the recipient what is in the result, and under which terms. */
    private void addProvenance() {
        if (subject.kind().isWholeSystem() && prefix == null) {
            // Trivy tells Debian by debian_version alone, Ubuntu by lsb-release, and others by a file of their own.
            for (Node file : tree.childrenOf("/etc")) {
                if (file.name().endsWith("-release") || file.name().equals("debian_version")) {
                    addWithNeeds(file.path());
                }
            }
            addWithNeeds("/usr/lib/os-release");
            addWithNeeds("/usr/share/common-licenses");
        }
        if (subject.surroundings().wheel() != null) {
            tree.root().children().stream()
                    .filter(node -> node.name().endsWith(".dist-info"))
                    .forEach(node -> addWithNeeds(node.path()));
        }
        Ownership ownership = new Ownership(subject, nodes);
        SortedMap<String, PackageInfo> owners = new TreeMap<>();
        for (Node node : nodes) {
            ownership.of(node).ifPresent(owner -> owners.put(owner.name() + ":" + owner.architecture(), owner));
        }
        owners.values().forEach(owner -> addWithNeeds("/usr/share/doc/" + owner.name() + "/copyright"));
        if (!isChosen(STATUS)) {
            owners.values().forEach(this::addStatusFile);
        }
    }

    private void addStatusFile(PackageInfo owner) {
        String path = STATUS + ".d/" + owner.name().replace('/', '_').replaceFirst("^\\.", "_");
        if (isChosen(path)) {
            return;
        }
        if (generated.containsKey(path)) {
            path += ":" + owner.architecture().replace('/', '_');
        }
        String text = DpkgRecords.statusFile(owner);
        generated.put(path, new Generated(Names.encode(text), FileFacts.ofText(text)));
    }

    /** Drops links to pruned files. A link that never led anywhere stays, as it may work on the running system. */
    private void dropOrphanedLinks() {
        List<Node> orphans = nodes.stream()
                .filter(node -> node.isSymlink() && !newLinkTargets.containsKey(node) && isOrphaned(node))
                .toList();
        orphans.forEach(nodes::remove);
        if (!orphans.isEmpty()) {
            notes.add("left out these links, as their targets were left out: "
                    + Words.firstFew(orphans.stream().map(Node::path).sorted().toList()));
        }
    }

    private boolean isOrphaned(Node link) {
        Lookup lookup = tree.resolve(link.path());
        Node target = lookup.node();
        return target == null
                ? tree.wasPruned(lookup.absent())
                : target.isFile() && target.origin().judged() && !nodes.contains(target);
    }

    /** Cuts the input's ld.so.cache down to the chosen libraries. That keeps its order, which ld.so relies on. */
    private void rewriteCache() {
        Node cache = tree.find(FileFacts.LOADER_CACHE).orElse(null);
        if (cache == null
                || cache.facts().loaderCache().isEmpty()
                || prefix != null
                || !subject.kind().isWholeSystem()) {
            return;
        }
        List<CachedLibrary> listed = cache.facts().loaderCache();
        List<CachedLibrary> left = listed.stream()
                .filter(library -> !wasLeftOut(tree.resolve(library.path())))
                .toList();
        if (left.size() < listed.size() || !nodes.contains(cache)) {
            tree.findEntry(FileFacts.LOADER_CACHE).ifPresent(nodes::remove);
            boolean bigEndian = left.stream()
                    .flatMap(library -> tree.find(library.path()).flatMap(Node::elf).stream())
                    .anyMatch(elf -> elf.abi().bigEndian());
            generated.put(
                    FileFacts.LOADER_CACHE,
                    new Generated(LoaderCacheFile.of(left, bigEndian), FileFacts.ofLoaderCache(left)));
        }
    }

    /** An entry that was stale in the input stays, so that a copy of everything has the same cache. */
    private boolean wasLeftOut(Lookup lookup) {
        return lookup.node() == null
                ? tree.wasPruned(lookup.absent()) || system.hasEntryPoints()
                : !nodes.contains(lookup.node()) || !nodes.containsAll(lookup.links());
    }

    /** The result as a tree to judge, with what it may rely on: the context, and for a prefix the system around it. */
    FileTree asTree(Map<Node, FileFacts> rewritten) {
        TreeBuilder builder = TreeBuilder.copyOf(
                tree,
                nodes,
                // The copy of an environment must not lean on the original.
                node -> !node.origin().equals(Origin.OWN_PREFIX)
                        && (!node.origin().judged() || isOfReceivingSystem(node)),
                "the extract");
        Origin origin = Origin.subject(subject.name());
        rewritten.forEach(
                (file, facts) -> builder.replace(file.entry().withFacts(facts).movedTo(file.path()), file.origin()));
        newLinkTargets.forEach((link, target) -> builder.replace(Entry.symlink(link.path(), target), origin));
        generated.forEach(
                (path, file) -> builder.replace(Entry.file(path, file.content().length, file.facts()), origin));
        return builder.tree();
    }

    /** The system that receives the prefix is taken to be like the input, except that ld.so.conf does not name it. */
    private boolean isOfReceivingSystem(Node node) {
        return isOutsidePrefix(node) && !node.path().startsWith("/etc/ld.so.");
    }

    /** What the image's configuration needs and cannot have. */
    List<String> faults() {
        return faults;
    }

    Set<Node> nodes() {
        return nodes;
    }

    List<Node> matching(Predicate<Node> test) {
        return nodes.stream()
                .filter(test)
                .sorted(Comparator.comparing(Node::path))
                .toList();
    }

    /** Null if the link keeps its text. */
    @Nullable
    String newTargetOf(Node link) {
        return newLinkTargets.get(link);
    }

    SortedMap<String, Generated> generated() {
        return generated;
    }
}
