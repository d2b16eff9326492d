package org.rocmaudit.internal.slim.extract;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.input.Placement;
import org.rocmaudit.internal.input.place.Ownership;
import org.rocmaudit.internal.judge.Judge;
import org.rocmaudit.internal.judge.load.EntryPoint;
import org.rocmaudit.internal.judge.load.Interpreters;
import org.rocmaudit.internal.judge.start.Account;
import org.rocmaudit.internal.model.facts.CachedLibrary;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.EntryType;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Launch;
import org.rocmaudit.internal.model.facts.Lookup;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.Origin;
import org.rocmaudit.internal.model.facts.PackageInfo;
import org.rocmaudit.internal.model.facts.TreeBuilder;
import org.rocmaudit.internal.model.subject.Surroundings;
import org.rocmaudit.internal.model.text.Glob;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.slim.needs.NeededFiles;
import org.rocmaudit.internal.slim.write.Destination;
import org.rocmaudit.internal.support.Names;

/** The nodes of a subject's tree that an extract takes, and what it adds or rewrites. */
final class ChosenFiles {
    private static final String CACHE = "/etc/ld.so.cache";
    private static final String STATUS = "/var/lib/dpkg/status";

    private final Judge judge;
    private final FileTree tree;
    private final Placement placement;
    private final Set<Node> nodes = new HashSet<>();
    private final Map<Node, String> relinked = new HashMap<>();
    private final SortedMap<String, Made> made = new TreeMap<>();
    private final List<String> notes = new ArrayList<>();
    private final @Nullable Prefix prefix;

    /** A file that the extract writes itself. */
    @SuppressWarnings("ArrayRecordComponent")
    record Made(byte[] content, FileFacts facts) {}

    ChosenFiles(Judge judge, ExtractOptions choice, Placement placement) {
        this.judge = judge;
        this.tree = judge.audit().subject().tree();
        this.placement = placement;
        this.prefix = choice.prefix() == null
                ? null
                : Prefix.at(choice.prefix(), judge.audit().subject());
        NeededFiles needed = new NeededFiles(judge.system(), choice.gpus()).addEntries();
        if (!judge.system().hasEntryPoints()) {
            Set<Node> others = NeededFiles.forOtherTargets(judge.system(), choice.gpus());
            tree.root().descendants().stream()
                    .filter(node -> !others.contains(node))
                    .forEach(nodes::add);
        }
        for (EntryPoint entry : judge.system().loading().entries()) {
            if (prefix != null && entry.named() && !prefix.holds(entry.file()) && !isInterpreter(entry)) {
                throw new UsageException("the entry " + entry.path() + " is not in --prefix " + choice.prefix());
            }
        }
        if (choice.form() == Destination.Form.IMAGE && prefix == null) {
            addWhatStartsIt(needed);
        }
        nodes.addAll(needed.nodes());
        nodes.removeIf(node -> prefix != null && !prefix.holds(node));
        choice.kept().forEach(glob -> keep(glob, needed));
        if (prefix != null) {
            relinked.putAll(prefix.makeSelfContained(nodes, notes));
            addNeighboursOfOutsiders(prefix);
        } else if (needed.needsCache()) {
            addWhole("/etc/ld.so.conf");
            addWhole("/etc/ld.so.conf.d");
        }
        dropWhatCannotBeCopied();
        if (nodes.stream().allMatch(Node::isDirectory)) {
            throw new UsageException("nothing of " + judge.audit().subject().name() + " is left to extract");
        }
        addProvenance();
        dropWhatCannotBeCopied();
        dropOrphanedLinks();
        for (Node node : List.copyOf(nodes)) {
            for (Node above = node.parent(); !above.isRoot() && nodes.add(above); ) {
                above = above.parent();
            }
        }
        rewriteCache();
    }

