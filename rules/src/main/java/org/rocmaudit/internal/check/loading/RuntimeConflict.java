package org.rocmaudit.internal.check.loading;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.load.GpuLinks;
import org.rocmaudit.internal.judge.load.Loading;
import org.rocmaudit.internal.judge.load.loader.Link;
import org.rocmaudit.internal.judge.load.loader.Loader;
import org.rocmaudit.internal.model.facts.Abi;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.finding.Severity;
import org.rocmaudit.internal.model.target.RuntimePart;

/** Two releases or copies of HIP, ROCr, comgr or LLVM that can meet in one process. */
public final class RuntimeConflict extends Rule {
    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        Map<Node, List<Link>> openedByHip = new HashMap<>();
        Set<Node> comgrs = new LinkedHashSet<>();
        for (Loading loading : audit.closures().loadings()) {
            Map<String, List<Link>> byTitle = new LinkedHashMap<>();
            for (Link link : atRunTime(loading, openedByHip, audit.closures().loader())) {
                List<Link> same = byTitle.computeIfAbsent(
                        GpuLinks.singleton(link.name()).orElseThrow(), title -> new ArrayList<>());
                if (same.stream().noneMatch(other -> mayBeOne(link, other))) {
                    same.add(link);
                }
            }
            String hip = RuntimePart.HIP.title();
            List<String> rivals = audit.runtimes().rivalHips(loading);
            byTitle.forEach((title, links) -> {
                if (links.size() > 1) {
                    Finding finding = ofProcess(
                            loading.binary(),
                            title,
                            links.stream()
                                    .map(link -> link.file() == null
                                            ? link.name()
                                            : link.file().path())
                                    .toList());
                    report.accept(
                            title.equals(hip) && !rivals.isEmpty() ? finding : finding.withSeverity(Severity.WARNING));
                }
            });
            if (!rivals.isEmpty() && byTitle.getOrDefault(hip, List.of()).size() < 2) {
                report.accept(ofProcess(loading.binary(), hip, rivals));
            }
            // comgr on its own is not in a process with anything.
            byTitle.getOrDefault(RuntimePart.COMGR.title(), List.of()).stream()
                    .flatMap(link -> Stream.ofNullable(link.file()))
                    .filter(comgr -> !comgr.equals(loading.binary()))
                    .forEach(comgrs::add);
        }
        belowRocmPath(comgrs, audit, report);
    }

    private Finding ofProcess(Node binary, String title, List<String> copies) {
        String names = copies.stream().sorted().collect(Collectors.joining(" and "));
        return finding(binary, "loads " + title + " more than once: " + names)
                .withDetail(title)
                .causedBy(title + " is loaded more than once: " + names)
                .fix("build everything in the process against one " + title);
    }

    /** The binary itself, what it links, and what HIP opens in turn. */
    private static Collection<Link> atRunTime(Loading loading, Map<Node, List<Link>> openedByHip, Loader loader) {
        Map<String, Link> byName = new LinkedHashMap<>();
        Node binary = loading.binary();
        if (GpuLinks.singleton(binary.name()).isPresent()) {
            byName.put(binary.name(), new Link(binary.name(), binary));
        }
        loading.gpu().runtimes().forEach(link -> byName.putIfAbsent(link.name(), link));
        for (Link link : List.copyOf(byName.values())) {
            if (link.file() != null && LibraryRole.is(RuntimePart.HIP, link.name())) {
                openedByHip
                        .computeIfAbsent(
                                link.file(),
                                hip -> loader.closureAtRunTime(hip, hip.path()).links().stream()
                                        .filter(each -> each.file() != null
                                                && GpuLinks.singleton(each.name())
                                                        .isPresent())
                                        .toList())
                        .forEach(opened -> byName.putIfAbsent(opened.name(), opened));
            }
        }
        return byName.values();
    }

    /** Of a library that was not supplied only the name is known, and libfoo.so may be a link to libfoo.so.6. */
    private static boolean mayBeOne(Link one, Link other) {
        if (one.file() != null && other.file() != null) {
            return one.file().isSameFile(other.file());
        }
        String first = PosixPath.name(one.name()) + ".";
        String second = PosixPath.name(other.name()) + ".";
        return first.startsWith(second) || second.startsWith(first);
    }

    /** Tools and libraries open comgr by its full path below ROCM_PATH, whatever is loaded already. */
    private void belowRocmPath(Set<Node> loaded, Audit audit, Consumer<Finding> report) {
        String prefix = audit.subject().surroundings().variables().getOrDefault("ROCM_PATH", "");
        FileTree tree = audit.subject().tree();
        List<Node> copies =
                tree
                        .find(prefix + "/lib")
                        .filter(any -> !prefix.isEmpty())
                        .map(Node::children)
                        .orElse(List.of())
                        .stream()
                        .filter(file -> LibraryRole.is(RuntimePart.COMGR, file.name()))
                        .flatMap(file ->
                                tree.find(file.path()).filter(real -> real.elf().isPresent()).stream())
                        .toList();
        for (Node comgr : loaded) {
            Abi abi = comgr.elf().orElseThrow().abi();
            if (copies.stream().noneMatch(comgr::isSameFile)) {
                copies.stream()
                        .filter(copy -> copy.elf().orElseThrow().abi().equals(abi))
                        .findFirst()
                        .ifPresent(
                                copy -> report.accept(
                                        finding(copy, "is a second comgr under ROCM_PATH, beside " + comgr)
                                                .withSeverity(Severity.WARNING)
                                                .fix(
                                                        "make it a link to the one that is loaded, or point ROCM_PATH at that one's prefix")));
            }
        }
    }
}
