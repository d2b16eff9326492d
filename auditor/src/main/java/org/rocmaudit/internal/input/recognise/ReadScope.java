package org.rocmaudit.internal.input.recognise;

import java.util.List;
import org.rocmaudit.internal.input.image.LayerStack;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.EntryType;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.facts.Unopened;
import org.rocmaudit.internal.model.text.Glob;

/**
 * What the user wants read of each input.
 *
 * @param platform the image to take from an index, or empty
 */
public record ReadScope(String platform, List<Glob> excluded, boolean oneFileSystem) {
    public static final ReadScope ALL = new ReadScope("", List.of(), false);

    /** What lies in an excluded directory is excluded too. */
    public boolean excludes(String path) {
        for (Glob glob : excluded) {
            for (String part = path; part.length() > 1; part = PosixPath.parent(part)) {
                if (glob.matchesPath(part)) {
                    return true;
                }
            }
        }
        return false;
    }

    /** A stream has to be passed whole, so its files are left out afterwards. A whiteout still acts. */
    List<Entry> apply(List<Entry> entries) {
        return excluded.isEmpty()
                ? entries
                : entries.stream()
                        .map(entry -> entry.type() != EntryType.DIRECTORY
                                        && !LayerStack.isWhiteout(entry)
                                        && excludes(entry.path())
                                ? Entry.unopened(entry.path(), 0, Unopened.EXCLUDED)
                                : entry)
                        .toList();
    }
}
