package org.rocmaudit.internal.audit;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.input.place.PlacedInput;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Lookup;
import org.rocmaudit.internal.model.subject.HostSystem;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.model.text.Words;

/** Collects the values of --without, --opens and --library-path that match nothing in any subject: likely mistakes. */
final class UnusedPatterns {
    private final HostSystem host;

    /** Null until a subject has been read. */
    private @Nullable List<String> unused;

    private boolean allWereRead = true;

    UnusedPatterns(HostSystem host) {
        this.host = host;
    }

    void note(PlacedInput input) {
        if (!input.subject().wasRead()) {
            allWereRead = false;
            return;
        }
        List<String> unusedHere = new ArrayList<>();
        if (input.pruned() != null) {
            input.pruned().unmatched().forEach(pattern -> unusedHere.add("--without " + pattern));
        }
        for (HostSystem.Opens opens : host.opens()) {
            if (HostSystem.Opens.matches(opens.opener(), input.subject().tree()).isEmpty()) {
                unusedHere.add("--opens " + opens.opener());
            }
        }
        for (String directory : libraryPath()) {
            if (!mayLeadSomewhere(directory, input.subject().tree())) {
                unusedHere.add("--library-path " + directory);
            }
        }
        if (unused == null) {
            unused = unusedHere;
        } else {
            unused.retainAll(unusedHere);
        }
    }

    private List<String> libraryPath() {
        return host.libraryPath().stream()
                .filter(entry -> !entry.isEmpty())
                .distinct()
                .toList();
    }

    /** What $ORIGIN means depends on the program. A directory that the user left out was there. */
    private static boolean mayLeadSomewhere(String directory, FileTree tree) {
        Lookup lookup = tree.resolve(directory);
        return directory.contains("$")
                || lookup.isDirectory()
                || tree.wasPruned(lookup.absent())
                || tree.find(directory)
                        .flatMap(node -> node.entry().whyUnopened())
                        .isPresent();
    }

    /** A library path that leads nowhere at all is most likely meant for this machine, and not for the inputs. */
    void refuseDeadLibraryPath(List<String> inputNames) {
        List<String> directories = libraryPath();
        if (allWereRead
                && !directories.isEmpty()
                && directories.stream().allMatch(each -> all().contains("--library-path " + each))) {
            throw new UsageException("--library-path names no directory in " + Words.firstFew(inputNames) + ": "
                    + Words.firstFew(directories)
                    + "; give paths as they are inside the input, or add libraries from elsewhere with --with");
        }
    }

    /** Each with its option, such as "--without *.a". */
    List<String> all() {
        return unused == null ? List.of() : unused;
    }
}
