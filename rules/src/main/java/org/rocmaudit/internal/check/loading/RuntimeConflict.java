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
import org.rocmaudit.internal.model.subject.Subject;
import org.rocmaudit.internal.model.target.RuntimePart;

/** Two releases or copies of HIP, ROCr, comgr or LLVM that can meet in one process. */
public final class RuntimeConflict extends Rule {
    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        Map<Node, List<Link>> openedByHip = new HashMap<>();
        Set<Node> comgrs = new LinkedHashSet<>();
        for (Loading loading : audit.closures().loadings()) {
            Map<String, List<Link>> copies = copiesByTitle(
                    atRunTime(loading, openedByHip, audit.closures().loader()));
            checkProcess(loading.binary(), copies, audit.runtimes().rivalHips(loading), report);
            for (Link comgr : copies.getOrDefault(RuntimePart.COMGR.title(), List.of())) {
                // comgr on its own is not in a process with anything.
                if (comgr.file() != null && !comgr.file().equals(loading.binary())) {
                    comgrs.add(comgr.file());
                }
            }
        }
        checkRocmPath(comgrs, audit.subject(), report);
    }

    /** The distinct copies of each library, under a title such as "HIP". */
    private static Map<String, List<Link>> copiesByTitle(Collection<Link> links) {
        Map<String, List<Link>> byTitle = new LinkedHashMap<>();
        for (Link link : links) {
            List<Link> copies = byTitle.computeIfAbsent(
                    GpuLinks.singletonTitle(link.name()).orElseThrow(), title -> new ArrayList<>());
            if (copies.stream().noneMatch(other -> mayBeSameFile(link, other))) {
                copies.add(link);
            }
        }
        return byTitle;
    }

    /** Only two major releases of HIP are an error. Any other pair of copies is a warning. */
    private void checkProcess(
            Node binary, Map<String, List<Link>> copies, List<String> rivalHips, Consumer<Finding> report) {
        String hip = RuntimePart.HIP.title();
        copies.forEach((title, links) -> {
            if (links.size() > 1) {
                List<String> names = links.stream()
                        .map(link ->
                                link.file() == null ? link.name() : link.file().path())
                        .toList();
                Finding finding = ofProcess(binary, title, names);
                report.accept(
                        title.equals(hip) && !rivalHips.isEmpty() ? finding : finding.withSeverity(Severity.WARNING));
            }
        });
        // A rival may also come with a plug-in, which is not among the copies.
        if (!rivalHips.isEmpty() && copies.getOrDefault(hip, List.of()).size() < 2) {
            report.accept(ofProcess(binary, hip, rivalHips));
        }
    }

    private Finding ofProcess(Node binary, String title, List<String> copies) {
        String names = copies.stream().sorted().collect(Collectors.joining(" and "));
        return finding(binary, "loads " + title + " more than once: " + names)
                .withDetail(title)
                .causedBy(title + " is loaded more than once: " + names)
                .fix("build everything in the process against one " + title);
    }

    /** The runtime libraries in a process: the binary if it is one, those that it links, and those that HIP opens. */
    static Collection<Link> atRunTime(Loading loading, Map<Node, List<Link>> openedByHip, Loader loader) {
        Map<String, Link> byName = new LinkedHashMap<>();
        Node binary = loading.binary();
        if (GpuLinks.singletonTitle(binary.name()).isPresent()) {
            byName.put(binary.name(), new Link(binary.name(), binary));
        }
        loading.gpu().runtimes().forEach(link -> byName.putIfAbsent(link.name(), link));
        for (Link link : List.copyOf(byName.values())) {
            if (link.file() != null && LibraryRole.is(RuntimePart.HIP, link.name())) {
                for (Link opened : openedByHip.computeIfAbsent(link.file(), hip -> runtimesOpenedBy(hip, loader))) {
                    byName.putIfAbsent(opened.name(), opened);
                }
            }
        }
        return byName.values();
    }

    private static List<Link> runtimesOpenedBy(Node hip, Loader loader) {
        return loader.closureAtRunTime(hip, hip.path()).links().stream()
                .filter(link -> link.file() != null
                        && GpuLinks.singletonTitle(link.name()).isPresent())
                .toList();
    }

    /** Of a library that was not supplied only the name is known, and libfoo.so may be a link to libfoo.so.6. */
    private static boolean mayBeSameFile(Link one, Link other) {
        if (one.file() != null && other.file() != null) {
            return one.file().isSameFile(other.file());
        }
        String first = PosixPath.name(one.name()) + ".";
        String second = PosixPath.name(other.name()) + ".";
        return first.startsWith(second) || second.startsWith(first);
    }

    /** Tools and libraries open comgr by its full path below ROCM_PATH, whatever is loaded already. */
    private void checkRocmPath(Set<Node> loaded, Subject subject, Consumer<Finding> report) {
        String prefix = subject.surroundings().variables().getOrDefault("ROCM_PATH", "");
        if (prefix.isEmpty()) {
            return;
        }
        FileTree tree = subject.tree();
        List<Node> copies = tree.find(prefix + "/lib").map(Node::children).orElse(List.of()).stream()
                .filter(file -> LibraryRole.is(RuntimePart.COMGR, file.name()))
                .flatMap(file -> tree.find(file.path()).stream())
                .filter(file -> file.elf().isPresent())
                .toList();
        for (Node comgr : loaded) {
            Abi abi = comgr.elf().orElseThrow().abi();
            Node rival = copies.stream()
                    .filter(copy -> copy.elf().orElseThrow().abi().equals(abi))
                    .findFirst()
                    .orElse(null);
            if (rival != null && copies.stream().noneMatch(comgr::isSameFile)) {
                report.accept(finding(rival, "is a second comgr under ROCM_PATH, beside " + comgr)
                        .withSeverity(Severity.WARNING)
                        .fix("make it a link to the one that is loaded, or point ROCM_PATH at that one's prefix"));
            }
        }
    }
}
