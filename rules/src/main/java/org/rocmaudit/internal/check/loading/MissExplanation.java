package org.rocmaudit.internal.check.loading;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.load.loader.Attempt;
import org.rocmaudit.internal.judge.load.loader.LoadedObject;
import org.rocmaudit.internal.judge.load.loader.Need;
import org.rocmaudit.internal.judge.load.loader.Via;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.facts.Linkage;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.model.finding.Evidence;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.subject.Dependencies;
import org.rocmaudit.internal.model.subject.Subject;
import org.rocmaudit.internal.model.subject.Surroundings;
import org.rocmaudit.internal.model.text.Words;

/** Explains a failed search: who asked, each place tried, where the library really is and what would reach it. */
final class MissExplanation {
    private MissExplanation() {}

    static Finding addTo(Finding bare, Need need, Audit audit) {
        LoadedObject requester = need.requester();
        Finding finding =
                bare.withDetail(need.name()).with("loaded by", requester.loader() == null ? null : requester.chain());
        if (requester.elf().linkage().runpath() == null) {
            int shown = 0;
            for (LoadedObject at = requester.loader(); at != null && shown < Words.FIRST_FEW; at = at.loader()) {
                if (at.elf().linkage().runpath() != null) {
                    shown++;
                    finding = finding.with(
                            "RUNPATH",
                            at.node() + " has one, but that applies only to the libraries that it links directly");
                }
            }
        }
        return withRemedy(withPlaces(finding, audit.closures().loader().explain(need)), need, audit);
    }

    static Finding withPlaces(Finding bare, List<Attempt> tried) {
        List<Evidence> places = new ArrayList<>();
        boolean cacheHadEntry = tried.stream().anyMatch(attempt -> attempt.via() == Via.CACHE);
        List<String> defaults = new ArrayList<>();
        for (Attempt attempt : tried) {
            if (attempt.via() == Via.DEFAULTS && attempt.outcome() == Attempt.Outcome.ABSENT) {
                defaults.add(PosixPath.parent(attempt.path()));
            } else {
                places.add(new Evidence(attempt.via().label(), attempt.describe()));
            }
        }
        if (!defaults.isEmpty()) {
            if (!cacheHadEntry) {
                places.add(new Evidence("searched", "ld.so.cache"));
            }
            places.add(new Evidence("searched", "ld.so's default directories: " + String.join(", ", defaults)));
        }
        return bare.with(places);
    }

    private static Finding withRemedy(Finding finding, Need need, Audit audit) {
        Attempt end = need.lastAttempt();
        if (end != null && end.outcome().isFatal()) {
            return finding.fix("replace " + end.path() + " with the real library");
        }
        FileTree tree = audit.subject().tree();
        String name = PosixPath.name(need.name());
        Map.Entry<String, String> removal = tree.removals().entrySet().stream()
                .filter(each -> PosixPath.name(each.getKey()).startsWith(name))
                .min(Map.Entry.comparingByKey())
                .orElse(null);
        if (removal != null) {
            return finding.with("removed by", removal.getValue()).fix("do not remove " + removal.getKey());
        }
        LoadedObject requester = need.requester();
        List<Node> elsewhere =
                audit.closures().loader().librariesNamed(name, requester.elf().abi());
        if (elsewhere.isEmpty()) {
            return ofAbsent(finding, need, audit);
        }
        Node library = elsewhere.stream()
                .filter(node -> node.name().equals(name))
                .findFirst()
                .orElse(elsewhere.get(0));
        String remedy = library.name().equals(name)
                ? searchPathRemedy(requester, library, audit)
                : renamingRemedy(name, library, audit);
        return finding.with(Evidence.FOUND_AT, library.path()).fix(remedy);
    }

    /** A wheel cannot hold a link. */
    private static String renamingRemedy(String name, Node library, Audit audit) {
        return audit.subject().surroundings().wheel() != null
                        && library.origin().judged()
                ? "ship " + library + " under the name " + name
                : "add a link named " + name + " to " + library;
    }

    /** For a library that is nowhere in the input. */
    private static Finding ofAbsent(Finding bare, Need need, Audit audit) {
        Subject subject = audit.subject();
        String name = PosixPath.name(need.name());
        Finding finding = bare.withFirstFew(
                Evidence.SHIPPED_BY, subject.listing().shippers().apply(name));
        if (mayUseTheSystemsRocm(need, audit)) {
            return finding.fix("install ROCm in the environment; if it uses the system's ROCm, give that with --with,"
                    + " as in --with /opt/rocm or --with installed:/");
        }
        String remedy = subject.kind() == SubjectKind.TREE
                ? "ship " + name + ", or name it with --system-lib if the system provides it"
                : "install or depend on " + describeShipper(name, subject);
        List<String> releases = need.isLinked() ? otherReleases(need, audit) : List.of();
        return releases.isEmpty()
                ? finding.fix(remedy)
                : finding.withFirstFew("installed", releases)
                        .fix(remedy + "; or use a build of "
                                + need.requester().node().name() + " for the release that is there");
    }

    private static boolean mayUseTheSystemsRocm(Need need, Audit audit) {
        return LibraryRole.isRocm(need.name())
                && audit.subject().kind() == SubjectKind.TREE
                && audit.owners().environmentOf(need.requester().node()).isPresent()
                && audit.closures().loader().binariesNamed(LibraryRole::isRocm).isEmpty();
    }

    /** Such as "libfoo.so.1 in /usr/lib", where libfoo.so.2 is needed. */
    private static List<String> otherReleases(Need need, Audit audit) {
        return audit
                .closures()
                .loader()
                .librariesWithStem(
                        LibraryRole.stem(need.name()), need.requester().elf().abi())
                .stream()
                .filter(Node::isFile)
                .map(library ->
                        library.sonameOrName() + " in " + library.parent().path())
                .distinct()
                .toList();
    }

    private static String searchPathRemedy(LoadedObject requester, Node library, Audit audit) {
        Surroundings around = audit.subject().surroundings();
        Optional<Node> environment = audit.owners().environmentOf(requester.node());
        // An environment can lie anywhere, so no relative path leads from it into the system.
        boolean leavesEnvironment = around.wheel() != null
                ? !library.origin().judged() && !library.origin().name().endsWith(".whl")
                : environment.isPresent()
                        && !audit.owners().environmentOf(library).equals(environment);
        if (leavesEnvironment) {
            return "add " + library.parent() + " to LD_LIBRARY_PATH or to ld.so.conf, or ship " + library.name()
                    + " in the package";
        }
        FileTree tree = audit.subject().tree();
        String origin = tree.find(requester.origin()).map(Node::path).orElse(requester.origin());
        String entry = PosixPath.fromOrigin(
                tree.asInstalled(origin), tree.asInstalled(library.parent().path()));
        Linkage linkage = requester.elf().linkage();
        String tag = linkage.searchPath().isEmpty() ? "RUNPATH" : linkage.searchTag();
        boolean placeMatters =
                !tree.isAnchored() && linkage.searchPath().stream().anyMatch(each -> each.startsWith("/"));
        return "add " + entry + " to the " + tag + " of " + requester.node().name()
                + (placeMatters ? ", or say with --at where the tree will live" : "");
    }

    /** Names the package if only one ships the library.  */
    static String describeShipper(String name, Subject subject) {
        List<Dependencies.Shipper> shippers = subject.listing().shippers().apply(name);
        return shippers.size() == 1
                ? shippers.get(0).packageName() + ", which ships " + name
                : "the package that ships " + name;
    }
}