    /** The new image has the configuration of its source, so it needs all that this names. */
    private void addWhatStartsIt(NeededFiles needed) {
        Surroundings surroundings = judge.audit().subject().surroundings();
        Launch launch = surroundings.launch();
        if (launch == null) {
            return;
        }
        Stream.concat(Stream.of(launch.workingDirectory()), launch.volumes().stream())
                .forEach(needed::addDirectory);
        if (!launch.user().isEmpty()) {
            needed.add("/etc/passwd").add("/etc/group");
            Account.homeOf(launch.user(), tree).ifPresent(needed::addDirectory);
        }
        // An argument may be the program that a shell or an init starts, or a file that it reads.
        List<String> words = launch.command().stream()
                .flatMap(word -> Words.split(word).stream())
                .toList();
        for (int i = 0; i < words.size(); i++) {
            if (i == 0
                    || words.get(i).contains("/")
                    || Set.of("exec", "--", "-c").contains(words.get(i - 1))
                    || words.get(i - 1).endsWith("env")) {
                Interpreters.placesOf(words.get(i), surroundings).stream()
                        .filter(path -> tree.find(path).filter(Node::isFile).isPresent())
                        .findFirst()
                        .ifPresent(needed::add);
            }
        }
    }

    private boolean isInterpreter(EntryPoint entry) {
        return judge.system().loading().entries().stream()
                .anyMatch(script -> Interpreters.of(
                                script.file(), judge.audit().subject().surroundings())
                        .contains(entry.path()));
    }

    /** A library that a link has brought in from another prefix needs more from there, which no system has. */
    private void addNeighboursOfOutsiders(Prefix taken) {
        NeededFiles needed = new NeededFiles(judge.system(), List.of());
        nodes.stream()
                .filter(node -> node.elf().isPresent() && !taken.holds(node))
                .forEach(node -> needed.add(node.path()));
        needed.nodes().stream()
                .filter(node -> !node.path().matches("(?s)/(usr|etc|lib[^/]*)(/.*)?")
                        || node.path().startsWith("/usr/local/"))
                .forEach(nodes::add);
    }

    /** What matches is taken whatever its target, and brings what it needs. */
    private void keep(Glob glob, NeededFiles needed) {
        for (Node node : placement.kept(glob, tree)) {
            needed.add(node.path());
            nodes.add(node);
            nodes.addAll(node.descendants());
        }
        needed.nodes().stream()
                .filter(node -> prefix == null || prefix.holds(node))
                .forEach(nodes::add);
    }

    private void addWhole(String path) {
        nodes.addAll(new NeededFiles(judge.system(), List.of()).add(path).nodes());
    }

    private void dropWhatCannotBeCopied() {
        List<String> special = nodes.stream()
                .filter(node -> node.origin().judged() && node.entry().type() == EntryType.SPECIAL)
                .map(Node::path)
                .sorted()
                .toList();
        if (!special.isEmpty()) {
            notes.add("skipped devices, pipes and sockets: " + Words.firstFew(special));
        }
        nodes.removeIf(node -> node.isRoot()
                || !node.origin().judged()
                || node.entry().type() == EntryType.SPECIAL
                || node.entry().whyUnopened().filter(why -> !why.isArchive()).isPresent());
    }

    /** Whoever gets the result must be able to tell what is in it, and under which terms. */
    private void addProvenance() {
        Ownership ownership = new Ownership(judge.audit().subject());
        if (judge.audit().subject().kind().isWholeSystem() && prefix == null) {
            addWhole("/etc/os-release");
            addWhole("/usr/share/common-licenses");
        }
        if (judge.audit().subject().surroundings().wheel() != null) {
            tree.root().children().stream()
                    .filter(node -> node.name().endsWith(".dist-info"))
                    .forEach(node -> addWhole(node.path()));
        }
        SortedMap<String, PackageInfo> packages = new TreeMap<>();
        nodes.forEach(node -> ownership
                .of(node)
                .ifPresent(control -> packages.put(control.name() + ":" + control.architecture(), control)));
        packages.values().forEach(control -> addWhole("/usr/share/doc/" + control.name() + "/copyright"));
        if (tree.find(STATUS).filter(nodes::contains).isEmpty()) {
            packages.forEach((nameAndArchitecture, control) -> {
                String plain = STATUS + ".d/" + control.name().replace('/', '_').replaceFirst("^\\.", "_");
                String text = StatusFile.of(control);
                if (tree.find(plain).filter(nodes::contains).isEmpty()) {
                    made.put(
                            made.containsKey(plain)
                                    ? plain + ":" + control.architecture().replace('/', '_')
                                    : plain,
                            new Made(Names.encode(text), FileFacts.ofText(text)));
                }
            });
        }
    }

