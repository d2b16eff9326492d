package org.rocmaudit.internal.check.loading;

import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Linkage;
import org.rocmaudit.internal.model.facts.Lookup;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.Origin;
import org.rocmaudit.internal.model.finding.Finding;

/** A search path entry that lets whoever controls some directory choose the library. */
public final class RpathUnsafe extends Rule {

    private static final Pattern BUILD_DIRECTORY = Pattern.compile(
            "^/(tmp|var/tmp|dev/shm|home|root|builds|builddir|__w|workspace)(/|$)|/(_?build|debian/tmp|\\.libs|obj-[^/]+-linux-[^/]+)(/|$)");

    static Optional<String> fault(String entry, FileTree tree) {
        if (entry.isEmpty()) {
            return Optional.of("an empty entry, which means the working directory");
        }
        if (entry.startsWith("$ORIGIN") || entry.startsWith("${ORIGIN}")) {
            return Optional.empty();
        }
        if (!entry.startsWith("/")) {
            return Optional.of("'" + entry + "', which is relative to the working directory");
        }
        // Software that really lives in such a place, as under /home in an image, is not left over from a build.
        boolean leftOver = BUILD_DIRECTORY.matcher(entry).find() && !isInInput(tree.resolve(entry));
        return leftOver ? Optional.of("the build directory " + entry) : Optional.empty();
    }

    /** An environment's own prefix belongs to it, but the directories above that do not. */
    private static boolean isInInput(Lookup lookup) {
        Node found = lookup.node();
        return lookup.passesOwnPrefix()
                || (found != null && found.isDirectory() && !found.origin().equals(Origin.OWN_PREFIX));
    }

    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        for (Node binary : audit.closures().binaries()) {
            Linkage linkage = binary.elf().orElseThrow().linkage();
            for (String entry : linkage.searchPath()) {
                fault(entry, audit.subject().tree())
                        .ifPresent(fault -> report.accept(finding(binary, linkage.searchTag() + " has " + fault)
                                .withDetail(entry)
                                .fix("remove the entry, or write it as a path that starts with $ORIGIN")));
            }
        }
    }
}
