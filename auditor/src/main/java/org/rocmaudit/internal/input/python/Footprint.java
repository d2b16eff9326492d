package org.rocmaudit.internal.input.python;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.target.RuntimePart;
import org.rocmaudit.internal.model.target.TargetNames;

/**
 * What the binaries of one wheel provide, and what they may look for in other wheels. A wheel has no links, so this is
 * worked out from its paths alone, without a tree.
 *
 * @param provided the file names and SONAMEs of its binaries
 * @param needed the file names of all libraries that its binaries link or open
 * @param mayHost whether it has a program or an extension module, into whose process plug-ins can be loaded
 */
record Footprint(List<Entry> entries, Set<String> provided, Set<String> needed, Set<Lookup> lookups, boolean mayHost) {
    private static final Pattern ORIGIN = Pattern.compile("\\$(ORIGIN|\\{ORIGIN\\})");

    /** A path from the first component that has a token such as $LIB, to its end. */
    private static final Pattern FROM_TOKEN_ON = Pattern.compile("(?s)[^/]*\\$.*");

    /** A directory that a path enters and leaves at once, as "/b" in "a/b/../c". */
    private static final Pattern DETOUR = Pattern.compile("/(?!\\.\\./)[^/$]+(?=/+\\.\\.)");

    /** A search by which one wheel may come upon files of another. */
    record Lookup(Kind kind, String key) {
        static final Lookup KERNEL_FILES = new Lookup(Kind.KERNEL_FILES, "");
        static final Lookup ALWAYS = new Lookup(Kind.ALWAYS, "");
    }

    enum Kind {
        /** Finds the libraries whose file name or SONAME is the key, wherever they lie. */
        NAME,
        /** Finds the directory that is the key, and the files that ld.so or a library could pick up in it. */
        DIRECTORY,
        /** Finds the variants of a file for other targets. The key of "/p/gfx90a/libk.so" is "/p/". */
        PER_TARGET,
        /** Finds every kernel file, since a compute library or a split library may load any. */
        KERNEL_FILES,
        /** Made by every wheel. Finds the GPU runtime, ROCm's version file and own wheels, and unreadable files. */
        ALWAYS
    }

    static Footprint of(List<Entry> entries, List<String> libraryPath) {
        Set<String> provided = new HashSet<>();
        Set<String> needed = new HashSet<>();
        Set<Lookup> lookups = new HashSet<>(Set.of(Lookup.ALWAYS));
        boolean mayHost = false;
        for (Entry entry : entries) {
            FileFacts facts = entry.facts();
            if (facts == null || !facts.isAuditable()) {
                continue;
            }
            String name = PosixPath.name(entry.path());
            String directory = PosixPath.parent(entry.path());
            lookups.add(new Lookup(Kind.DIRECTORY, directory));
            perTarget(entry).ifPresent(lookups::add);
            if (facts.kpack() != null || LibraryRole.COMPUTE.includes(name)) {
                lookups.add(Lookup.KERNEL_FILES);
            }
            ElfFacts elf = facts.elf();
            if (elf != null) {
                mayHost |= elf.canHostPlugins(name);
                provided.addAll(namesOf(entry));
                List<String> searchPath = new ArrayList<>(elf.linkage().searchPath());
                searchPath.addAll(libraryPath);
                for (String library : librariesLoadedBy(elf)) {
                    needed.add(PosixPath.name(library));
                    if (library.contains("/")) {
                        searchPath.add(PosixPath.parent(library));
                    }
                }
                searchPath.forEach(element -> addDirectories(element, directory, lookups));
            }
        }
        for (String library : needed) {
            if (!provided.contains(library)) {
                lookups.add(new Lookup(Kind.NAME, library));
            }
        }
        return new Footprint(entries, provided, needed, lookups, mayHost);
    }

    private static List<String> librariesLoadedBy(ElfFacts elf) {
        List<String> libraries = new ArrayList<>(elf.linkage().needed());
        libraries.addAll(elf.linkage().optional());
        elf.opens().forEach(opened -> libraries.addAll(opened.places()));
        if (elf.interpreter() != null) {
            libraries.add(elf.interpreter());
        }
        return libraries;
    }

    /** Adds the directory that a search path element names, and those of its detours, which have to exist too. */
    private static void addDirectories(String element, String origin, Set<Lookup> lookups) {
        Matcher detour = DETOUR.matcher(element);
        while (detour.find()) {
            lookups.add(directoryOf(element.substring(0, detour.end()), origin));
        }
        lookups.add(directoryOf(element, origin));
    }

    /** Expands $ORIGIN. Any other token may stand for anything, so "/a/$LIB/b" counts as all of "/a". */
    private static Lookup directoryOf(String path, String origin) {
        String expanded = ORIGIN.matcher(path).replaceAll(Matcher.quoteReplacement(origin));
        return new Lookup(
                Kind.DIRECTORY, PosixPath.clean(FROM_TOKEN_ON.matcher(expanded).replaceFirst("")));
    }

    /** The name of a file, and its SONAME if it has one. */
    static List<String> namesOf(Entry entry) {
        ElfFacts elf = entry.facts() == null ? null : entry.facts().elf();
        String soname = elf == null ? null : elf.linkage().soname();
        String name = PosixPath.name(entry.path());
        return soname == null ? List.of(name) : List.of(name, soname);
    }

    static Optional<Lookup> perTarget(Entry entry) {
        return TargetNames.beforeTarget(entry.path()).map(start -> new Lookup(Kind.PER_TARGET, start));
    }

    /** Whether {@link Lookup#ALWAYS} finds this file. */
    static boolean concernsEveryWheel(Entry entry) {
        String name = PosixPath.name(entry.path());
        return entry.path().endsWith("/.info/version")
                || (entry.isAuditable() && entry.path().contains("/_rocm_sdk_"))
                || (entry.facts() != null && entry.facts().problem() != null)
                || Stream.of(RuntimePart.values()).anyMatch(part -> LibraryRole.is(part, name));
    }

    static boolean isKernelFile(Entry entry) {
        FileFacts facts = entry.facts();
        return entry.path().endsWith(".kpack") || (facts != null && facts.elf() == null && facts.isAuditable());
    }
}
