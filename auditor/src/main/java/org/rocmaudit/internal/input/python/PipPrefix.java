package org.rocmaudit.internal.input.python;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.rocmaudit.internal.input.Content;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Origin;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.facts.TreeBuilder;

/**
 * Leads a wheel's scripts and data to where pip moves them: bin in the prefix, and the prefix itself. The tree's top stays
 * site-packages, so the prefix is a directory in it, and links join the two.
 */
public final class PipPrefix {
    private static final Pattern MOVED = Pattern.compile("(.*)/([^/]+\\.data)/(?:scripts|data)(?:/.*)?");
    private static final Pattern TAG = Pattern.compile("-cp3([0-9]+)-cp3[0-9]+[dm]*(t?)-");
    private static final Pattern VERSIONED = Pattern.compile("python3\\.[0-9]+t?");
    private static final Origin PIP = Origin.context("pip");

    private PipPrefix() {}

    public static void install(
            Content.Wheel wheel, List<Entry> entries, String top, Origin origin, TreeBuilder builder) {
        Set<String> directories = new TreeSet<>();
        for (Entry entry : entries) {
            Matcher moved = MOVED.matcher(entry.isAuditable() ? entry.path() : "");
            if (moved.matches() && PosixPath.clean(moved.group(1)).equals(top)) {
                directories.add(PosixPath.join(top, moved.group(2)));
            }
        }
        String prefix = PosixPath.join(top, FileTree.PIP_PREFIX);
        for (String directory : directories) {
            builder.install(Entry.symlink(directory + "/scripts", prefix + "/bin"), PIP);
            builder.install(Entry.symlink(directory + "/data", prefix), PIP);
        }
        if (!directories.isEmpty()) {
            Stream.concat(Stream.of("python"), pythons(wheel))
                    .forEach(python ->
                            builder.install(Entry.symlink(prefix + "/lib/" + python + "/site-packages", top), PIP));
        }
        entries.forEach(entry -> builder.install(entry, origin));
        for (String directory : directories) {
            Stream.of("/scripts", "/data")
                    .flatMap(name -> builder.tree().findEntry(directory + name).stream())
                    .forEach(link -> builder.remove(link, "pip"));
        }
    }

    private static Stream<String> searchPath(Entry entry) {
        return Stream.ofNullable(entry.facts())
                .flatMap(facts -> Stream.ofNullable(facts.elf()))
                .flatMap(elf -> elf.linkage().searchPath().stream());
    }

    /** A wheel for any Python 3 is taken to be installed for one that its paths name. */
    private static Stream<String> pythons(Content.Wheel wheel) {
        Matcher tag = TAG.matcher(PosixPath.name(wheel.name()));
        return tag.find()
                ? Stream.of("python3." + tag.group(1) + tag.group(2))
                : wheel.entries().stream()
                        .flatMap(entry -> Stream.concat(Stream.of(entry.path()), searchPath(entry)))
                        .flatMap(element -> VERSIONED.matcher(element).results())
                        .map(MatchResult::group)
                        .distinct();
    }
}