    /** A link whose file was pruned goes with it. One that never led anywhere may be meant for the running system. */
    private void dropOrphanedLinks() {
        List<Node> orphans = nodes.stream()
                .filter(node -> node.isSymlink() && !relinked.containsKey(node) && isOrphaned(node))
                .toList();
        orphans.forEach(nodes::remove);
        if (!orphans.isEmpty()) {
            notes.add("left out links to pruned files: "
                    + Words.firstFew(orphans.stream().map(Node::path).sorted().toList()));
        }
    }

    private boolean isOrphaned(Node link) {
        Lookup lookup = tree.resolve(link.path());
        Node target = lookup.node();
        return target == null
                ? tree.removals().getOrDefault(lookup.absent(), "").startsWith(Placement.PRUNED_BY)
                : target.isFile() && target.origin().judged() && !nodes.contains(target);
    }

    /** The source's cache, less the libraries that are gone. Its order, which ld.so relies on, thus stays right. */
    private void rewriteCache() {
        Node cache = tree.find(CACHE).orElse(null);
        if (cache == null
                || cache.facts().loaderCache().isEmpty()
                || prefix != null
                || !judge.audit().subject().kind().isWholeSystem()) {
            return;
        }
        List<CachedLibrary> listed = cache.facts().loaderCache();
        List<CachedLibrary> left = listed.stream()
                .filter(library -> isKept(tree.resolve(library.path())))
                .toList();
        if (left.size() < listed.size() || !nodes.contains(cache)) {
            tree.findEntry(CACHE).ifPresent(nodes::remove);
            boolean bigEndian = left.stream()
                    .flatMap(library -> tree.find(library.path()).flatMap(Node::elf).stream())
                    .anyMatch(elf -> elf.abi().bigEndian());
            made.put(CACHE, new Made(LoaderCacheFile.of(left, bigEndian), FileFacts.ofLoaderCache(left)));
        }
    }

    private boolean isKept(Lookup lookup) {
        return lookup.node() != null && nodes.contains(lookup.node()) && nodes.containsAll(lookup.links());
    }

    /** The result as a tree, within what it may count on: the context, and for a prefix the system around it. */
    FileTree result(Map<Node, FileFacts> rewritten) {
        TreeBuilder builder = TreeBuilder.copyOf(
                tree, node -> nodes.contains(node) || !node.origin().judged() || isAroundPrefix(node), "the extract");
        Origin origin = Origin.subject(judge.audit().subject().name());
        rewritten.forEach(
                (file, facts) -> builder.replace(file.entry().withFacts(facts).movedTo(file.path()), file.origin()));
        relinked.forEach((link, target) -> builder.replace(Entry.symlink(link.path(), target), origin));
        made.forEach((path, file) -> builder.replace(Entry.file(path, file.content().length, file.facts()), origin));
        return builder.tree();
    }

    /** The other system is not told about the prefix, as this one was. */
    private boolean isAroundPrefix(Node node) {
        return prefix != null && !prefix.holds(node) && !node.path().startsWith("/etc/ld.so.");
    }

    Set<Node> nodes() {
        return nodes;
    }

    String targetOf(Node link) {
        return relinked.getOrDefault(link, Objects.requireNonNull(link.entry().link()));
    }

    SortedMap<String, Made> made() {
        return made;
    }

    List<String> notes() {
        return notes;
    }
}
