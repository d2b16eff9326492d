package org.rocmaudit.internal.input.python;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.facts.Linkage;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.target.RuntimePart;
import org.rocmaudit.internal.model.target.TargetNames;

/**
 * What a wheel looks for in others, and the clues by which its own files are found. A wheel has no links, so its paths
 * need no tree to be followed.
 *
 * @param names the file names and SONAMEs of its binaries
 * @param needed the names of all libraries that they need
 */
record Footprint(List<Entry> entries, Set<String> names, Set<String> needed, Set<Clue> sought, boolean hasProgram) {
    private static final Pattern ORIGIN = Pattern.compile("\\$(ORIGIN|\\{ORIGIN\\})");
    private static final Pattern FROM_OTHER_TOKEN = Pattern.compile("(?s)[^/]*\\$.*");
    private static final Pattern STEP_BACK = Pattern.compile("/(?!\\.\\./)[^/$]+(?=/+\\.\\.)");

    /** A way in which one wheel comes upon files of another. */
    record Clue(Kind kind, String text) {
        static final Clue KERNEL_FILES = new Clue(Kind.KERNEL_FILES, "");
        static final Clue ALWAYS = new Clue(Kind.ALWAYS, "");
    }

    enum Kind {
        /** A library by its name, wherever it is. */
        NAME,
        /** A directory, and what ld.so or a library could pick up in it. */
        DIRECTORY,
        /** The files for other targets, by the part of their path before the target. */
        PER_TARGET,
        /** All that a compute library or a split library may load. */
        KERNEL_FILES,
        /** What says which runtime the system has, and what could not be read. */
        ALWAYS
    }

    static Footprint of(List<Entry> entries, List<String> libraryPath) {
        Set<String> names = new HashSet<>();
        Set<String> needed = new HashSet<>();
        Set<Clue> sought = new HashSet<>(Set.of(Clue.ALWAYS));
        boolean hasProgram = false;
        for (Entry entry : entries) {
            FileFacts facts = entry.facts();
            if (facts == null || !facts.isAuditable()) {
                continue;
            }
            String name = PosixPath.name(entry.path());
            String directory = PosixPath.parent(entry.path());
            sought.add(new Clue(Kind.DIRECTORY, directory));
            perTarget(entry).forEach(sought::add);
            if (facts.kpack() != null || LibraryRole.COMPUTE.includes(name)) {
                sought.add(Clue.KERNEL_FILES);
            }
            ElfFacts elf = facts.elf();
            if (elf != null) {
                Linkage linkage = elf.linkage();
                hasProgram |= elf.mayHost(name);
                namesOf(entry).forEach(names::add);
                List<String> needs = Stream.of(
                                linkage.needed().stream(),
                                linkage.optional().stream(),
                                elf.opens().stream().flatMap(need -> need.places().stream()),
                                Stream.ofNullable(elf.interpreter()))
                        .flatMap(each -> each)
                        .toList();
                needs.forEach(need -> needed.add(PosixPath.name(need)));
                Stream.of(
                                linkage.searchPath().stream(),
                                libraryPath.stream(),
                                needs.stream()
                                        .filter(need -> need.contains("/"))
                                        .map(PosixPath::parent))
                        .flatMap(each -> each)
                        .flatMap(element -> directories(element, directory))
                        .forEach(path -> sought.add(new Clue(Kind.DIRECTORY, path)));
            }
        }
        needed.stream().filter(name -> !names.contains(name)).forEach(name -> sought.add(new Clue(Kind.NAME, name)));
        return new Footprint(entries, names, needed, sought, hasProgram);
    }

    static Stream<String> namesOf(Entry entry) {
        Stream<String> soname = Stream.ofNullable(entry.facts())
                .flatMap(facts -> Stream.ofNullable(facts.elf()))
                .flatMap(elf -> Stream.ofNullable(elf.linkage().soname()));
        return Stream.concat(Stream.of(PosixPath.name(entry.path())), soname).distinct();
    }

    /** Those that a file has by what it is. One that is found by its name or its directory depends on the other wheels. */
    static Stream<Clue> leadsTo(Entry entry) {
        String name = PosixPath.name(entry.path());
        boolean always = entry.path().endsWith("/.info/version")
                || (entry.facts() != null && entry.facts().problem() != null)
                || Stream.of(RuntimePart.values()).anyMatch(part -> LibraryRole.is(part, name));
        return Stream.concat(
                perTarget(entry),
                always ? Stream.of(Clue.ALWAYS) : isKernelFile(entry) ? Stream.of(Clue.KERNEL_FILES) : Stream.empty());
    }

    static boolean isKernelFile(Entry entry) {
        FileFacts facts = entry.facts();
        return entry.path().endsWith(".kpack") || (facts != null && facts.elf() == null && facts.isAuditable());
    }

    private static Stream<Clue> perTarget(Entry entry) {
        return TargetNames.beforeTarget(entry.path()).map(start -> new Clue(Kind.PER_TARGET, start)).stream();
    }

    /**
     * Where a search path entry leads, and the directories that it enters and leaves again, which have to exist too. A token
     * such as $LIB may stand for anything in the directory before it.
     */
    private static Stream<String> directories(String element, String origin) {
        return Stream.concat(
                        STEP_BACK.matcher(element).results().map(step -> element.substring(0, step.end())),
                        Stream.of(element))
                .map(path -> ORIGIN.matcher(path).replaceAll(Matcher.quoteReplacement(origin)))
                .map(path -> PosixPath.clean(FROM_OTHER_TOKEN.matcher(path).replaceFirst("")));
    }
}
