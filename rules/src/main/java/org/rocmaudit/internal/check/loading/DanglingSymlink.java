package org.rocmaudit.internal.check.loading;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Lookup;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.finding.Severity;
import org.rocmaudit.internal.model.subject.Subject;

/** A link on a load path, or a directory link of a ROCm prefix, that leads nowhere. */
public final class DanglingSymlink extends Rule implements Rule.AboutTheWholeInput {
    private static final Pattern PREFIX_LINK = Pattern.compile("/opt/rocm[^/]*(/[^/]+)?");

    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        Subject subject = audit.subject();

        Set<Node> links = new LinkedHashSet<>();
        audit.closures()
                .notFound()
                .flatMap(need -> audit.closures().loader().explain(need).stream())
                .filter(attempt -> attempt.lookup().brokenLink() != null)
                .forEach(attempt -> links.addAll(attempt.lookup().links()));
        for (Node file : subject.filesWithInstalled()) {
            if (file.isSymlink() && (isPrefixLink(file, subject.tree()) || isLibraryLink(file, audit))) {
                links.add(file);
            }
        }
        for (Node link : links) {
            dangling(link, audit).ifPresent(report);
        }
        // No loader looks there unasked, but whatever opens the library by its path fails.
        for (Node file : subject.kind() == SubjectKind.TREE ? subject.files() : List.<Node>of()) {
            if (file.isSymlink() && isNamedAsLibrary(file) && !links.contains(file)) {
                dangling(file, audit).ifPresent(finding -> report.accept(finding.withSeverity(Severity.WARNING)));
            }
        }
    }

    private Optional<Finding> dangling(Node link, Audit audit) {
        FileTree tree = audit.subject().tree();
        Lookup lookup = tree.resolve(link.path());
        if (lookup.node() != null
                || !link.origin().judged()
                || !audit.assumptions().mustHoldTargetOf(link)) {
            return Optional.empty();
        }
        String absent = lookup.absent();
        Finding finding = finding(link, "leads nowhere")
                .causedBy(absent == null ? "a loop of links" : absent + " does not exist")
                .with("chain", lookup.describeBreak());
        String removedBy = tree.removals().get(absent);
        return Optional.of((removedBy == null ? finding : finding.with("removed by", removedBy))
                .fix(
                        absent != null && audit.subject().isDevelopmentPackage()
                                ? "add a Depends on "
                                        + MissExplanation.shipper(
                                                audit.subject()
                                                        .surroundings()
                                                        .dependencies()
                                                        .listing()
                                                        .shippers()
                                                        .apply(PosixPath.name(absent)),
                                                PosixPath.name(absent))
                                        + ", with (= ${binary:Version})"
                                : "ship what the link points to, or make it relative and keep it inside the prefix"));
    }

    private static boolean isNamedAsLibrary(Node link) {
        String name = link.name();
        return name.startsWith("lib") && (name.endsWith(".so") || name.contains(".so."));
    }

    private static boolean isPrefixLink(Node link, FileTree tree) {
        boolean atTopOfCopy = !tree.isAnchored()
                && link.parent().isRoot()
                && requireNonNull(link.entry().link()).contains("rocm");
        return atTopOfCopy || PREFIX_LINK.matcher(link.path()).matches();
    }

    private static boolean isLibraryLink(Node link, Audit audit) {
        if (!isNamedAsLibrary(link)) {
            return false;
        }

        boolean inLibraryDirectory = audit.subject().kind() == SubjectKind.TREE
                ? link.parent().name().startsWith("lib")
                : link.path().startsWith("/opt/rocm");
        return inLibraryDirectory || audit.closures().loader().isSearched(link.parent());
    }
}
