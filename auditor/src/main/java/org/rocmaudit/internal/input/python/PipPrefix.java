package org.rocmaudit.internal.input.python;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.rocmaudit.internal.input.Content;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Origin;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.facts.TreeBuilder;

/**
 * Installs a wheel into a tree as pip does: NAME.data/scripts goes to PREFIX/bin, and NAME.data/data to PREFIX. The top
 * of the tree is site-packages, which really lies below the prefix. So the prefix is modelled as a directory in the
 * top, in which lib/pythonX.Y/site-packages is a link back to the top.
 */
public final class PipPrefix {
    /** Group 1 is the directory that holds NAME.data, and group 2 is NAME.data. */
    private static final Pattern MOVED_BY_PIP = Pattern.compile("(.*)/([^/]+\\.data)/(?:scripts|data)(?:/.*)?");

    private static final Pattern CPYTHON_TAGS = Pattern.compile("-cp3([0-9]+)-cp3[0-9]+[dm]*(t?)-");
    private static final Pattern PYTHON_DIRECTORY = Pattern.compile("python3\\.[0-9]+t?");
    private static final Origin PIP = Origin.context("pip");

    private PipPrefix() {}

    public static void install(
            Content.Wheel wheel, List<Entry> entries, String top, Origin origin, TreeBuilder builder) {
        Set<String> dataDirectories = dataDirectoriesWithBinaries(entries, top);
        String prefix = PosixPath.join(top, FileTree.PIP_PREFIX);
        // The files are installed through these links, which are removed afterwards.
        for (String directory : dataDirectories) {
            builder.install(Entry.symlink(directory + "/scripts", prefix + "/bin"), PIP);
            builder.install(Entry.symlink(directory + "/data", prefix), PIP);
        }
        if (!dataDirectories.isEmpty()) {
            for (String python : pythonDirectories(wheel)) {
                builder.install(Entry.symlink(prefix + "/lib/" + python + "/site-packages", top), PIP);
            }
        }
        entries.forEach(entry -> builder.install(entry, origin));
        for (String directory : dataDirectories) {
            builder.tree().findEntry(directory + "/scripts").ifPresent(link -> builder.remove(link, "pip"));
            builder.tree().findEntry(directory + "/data").ifPresent(link -> builder.remove(link, "pip"));
        }
    }

    private static Set<String> dataDirectoriesWithBinaries(List<Entry> entries, String top) {
        Set<String> directories = new TreeSet<>();
        for (Entry entry : entries) {
            if (entry.isAuditable()) {
                Matcher moved = MOVED_BY_PIP.matcher(entry.path());
                if (moved.matches() && PosixPath.clean(moved.group(1)).equals(top)) {
                    directories.add(PosixPath.join(top, moved.group(2)));
                }
            }
        }
        return directories;
    }

    /**
     * The directories of PREFIX/lib that may hold site-packages, such as python3.12 for the tags cp312-cp312. A wheel
     * that is not tied to one version is taken to be installed for those that its paths and search paths name.
     */
    private static Set<String> pythonDirectories(Content.Wheel wheel) {
        Set<String> names = new LinkedHashSet<>(List.of("python"));
        Matcher tags = CPYTHON_TAGS.matcher(PosixPath.name(wheel.name()));
        if (tags.find()) {
            names.add("python3." + tags.group(1) + tags.group(2));
            return names;
        }
        for (Entry entry : wheel.entries()) {
            ElfFacts elf = entry.facts() == null ? null : entry.facts().elf();
            String searchPath =
                    elf == null ? "" : String.join(":", elf.linkage().searchPath());
            PYTHON_DIRECTORY
                    .matcher(entry.path() + ":" + searchPath)
                    .results()
                    .forEach(name -> names.add(name.group()));
        }
        return names;
    }
}
