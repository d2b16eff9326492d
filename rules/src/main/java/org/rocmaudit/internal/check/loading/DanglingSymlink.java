package org.rocmaudit.internal.check.loading;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.kernels.GpuFile;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Lookup;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.finding.Severity;
import org.rocmaudit.internal.model.subject.Subject;

/** A link on a load path or to a kernel file, or a directory link of a ROCm prefix, that leads nowhere. */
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
            if (file.isSymlink()
                    && (isPrefixLink(file, subject.tree())
                            || isLibraryLink(file, audit)
                            || GpuFile.isLinkToKernels(file))) {
                links.add(file);
            }
        }
        for (Node link : links) {
            if (isDangling(link, audit)) {
                report.accept(describe(link, subject));
            }
        }
        if (subject.kind() == SubjectKind.TREE) {
            // ld.so does not search for a tree's other library links, but a dlopen by path would fail on them.
            for (Node file : subject.files()) {
                if (file.isSymlink() && isNamedAsLibrary(file) && !links.contains(file) && isDangling(file, audit)) {
                    report.accept(describe(file, subject).withSeverity(Severity.WARNING));
                }
            }
        }
    }

    private static boolean isDangling(Node link, Audit audit) {
        return audit.subject().tree().resolve(link.path()).node() == null
                && link.origin().judged()
                && audit.assumptions().mustHoldTargetOf(link);
    }

    private Finding describe(Node link, Subject subject) {
        Lookup lookup = subject.tree().resolve(link.path());
        String absent = lookup.absent();
        Finding finding = finding(link, "leads nowhere")
                .causedBy(absent == null ? "a loop of links" : absent + " does not exist")
                .with("chain", lookup.describeBreak())
                .with("removed by", subject.tree().removals().get(absent));
        if (absent != null && subject.isDevelopmentPackage()) {
            String shipper = MissExplanation.describeShipper(PosixPath.name(absent), subject);
            return finding.fix("add a Depends on " + shipper + ", with (= ${binary:Version})");
        }
        return finding.fix(
                "ship what the link points to, or make it relative and keep its target inside the installation directory");
    }

    private static boolean isNamedAsLibrary(Node link) {
        String name = link.name();
        return name.startsWith("lib") && (name.endsWith(".so") || name.contains(".so."));
    }

    /** A link such as /opt/rocm/lib, or one at the top of a tree that may be a copy of such a prefix. */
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
