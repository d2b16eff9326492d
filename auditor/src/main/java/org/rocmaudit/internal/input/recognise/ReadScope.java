package org.rocmaudit.internal.input.recognise;

import java.util.List;
import org.rocmaudit.internal.input.image.LayerStack;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.EntryType;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.facts.Unopened;
import org.rocmaudit.internal.model.text.Glob;

/**
 * The options that narrow what is read of each input: --platform, --exclude and --one-file-system.
 *
 * @param platform the image to take from a multi-platform index, such as linux/amd64, or empty
 */
public record ReadScope(String platform, List<Glob> excluded, boolean oneFileSystem) {
    public static final ReadScope ALL = new ReadScope("", List.of(), false);

    /** A file in an excluded directory is excluded too. */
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

    /**
     * An archive has to be read whole, so its excluded files are replaced afterwards by entries that say so. A whiteout
     * is kept, since it still deletes a file of a lower layer.
     */
    List<Entry> markExcluded(List<Entry> entries) {
        return excluded.isEmpty()
                ? entries
                : entries.stream().map(this::markIfExcluded).toList();
    }

    private Entry markIfExcluded(Entry entry) {
        boolean excludable = entry.type() != EntryType.DIRECTORY && !LayerStack.isWhiteout(entry);
        return excludable && excludes(entry.path()) ? Entry.unopened(entry.path(), 0, Unopened.EXCLUDED) : entry;
    }

    /** Whether --exclude or --one-file-system kept the file from being read. */
    static boolean isLeftOut(Entry entry) {
        return entry.whyUnopened().filter(why -> !why.hidesContent()).isPresent();
    }
}
